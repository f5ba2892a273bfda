"""Taking what is personal out of calls and contacts. What is left of a call is its outcome and its route."""

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib.admin.models import LogEntry
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Replace
from django.utils import timezone

from calls.campaigns import control
from calls.campaigns.imports import erasing as uploads
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Attempt, Campaign, Contact
from calls.do_not_call.models import Removal
from calls.models import Call, CallInput, Decision, DoNotCall, InboxItem, Note, ToolCall, Utterance
from calls.phone.models import Leg
from calls.records.models import ErasedCall, Erasure
from calls.review.erasing import forget
from calls.review.models import AgentTest
from flows.models import IdempotentRequest
from integrations.webhooks.models import Event

AT_ONCE = 200
E164 = re.compile(r"\+\d{7,15}")  # unlike "anonymous"
CALL_EVENTS = ["call.started", "call.ended", "contact.opted_out"]


class StillOnACall(Exception):
    def __str__(self) -> str:
        return "They have a call under way, so nothing was erased. End it or let it finish, and try again."


class Person:
    """Someone in one workspace, known by their number, by the client's own id for them, or by both."""

    def __init__(self, workspace_id: int, phone: str = "", external_id: str = "") -> None:
        self.workspace_id, self.phone = workspace_id, phone
        in_calls = in_contacts = Q(external_id=external_id) if external_id else Q(pk__in=[])
        if phone:
            # By direction, or the workspace's own number would match every call that it made.
            in_calls |= Q(direction="outbound", to_number=phone) | Q(direction="inbound", from_number=phone)
            in_contacts |= Q(phone=phone)
        campaigns = Campaign.objects.filter(workspace=workspace_id)
        self.contacts = Contact.objects.filter(in_contacts, campaign__in=campaigns)
        self.calls = Call.objects.filter(workspace=workspace_id).filter(
            in_calls | Q(contact_id__in=self.contacts.values("pk"))
        )

    @transaction.atomic
    def erase(self, reference: str = "") -> Erasure:
        # The dialer takes the same locks, so it can't start a call to them in the meantime.
        ids = sorted(set(self.contacts.values_list("campaign", flat=True)))
        campaigns = {pk: Campaign.locked(pk) for pk in ids}
        if self.calls.exclude(status=Call.Status.ENDED).exists():
            raise StillOnACall
        calls, contacts = list(self.calls.values_list("pk", flat=True)), list(self.contacts)
        # Their contacts were the record of having rung them. Without it, a new list would ring them afresh.
        numbers = {contact.phone for contact in contacts} - {""}
        DoNotCall.objects.bulk_create(
            (
                DoNotCall(workspace_id=self.workspace_id, phone=n, source=DoNotCall.Source.STAFF)
                for n in numbers
            ),
            ignore_conflicts=True,
        )
        rung = (call.person for call in self.calls.only("direction", "from_number", "to_number"))
        theirs = list({*numbers, *filter(E164.fullmatch, rung), self.phone} - {""})
        for model in (DoNotCall, Removal):
            model._default_manager.filter(workspace=self.workspace_id, phone__in=theirs).update(note="")
        for number in theirs:
            uploads.forget(self.workspace_id, number)
            self._forget_faults(number)
        self._forget_previews(contacts)
        self._forget_answers([*map(str, calls), *theirs])
        for start in range(0, len(calls), AT_ONCE):
            erase_calls(self.workspace_id, calls[start : start + AT_ONCE])
        erase_contact_data(self.workspace_id, contacts)
        for contact in contacts:
            Contact.objects.filter(pk=contact.pk).update(phone="", external_id="")
            if contact.status != Contact.Status.FINISHED:
                contact.refresh_from_db()
                control.finish(campaigns[contact.campaign_id], [contact], Contact.Reason.DO_NOT_CALL)
        return Erasure.objects.create(
            workspace_id=self.workspace_id, reference=reference, calls=len(calls), contacts=len(contacts)
        )

    def _forget_faults(self, number: str) -> None:
        """A campaign that pauses itself quotes the carrier, who quotes the number."""
        digits = number.lstrip("+")
        paused = Campaign.objects.filter(workspace=self.workspace_id)
        told = Event.objects.filter(workspace=self.workspace_id, type="campaign.paused")
        for rows, column in ((paused, "pause_reason"), (told, "body")):
            without = Replace(column, Value(digits), Value("(erased)"), output_field=TextField())
            rows.filter(**{f"{column}__contains": digits}).update(**{column: without})

    def _forget_previews(self, contacts: list[Contact]) -> None:
        """An import that waits to be confirmed still has its whole file."""
        batches = {contact.batch_id for contact in contacts}
        for upload in ContactImport.objects.filter(batch__in=batches, status=ContactImport.Status.PREVIEW):
            upload.discard()
            transaction.on_commit(upload.forget)

    def _forget_answers(self, marks: list[str]) -> None:
        """The row stays, so that a retried request still dials nobody."""
        quoted = [json.dumps(mark) for mark in marks]
        lately = timezone.now() - 2 * IdempotentRequest.KEPT_FOR
        chats = list(self.calls.filter(channel="chat", ended_at__gt=lately).prefetch_related("transcript"))
        for kept in IdempotentRequest.objects.filter(workspace=self.workspace_id).iterator():
            if any(mark in kept.answer for mark in quoted) or any(_said_in(chat, kept) for chat in chats):
                kept.answer = json.dumps({"detail": "This was done, and has since been erased."})
                kept.save(update_fields=["answer"])


