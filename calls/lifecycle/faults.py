"""What makes a call one "with a failure", while it is under way and after."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from calls.lifecycle import outcomes
from calls.models import Call, Decision, Note, ToolCall

HAS_FAULT: Any = (
    Q(outcome="failed")
    | Exists(Note.objects.filter(call=OuterRef("pk"), kind=Note.Kind.FAULT))
    | Exists(ToolCall.objects.filter(call=OuterRef("pk"), status=ToolCall.Status.ERROR))
    | Exists(Decision.objects.filter(call=OuterRef("pk"), flag=Decision.Flag.FAILED_SAFE))
)


def under_way() -> QuerySet[Call]:
    """The calls that have had one and haven't ended, so that no sum has them yet."""
    return Call.objects.filter(HAS_FAULT, status__in=outcomes.UNDER_WAY)
