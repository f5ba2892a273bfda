"""Which paths an agent's callers have lately taken, to rank what is worth a head start."""

from collections import Counter
from uuid import UUID

from django.core.cache import cache

from calls.live.head_starts import PathCounts
from calls.models import Call, Decision

RECENT_CALLS = 200
SECONDS = 60


def of_agent(agent_id: UUID) -> PathCounts:
    def count() -> PathCounts:
        calls = Call.objects.filter(agent_id=agent_id).order_by("-created_at").values("pk")[:RECENT_CALLS]
        moves = Decision.objects.filter(call__in=calls, by=Decision.By.AI).order_by()
        return Counter(moves.values_list("step", "path"))

    return cache.get_or_set(f"traffic.{agent_id}", count, SECONDS) or Counter()
