"""Taking what is personal out of calls and contacts. What is left of a call is its outcome and its route."""

from collections.abc import Sequence
from typing import Any

from django.contrib.admin.models import LogEntry
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from calls.campaigns.models import Attempt, Contact
from calls.lifecycle.chunks import in_parts, in_turns, update_each
from calls.models import Analysis, Call, CallInput, Decision, DoNotCall, InboxItem, Note, ToolCall, Utterance
from calls.phone.models import Leg
from calls.records.models import ErasedCall
from calls.review.erasure import forget
from calls.review.models import AgentTest
from calls.voice import recording_parts
from integrations.webhooks.models import Event

CALLS_A_TRANSACTION = 10
CALL_EVENTS = ["call.started", "call.ended", "call.analysed", "contact.opted_out"]


def erase_calls(workspace_id: int, ids: Sequence[Any]) -> None:
    """Call it with no transaction open. A call is marked as erased last, so one cut short is found again."""
    _erase_reviews(ids)
    for some in in_turns(ids, CALLS_A_TRANSACTION):
        calls = Call.objects.filter(pk__in=some)
        erase_recordings(calls)
        erase_carriers_words(calls)
        _erase_rows(workspace_id, some)
    # Someone may have reviewed or replayed one of them in the meantime.
    _erase_reviews(ids)


def _erase_reviews(ids: Sequence[Any]) -> None:
    for some in in_parts(ids):
        tests = [str(pk) for pk in AgentTest.objects.filter(call__in=some).values_list("pk", flat=True)]
        notes = LogEntry.objects.filter(content_type__model="agenttest", object_id__in=tests)
        LogEntry.objects.filter(pk__in=list(notes.values_list("pk", flat=True))).delete()
    forget(ids)


@transaction.atomic
def _erase_rows(workspace_id: int, ids: Sequence[Any]) -> None:
    in_inbox = Note.objects.filter(call__in=ids, kind=Note.Kind.STAFF).values("call")
    for kind in (Utterance, Note):
        moments = kind._default_manager.filter(call__in=in_inbox).values_list("call", "number")
        for keys in in_parts([f"{call}:{number}" for call, number in moments]):
            _erase_events(workspace_id, ["takeover.waiting", "takeover.changed"], list(keys))
    for model in (Utterance, CallInput, InboxItem, ToolCall, Note):
        model._default_manager.filter(call__in=ids).delete()
    Decision.objects.filter(call__in=ids).update(reason="Erased.", collected={}, answer=None, alternatives=[])
    analyses = Analysis.objects.filter(call__in=ids)
    analyses.filter(status=Analysis.Status.WAITING).update(status=Analysis.Status.COUNTED, lease_until=None)
    analyses.update(summary="", found={}, marks="", fault="")
    DoNotCall.objects.filter(call__in=ids).update(note="", call=None)
    _erase_events(workspace_id, CALL_EVENTS, [str(pk) for pk in ids])
    Call.objects.filter(pk__in=ids).update(
        from_number="",
        to_number="",
        transferred_to="",
        external_id="",
        data={},
        collected_fields={},
        state="",
    )
    ErasedCall.objects.bulk_create((ErasedCall(call_id=pk) for pk in ids), ignore_conflicts=True)


def _erase_events(workspace_id: int, types: list[str], keys: list[str]) -> None:
    Event.objects.filter(workspace=workspace_id, type__in=types, key__in=keys).only("pk").delete()


def erase_carriers_words(calls: QuerySet[Call]) -> None:
    """A carrier's fault quotes the number, and its reference leads to it."""
    for model in (Leg, Attempt):
        update_each(model._default_manager.filter(call__in=calls).exclude(fault=""), fault="")
    update_each(Leg.objects.filter(call__in=calls, holds_line=False).exclude(reference=""), reference="")


def erase_recordings(calls: QuerySet[Call]) -> None:
    recording_parts.discard(calls.values("pk"))
    for some in in_turns(list(calls.exclude(recording="").values_list("pk", "recording")), 100):
        # The file first: a crash in between leaves a row to try again, never a file that nothing names.
        for _, name in some:
            default_storage.delete(name)
        Call.objects.filter(pk__in=[pk for pk, _ in some]).update(recording="")


@transaction.atomic
def erase_contact_data(workspace_id: int, contacts: Sequence[Contact]) -> None:
    erase_results(workspace_id, contacts)
    Contact.objects.filter(pk__in=[contact.pk for contact in contacts]).update(data={})
    Attempt.objects.filter(contact__in=contacts).update(fault="")


def erase_results(workspace_id: int, contacts: Sequence[Contact]) -> None:
    rows = Contact.objects.filter(pk__in=[contact.pk for contact in contacts])
    keys = [
        one.event_key(n) for one in rows.only("campaign", "ring_backs") for n in range(one.ring_backs + 1)
    ]
    _erase_events(workspace_id, ["contact.finished"], keys)
    rows.update(collected_fields=None)
