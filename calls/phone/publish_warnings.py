"""Publish's warnings for messages that this install couldn't send."""

from collections.abc import Iterator

from django.conf import settings

from calls.phone.messages import NO_MAIL_SERVER, NotSent, sender_of
from flows.models import Workspace
from flows.spec.check.finding import Finding
from flows.spec.flow import Flow
from flows.spec.names import names_in
from flows.spec.steps import SendStep
from integrations.telephony.models import Number


def warnings(flow: Flow, workspace: Workspace) -> Iterator[Finding]:
    for step in flow.by_id.values():
        if isinstance(step, SendStep) and (lack := _lack(step, workspace)):
            yield Finding(step.id, lack)


def _lack(step: SendStep, workspace: Workspace) -> str:
    if step.by == "email":
        return "" if settings.CALLPATH_SENDS_EMAIL else NO_MAIL_SERVER
    if step.sender and not any(names_in(step.sender)):
        try:
            sender_of(workspace.pk, step.sender)
        except NotSent as why:
            return str(why)
        return ""
    numbers = Number.objects.filter(workspace=workspace).select_related("carrier")
    sends = {number.number: number.carrier.driver.sends_texts for number in numbers if number.carrier.is_real}
    if not any(sends.values()):
        return "No text message can be sent until you add a Twilio carrier, and one of its numbers."
    if not step.sender and (mute := next((number for number, can in sends.items() if not can), None)):
        return f'A call on {mute} couldn\'t send this text. Name one of your Twilio numbers as "from".'
    return ""
