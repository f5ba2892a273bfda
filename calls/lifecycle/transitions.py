"""A call's beginning and end, whichever way they come. Each happens once."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from calls.lifecycle import people, watchers
from calls.lifecycle.serializers import CallSerializer, with_timeline
from calls.models import Analysis, Call, DoNotCall, InboxItem, Note
from flows.base.prepared import insert_row, prepared, update_row
from flows.models import Version
from flows.models.sealed import Sealed, seal
from flows.spec.limits import data_fault
from flows.spec.values import UnreadableValue, find_zone, missing_variables, read_data, without_blanks
from integrations.webhooks.events import emit

# Sent with `call`, inside the transaction that ends it.
call_ended = Signal()


class CallRefused(ValueError):
    """The message names the cause."""


def create_call(version: Version, channel: str, *, data: dict[str, Any] | None = None, **fields: Any) -> Call:
    """A queued call. `fields` are the Call's own, such as `to_number` and `purpose`."""
    data, flow = data or {}, version.flow
    if fault := data_fault(data):
        raise CallRefused(f"The call's data {fault}.")
    if missing := missing_variables(flow, data):
        raise CallRefused(f"The call's data lacks {', '.join(missing)}, which the agent requires.")
    if (zone := without_blanks(data).get("timezone")) is not None and not find_zone(zone):
        raise CallRefused("The call's timezone isn't a time zone. Use a name like Asia/Kolkata.")
    try:
        data = read_data(flow, data)
        if channel != Call.Channel.PHONE:
            given = (fields.get(name, "") for name in ("from_number", "to_number", "direction"))
            fields["direction"] = people.direction_of(version.agent.workspace_id, *given)
    except (UnreadableValue, people.WhoIsIt) as error:
        raise CallRefused(str(error)) from None
    fields.setdefault("direction", people.OUTBOUND if fields.get("to_number") else people.INBOUND)
    call = Call(
        workspace_id=version.agent.workspace_id,
        agent_id=version.agent_id,
        version=version,
        channel=channel,
        data=seal(data, [flow]),
        step=flow.first,
        **fields,
    )
    insert_row(call)
    return call


@transaction.atomic(savepoint=False)
def end_unconnected(call_id: Any, outcome: str, fault: str = "", *, by: str = "") -> bool:
    """End a call that never went live: busy, no answer, refused. False when it is live or has ended."""
    now = timezone.now()
    waiting = Call.objects.filter(pk=call_id, status__in=[Call.Status.QUEUED, Call.Status.RINGING])
    if not waiting.update(
        status=Call.Status.ENDED, outcome=outcome, ended_at=now, ended_by=by, owner="", lease_until=None
    ):
        return False
    if fault:
        Note.objects.create(call_id=call_id, number=0, at=now, step="", kind=Note.Kind.FAULT, text=fault)
    if by:
        did = {
            "kind": Note.Kind.STAFF,
            "text": f"{by} ended the call.",
            "data": {"what": "ended", "name": by},
        }
        Note.objects.create(call_id=call_id, number=0, at=now, step="", **did)
    ended(call_id)
    transaction.on_commit(lambda: watchers.tell_now(call_id), robust=True)
    return True


@prepared
def _call(pk: UUID) -> QuerySet[Call]:
    return Call.objects.filter(pk=pk)


@prepared
def _unread(call: UUID) -> QuerySet[Any]:
    return InboxItem.objects.filter(call=call, status=InboxItem.Status.WAITING).order_by().values_list("pk")


def ended(call_id: Any) -> None:
    """Whoever marked the call ended calls this, in the same transaction."""
    call = _call.get(call_id)
    if isinstance(call.data, Sealed):
        call.data = dict(call.data)
        call.save(update_fields=["data"])
    if _unread(call_id):
        call.inbox.filter(status=InboxItem.Status.WAITING).update(status=InboxItem.Status.TOO_LATE, body="")
    announce(call, "call.ended")
    # In the playground, staff try their fields out.
    is_tried_out = call.purpose == Call.Purpose.PLAYGROUND and call.version.flow.after_call.fields
    if call.purpose == Call.Purpose.REAL or is_tried_out:
        insert_row(Analysis(call=call), or_skip=True)
    call_ended.send(Call, call=call)


def analysed(call: Call) -> None:
    update_row(Call, call.pk, updated_at=timezone.now())
    announce(call, "call.analysed")


def opted_out(call: Call, words: str) -> None:
    Call.objects.filter(pk=call.pk).update(opted_out=True)
    phone = people.number_of(call)
    # A rehearsal's scripted caller doesn't speak for whoever really has that number.
    if phone and call.purpose != Call.Purpose.REHEARSAL:
        entry = DoNotCall(
            workspace_id=call.workspace_id,
            phone=phone,
            source=DoNotCall.Source.CALL,
            note=words[:255],
            call=call,
        )
        DoNotCall.objects.bulk_create([entry], ignore_conflicts=True)
    data = {
        "phone": phone or None,
        "call": call.pk,
        "external_id": call.external_id or None,
        "campaign": call.campaign_id,
        "contact": call.contact_id,
    }
    announce(call, "contact.opted_out", data)


def announce(call: Call, event: str, data: Any = None, key: str = "") -> None:
    """To webhooks, once for each key. With no `data`, they get the call."""

    def as_clients_see_it() -> Any:
        return CallSerializer(with_timeline(Call.objects.all()).get(pk=call.pk)).data

    data, key = data or as_clients_see_it, key or str(call.pk)
    emit(call.workspace_id, event, data, key=key, purpose=call.purpose, agent=call.agent_id)
