"""Masking digits that were stored before they were known to be secret."""

from datetime import UTC, datetime
from typing import Any

from calls.models import Call, Utterance
from flows.engine.effects import Unsay
from flows.engine.secrets import SHORTEST_ECHO, mask_echoes

SLACK = 0.001  # a stored time is rounded


def unsay(call: Call, effect: Unsay) -> None:
    since = max(0, effect.since - SLACK)
    lately = {"at__gte": datetime.fromtimestamp(since, UTC)}
    # A single key is masked only in the caller's own lines: elsewhere a "1" is something else.
    long = tuple(each for each in effect.digits if len(each) >= SHORTEST_ECHO)
    for said in call.transcript.filter(**lately):
        _mask(said, effect.digits if said.speaker == Utterance.Speaker.CALLER else long, "text")
    for decision in call.decisions.filter(**lately):
        _mask(decision, effect.digits, "reason", "alternatives", "answer")
    for stored in call.inputs.all():
        if stored.body.get("at", 0) >= since:
            is_the_callers = stored.body["kind"] in ("heard", "talking", "pressed")
            if stored.body.pop("alternatives", None):
                # A listener's guess that is a digit off would escape the mask.
                stored.save(update_fields=["body"])
            _mask(stored, effect.digits if is_the_callers else long, "body")


def _mask(row: Any, digits: tuple[str, ...], *columns: str) -> None:
    masked = {name: _masked(getattr(row, name), digits) for name in columns}
    if any(getattr(row, name) != value for name, value in masked.items()):
        type(row).objects.filter(pk=row.pk).update(**masked)


def _masked(value: Any, digits: tuple[str, ...]) -> Any:
    """Only texts change, and none that names a step or a path."""
    if isinstance(value, dict):
        return {
            k: v if k in ("path", "to", "about", "model") else _masked(v, digits) for k, v in value.items()
        }
    if isinstance(value, list):
        return [_masked(item, digits) for item in value]
    return mask_echoes(value, digits) if isinstance(value, str) else value
