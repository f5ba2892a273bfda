"""The answers that the API keeps for an Idempotency-Key. They are encrypted, so each has to be read."""

import json
import re
from collections.abc import Collection

from calls.lifecycle.chunks import each_of, in_turns
from flows.models import IdempotentRequest

ERASED = json.dumps({"detail": "This was done, and has since been erased."})
IN_AN_ANSWER = re.compile(r'"([0-9a-f-]{36}|\+\d+)"')


def forget(workspace_id: int, calls: Collection[str], phone: str) -> None:
    """The row stays, so that a retried request still dials nobody."""
    marks, in_paths = {*calls, phone}, {call.replace("-", "") for call in calls}
    theirs = [
        kept.pk
        for kept in each_of(IdempotentRequest.objects.filter(workspace=workspace_id))
        if marks.intersection(IN_AN_ANSWER.findall(kept.answer))
        # The answer to a message doesn't name its call, but the path does.
        or in_paths.intersection(kept.path.lower().replace("-", "").split("/"))
    ]
    for some in in_turns(theirs, 200):
        IdempotentRequest.objects.filter(pk__in=some).update(answer=ERASED)
