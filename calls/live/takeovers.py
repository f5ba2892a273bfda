"""What a chat's loop asks of the staff's inbox, and tells it."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction

from calls.lifecycle import transitions, watchers
from calls.models import Call, InboxRule, Presence, Takeover
from flows.engine import State, effects


def group(workspace_id: Any) -> str:
    """Gets `call.changed` when the workspace's inbox has."""
    return f"takeovers.{workspace_id}"


def tell_staff(workspace_id: int) -> None:
    async_to_sync(watchers.send)(group(workspace_id), {"type": "call.changed"})


def seconds_to_wait(call: Call) -> int:
    """0 where the call never waits in the inbox. Somebody who is trying a flow out alerts no colleague."""
    if call.channel != Call.Channel.CHAT or call.purpose != Call.Purpose.REAL:
        return 0
    rule = InboxRule.of(call.workspace_id)
    return 0 if rule.taken_by == InboxRule.TakenBy.OWN_SYSTEM else rule.wait_seconds


def somebody_may_come(workspace_id: int) -> bool:
    if InboxRule.of(workspace_id).taken_by == InboxRule.TakenBy.HELP_DESK:
        return True
    return Presence.of_the_available().filter(workspace=workspace_id).exists()


def for_the_customer(call_id: Any) -> dict[str, Any]:
    """A key for a frame or an answer, while the chat waits for a person or has one."""
    found = Takeover.objects.filter(pk=call_id).first()
    return {"takeover": {"status": found.status, "name": found.name or None}} if found else {}


def mirror(call: Call, state: State, happened: Iterable[effects.Effect], was_there: bool) -> None:
    """In the transaction that stores the state."""
    now, about = state.takeover, {"call": call.pk, "agent": call.agent_id}
    if now:
        status = Takeover.Status.CLAIMED if now.holder else Takeover.Status.WAITING
        columns = {"status": status, "reason": now.reason, "name": now.name, "holder": now.holder}
        columns |= {"until": datetime.fromtimestamp(now.until, UTC), "workspace_id": call.workspace_id}  # type: ignore[dict-item]
        Takeover.objects.update_or_create(call_id=call.pk, defaults=columns)
    else:
        Takeover.objects.filter(pk=call.pk).delete()
    for effect in happened:
        if isinstance(effect, effects.Noted) and effect.kind == "staff":
            what, name = effect.data["what"], effect.data.get("name")
        elif isinstance(effect, effects.Said) and effect.speaker == "caller" and was_there and now:
            what, name = "message", None
        else:
            continue
        # No words, which may yet turn out to be part of a card, and couldn't be masked once sent.
        event = "takeover.waiting" if what == "waiting" else "takeover.changed"
        transitions.announce(call, event, about | {"what": what, "name": name}, f"{call.pk}:{effect.id}")
    transaction.on_commit(lambda: tell_staff(call.workspace_id), robust=True)
