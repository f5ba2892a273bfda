"""Sending a `send` step's message. The call has stored it by now, and nothing here is ever tried twice."""

import asyncio
import logging
import smtplib
import time
from email.header import Header

from django.conf import settings
from django.core.mail import EmailMessage

from calls.models import Call, DoNotCall
from calls.phone import destinations
from calls.phone.caller_id import written_in_full
from calls.phone.calling_rules import CallingRules
from calls.phone.transport import ask_carrier
from flows.base.phones import e164, if_valid
from flows.engine.effects import CallTool
from flows.engine.inputs import ToolAnswered
from flows.spec.check.messages import LONGEST_SMS, addresses_in
from flows.spec.limits import UNSTORABLE
from flows.spec.steps import SendStep
from integrations.telephony.base import CarrierError
from integrations.telephony.models import Number
from integrations.telephony.rest import plain

logger = logging.getLogger(__name__)

SECONDS = 15
MOST_A_CALL = 10  # or a caller could go round a flow's loop at the workspace's cost
LONGEST_SUBJECT = 200
NO_MAIL_SERVER = "No e-mail can be sent until EMAIL_URL is set."


class NotSent(Exception):
    """The message is fit for staff."""


async def send(call: Call, effect: CallTool) -> ToolAnswered:
    if call.purpose != Call.Purpose.REAL:
        return ToolAnswered(id=effect.id, answer={"result": "ok", call.purpose: "Not sent."})
    started, failure = time.monotonic(), ""
    try:
        async with asyncio.timeout(SECONDS):
            await ask_carrier(_send, call, effect.arguments)
    except TimeoutError:
        failure = f"There was no answer within {SECONDS} s. The message may have been sent."
    except (NotSent, CarrierError) as error:
        # A refusal often quotes the address, in a form of its own.
        is_masked = effect.arguments["to"] != effect.shown["to"]
        failure = "It wasn't sent. The cause would show a private value." if is_masked else str(error)
    except Exception as error:  # The call must go on. The error's text may hold the message.
        logger.error("A message failed with %s.", type(error).__name__)
        failure = f"The message couldn't be sent ({type(error).__name__})."
    return ToolAnswered(
        id=effect.id,
        answer=None if failure else {"result": "ok"},
        failure=UNSTORABLE.sub("", failure),
        ms=round((time.monotonic() - started) * 1000),
    )


def sender_of(workspace_id: int, written: str) -> Number:
    """The workspace's number that texts can come from. Raises NotSent."""
    numbers = Number.objects.filter(workspace=workspace_id).select_related("carrier")
    ending = "".join(filter(str.isdecimal, written))[-6:]
    for number in numbers.filter(number__endswith=ending):
        if written_in_full(written, beside=number.number) != number.number:
            continue
        if not number.carrier.driver.sends_texts:
            raise NotSent(f'{number.number} can\'t send texts. Name one of your Twilio numbers as "from".')
        return number
    raise NotSent(f"“{plain(written, 40)}” isn't one of your numbers. Add it under Numbers.")


def _send(call: Call, message: dict[str, str]) -> None:
    if not message["to"]:
        raise NotSent("There is nobody to send it to: the call has no such number.")
    steps = [step.id for step in call.version.flow.by_id.values() if isinstance(step, SendStep)]
    if call.tool_calls.filter(step__in=steps).count() > MOST_A_CALL:
        raise NotSent(f"A call sends {MOST_A_CALL} messages at most.")
    return _text(call, message) if message["by"] == "sms" else _mail(message)


def _text(call: Call, message: dict[str, str]) -> None:
    own = call.from_number if call.direction == Call.Direction.OUTBOUND else call.to_number
    if not (written := message.get("from") or own):
        raise NotSent('The call has no number of yours. Name one of your Twilio numbers as "from".')
    sender = sender_of(call.workspace_id, written)
    to = written_in_full(message["to"], beside=sender.number)
    try:
        # Networks ignore a spare digit, which would hide a barred number.
        is_whole = e164(to) == to and (if_valid(to) or not if_valid(to[:-1]))
    except ValueError:
        is_whole = False
    if not is_whole:
        raise NotSent(f"“{plain(message['to'], 40)}” isn't a phone number.")
    if to == sender.number:
        raise NotSent(
            f"{to} is the number that it comes from. Use {{call.person}} for the person on the call."
        )
    if why := destinations.objection(CallingRules.of(call.workspace_id), to):
        raise NotSent(why)
    if DoNotCall.binding(call.workspace_id).filter(phone=to).exists():
        raise NotSent(f"{to} is on the do-not-call list.")
    if len(message["text"]) > LONGEST_SMS:
        raise NotSent(f"A text message takes up to {LONGEST_SMS:,} characters.")
    sender.carrier.driver.send_text(sender.number, to, message["text"])


def _mail(message: dict[str, str]) -> None:
    if not settings.CALLPATH_SENDS_EMAIL:
        raise NotSent(NO_MAIL_SERVER)
    to, reply_to = (_addresses(message[key]) if message.get(key) else [] for key in ("to", "from"))
    subject = plain(" ".join(message["subject"].split()), LONGEST_SUBJECT)
    if "=?" in subject:  # Left as it is, a mail program would decode it.
        subject = Header(subject, "utf-8").encode(linesep="")
    try:
        EmailMessage(subject, message["text"], None, to, reply_to=reply_to).send()
    except smtplib.SMTPRecipientsRefused:
        raise NotSent("The mail server refused the address.") from None
    except OSError as error:
        raise NotSent(f"The mail server didn't take it: {plain(error)}") from None


def _addresses(written: str) -> list[str]:
    if not (found := addresses_in(written)):
        raise NotSent(f"“{plain(written, 80)}” isn't an e-mail address.")
    return found