def _said_in(chat: Call, kept: IdempotentRequest) -> bool:
    """The answer to a message names no call, but it may name the person."""
    if kept.path:
        return chat.pk.hex in kept.path.lower().replace("-", "")
    # It was kept before paths were.
    during = chat.created_at <= kept.created_at <= (chat.ended_at or kept.created_at)
    return during and any(json.dumps(line.text) in kept.answer for line in chat.transcript.all())


@transaction.atomic
def erase_calls(workspace_id: int, ids: Sequence[Any]) -> None:
    tests = [str(pk) for pk in AgentTest.objects.filter(call__in=ids).values_list("pk", flat=True)]
    LogEntry.objects.filter(content_type__model="agenttest", object_id__in=tests).delete()
    forget(ids)
    for model in (Utterance, CallInput, InboxItem, ToolCall, Note):
        model._default_manager.filter(call__in=ids).delete()
    Decision.objects.filter(call__in=ids).update(reason="Erased.", collected={}, answer=None, alternatives=[])
    DoNotCall.objects.filter(call__in=ids).update(note="", call=None)
    Event.objects.filter(workspace=workspace_id, type__in=CALL_EVENTS, key__in=map(str, ids)).delete()
    calls = Call.objects.filter(pk__in=ids)
    erase_recordings(calls)
    erase_carriers_words(calls)
    calls.update(
        from_number="",
        to_number="",
        transferred_to="",
        external_id="",
        data={},
        collected_fields={},
        state="",
    )
    ErasedCall.objects.bulk_create((ErasedCall(call_id=pk) for pk in ids), ignore_conflicts=True)


def erase_carriers_words(calls: QuerySet[Call]) -> None:
    """A carrier's fault quotes the number, and its reference leads to it."""
    for model in (Leg, Attempt):
        model._default_manager.filter(call__in=calls).exclude(fault="").update(fault="")
    Leg.objects.filter(call__in=calls, holds_line=False).exclude(reference="").update(reference="")


def erase_recordings(calls: QuerySet[Call]) -> None:
    for pk, name in list(calls.exclude(recording="").values_list("pk", "recording")):
        # The file first: a crash in between leaves a row to try again, never a file that nothing names.
        transaction.on_commit(partial(default_storage.delete, name))
        transaction.on_commit(partial(Call.objects.filter(pk=pk).update, recording=""))


def erase_contact_data(workspace_id: int, contacts: Sequence[Contact]) -> None:
    keys = [f"{contact.campaign_id}:{contact.pk}" for contact in contacts]
    Event.objects.filter(workspace=workspace_id, type="contact.finished", key__in=keys).delete()
    Contact.objects.filter(pk__in=[contact.pk for contact in contacts]).update(data={}, collected_fields=None)
    Attempt.objects.filter(contact__in=contacts).update(fault="")
