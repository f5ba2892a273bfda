"""Masking what was stored before it was known to be secret or private."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from calls.models import Call, Utterance
from flows.engine.echoes import hide
from flows.engine.effects import Unsay
from flows.engine.secrets import SHORTEST_ECHO, mask_echoes
from flows.engine.veil import TELLING
from flows.spec.masks import MASK

SLACK = 0.001  # a stored time is rounded


def unsay(call: Call, effect: Unsay) -> None:
    if not effect.digits:
        return _unsay_private(call, effect)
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
    mask = partial(mask_echoes, secrets=digits)
    _change(row, **{name: _each_text(getattr(row, name), mask) for name in columns})


def _each_text(value: Any, change: Callable[[str], Any]) -> Any:
    """Only texts change, and none that names a step or a path."""
    if isinstance(value, dict):
        names = ("kind", "path", "to", "about", "model", "request")
        return {k: v if k in names else _each_text(v, change) for k, v in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _unsay_private(call: Call, effect: Unsay) -> None:
    """The caller's words, and all that quotes them."""
    lines = call.transcript.filter(speaker=Utterance.Speaker.CALLER).order_by("-number")
    left = list(effect.lines)
    for said in lines:
        if said.text in left:
            left.remove(said.text)
            _change(said, text=MASK)
        else:
            _change(said, text=hide(said.text, effect.values))
    left = list(effect.lines)
    for stored in call.inputs.order_by("-number"):
        body, text = stored.body, stored.body.get("text", "").strip()
        if body["kind"] == "heard" and text in left:
            left.remove(text)
            _change(stored, body=body | {"text": MASK, "alternatives": []})
        elif body["kind"] == "heard" and (hidden := hide(text, effect.values)) != text:
            _change(stored, body=body | {"text": hidden, "alternatives": []})
        elif body["kind"] in ("understood", "replied"):
            own = {
                key: body[key] for key in body.keys() - {"id", "at", "ms", "input_tokens", "output_tokens"}
            }
            _change(stored, body=body | _without(own, effect))
    for made in call.decisions.all():
        columns = ("reason", "alternatives", "answer", "collected")
        _change(made, **{name: _without(getattr(made, name), effect) for name in columns})


def _without(value: Any, effect: Unsay) -> Any:
    def change(text: str) -> Any:
        for line in effect.lines:
            text = text.replace(line, MASK) if len(line) >= TELLING else text
        return hide(text, effect.values)

    return _each_text(value, change)


def _change(row: Any, **columns: Any) -> None:
    if any(getattr(row, name) != value for name, value in columns.items()):
        type(row).objects.filter(pk=row.pk).update(**columns)
