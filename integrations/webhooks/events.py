"""Recording that something happened, for the webhooks that want to hear of it."""

import json
import uuid
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.utils.encoders import JSONEncoder

from flows.base.jobs import nudge
from flows.base.prepared import insert_row, prepared
from integrations.webhooks.models import EVENT_TYPES, Delivery, Event, Webhook
from integrations.webhooks.tasks import deliver

TEST_TYPE = "webhook.test"
IS_OFF = "This webhook is off. Turn it on first."
HEARD = ("real", "rehearsal")  # No webhook hears of the playground.


@prepared
def _enabled(workspace: int) -> QuerySet[Any]:
    webhooks = Webhook.objects.filter(workspace=workspace, enabled=True).order_by()
    return webhooks.values_list("pk", "events", "agents", "rehearsals")


def emit(workspace_id: int, type: str, data: Any, *, key: str, purpose: str, agent: Any = None) -> None:
    """Call it in the transaction that records the cause. A type and key that came before are ignored.

    `data` may be a callable, which is called only when some webhook wants the type.
    `purpose` is that of the call, or the calls, behind the event, and `agent` is their agent's id.
    """
    if type not in EVENT_TYPES:
        raise ValueError(f"{type} isn't a type of event.")
    if purpose not in HEARD:
        return
    wanting = [
        pk
        for pk, types, agents, rehearsals in _enabled(workspace_id)
        if (rehearsals or purpose == "real")
        and (not types or type in types)
        and (not agents or agent is None or str(agent) in agents)
    ]
    if wanting:
        _queue(workspace_id, type, purpose, data, key, wanting)


def send_test(webhook: Webhook) -> Delivery:
    data = {"webhook": webhook.pk, "message": "This is a test from Callpath."}
    return _queue(webhook.workspace_id, TEST_TYPE, "test", data, uuid.uuid4().hex, [webhook.pk])[0]


def resend(deliveries: QuerySet[Delivery]) -> int:
    """Sends them now, with the same id and body, and a whole new schedule. Those that are off stay put."""
    count = deliveries.filter(webhook__enabled=True).update(
        status=Delivery.Status.PENDING, failures=0, next_attempt_at=timezone.now(), lease=None
    )
    nudge(deliver)
    return count


@transaction.atomic(savepoint=False)
def _queue(
    workspace_id: int, type: str, purpose: str, data: Any, key: str, webhooks: Sequence[uuid.UUID]
) -> list[Delivery]:
    # In `data` too, since a receiver often hands on that alone.
    about = {**(data() if callable(data) else data), "purpose": purpose}
    message = {"type": type, "timestamp": timezone.now(), "purpose": purpose, "data": about}
    body = json.dumps(message, cls=JSONEncoder, separators=(",", ":"))
    if not insert_row(event := Event(workspace_id=workspace_id, type=type, key=key, body=body), or_skip=True):
        return []
    deliveries = [Delivery(webhook_id=pk, event=event) for pk in webhooks]
    for delivery in deliveries:
        insert_row(delivery)
    nudge(deliver)
    return deliveries
