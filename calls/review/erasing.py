from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction

from calls.review import examples
from calls.review.models import AgentTest, Example, ReplayedCall, Review

AT_ONCE = 500


@transaction.atomic
def forget(call_ids: Iterable[Any]) -> None:
    """Remove what reviews, tests, replays and drafts hold of these calls. Do it before deleting them."""
    ids = list(call_ids)
    for start in range(0, len(ids), AT_ONCE):
        some = ids[start : start + AT_ONCE]
        copied = defaultdict(set)
        for example in Example.objects.filter(call__in=some).select_related("agent"):
            copied[example.agent].add(example.text)
        for agent, texts in copied.items():
            examples.remove(agent, texts)
        for model in (Example, AgentTest, ReplayedCall, Review):
            model._default_manager.filter(call__in=some).delete()
