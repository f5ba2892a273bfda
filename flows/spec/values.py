"""Looking up a call's values by name."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from flows.spec.amounts import Unclear
from flows.spec.flow import Flow
from flows.spec.masks import MASK, overlaps
from flows.spec.names import SENT
from flows.spec.parts import OUTER
from flows.spec.value_types import read_as, read_or_none

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CLOCK_NAMES = ("current_date", "current_time", "current_hour", "current_minute", "current_weekday")
KEPT_NAMES = (
    "_step_turns", "_total_turns", "_silence_repeats", "_message",
    "_last_event", "_result", "_status", "_error", "_choices", "_schedule",
    "_global_from", "detected_language",
)  # fmt: skip


class UnreadableValue(ValueError):
    """Its text names the variable and the value, and says how to mend it."""

    def __init__(self, name: str, value: Any, why: str) -> None:
        shown = json.dumps(value, ensure_ascii=False, default=str)
        super().__init__(f"{name} is {shown if len(shown) <= 60 else shown[:60] + '…'}, which {why}.")
        self.name = name


@dataclass(frozen=True)
class Scope:
    """The values that a text or a rule can see. None always means missing."""

    flow: Flow
    values: Mapping[str, Any]
    language: str = "en"
    shown: "Scope | None" = None  # the same values as anyone may see them, where some are masked
    outer: "Scope | None" = None  # in a part, for the words that it has from the flow around it

    def hides(self, name: str) -> bool:
        """Whether the value is private or secret, or holds something that is."""
        if self.outer and name.startswith(OUTER):
            return self.outer.hides(name.removeprefix(OUTER))
        return self.shown is not None and self.shown.resolve(name)[0] != self.resolve(name)[0]

    def exact(self, name: str) -> Any:
        """What a rule's field reads: the full name, then its default."""
        found = dig(self.values, name)
        return self._default(name) if found is None else found

    def resolve(self, name: str) -> tuple[Any, str | None]:
        """What `{name}` reads, and its type: the call's own value, what it was sent, then a default."""
        if self.outer and name.startswith(OUTER):
            return self.outer.resolve(name.removeprefix(OUTER))
        names = (name, f"recipient_data.{name}")
        for look in (lambda full: dig(self.values, full), self._default):
            for full in names:
                if (found := look(full)) is not None:
                    return found, self.flow.types.get(full) or self.flow.types.get(name)
        return None, None

    def _default(self, name: str) -> Any:
        variable = self.flow.variables.get(name)
        if variable is None or variable.default is None:
            return None
        read = read_or_none(variable.type, variable.default, self.flow.languages[0])
        # Words such as "soon" may stand in for a value that is only ever said.
        return variable.default if read is None else read


def dig(value: Any, name: str) -> Any:
    """Follow a dotted name through objects and lists."""
    while name:
        if isinstance(value, Mapping) and name in value:
            return value[name]
        key, _, name = name.partition(".")
        if isinstance(value, Mapping):
            value = value.get(key)
        elif isinstance(value, list) and key.isdecimal() and len(key) < 9 and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value


def without_blanks(data: Mapping[str, Any]) -> dict[str, Any]:
    """An empty text sent to a call counts as not sent."""
    return {
        key: without_blanks(value) if isinstance(value, dict) else value
        for key, value in data.items()
        if value is not None and not (isinstance(value, str) and not value.strip())
    }


def missing_variables(flow: Flow, data: Mapping[str, Any]) -> list[str]:
    """The required variables that this call data lacks, named as they are sent."""
    sent = without_blanks(data)
    names = (name.removeprefix("recipient_data.") for name, v in flow.variables.items() if v.required)
    return [name for name in names if dig(sent, name) is None]


def read_data(flow: Flow, data: Mapping[str, Any], *, day_first: bool | None = None) -> dict[str, Any]:
    """A call's data with its typed variables read, or `UnreadableValue`. Reading twice changes nothing."""
    sent = (name.removeprefix(SENT) for name in (*flow.variables, *flow.compared))
    return _read(flow, data, {name: SENT + name for name in sent}, day_first)


def read_values(flow: Flow, values: Mapping[str, Any]) -> dict[str, Any]:
    """The same for the call's own values, as an event or a tool gives them."""
    return _read(flow, values, {name: name for name in (*flow.types, *flow.compared)}, None)


def _read(
    flow: Flow, given: Mapping[str, Any], names: dict[str, str], day_first: bool | None
) -> dict[str, Any]:
    found, language = dict(given), flow.languages[0]
    for name, full in names.items():
        value = dig(found, name)
        if value is None or (isinstance(value, str) and (not value.strip() or value == MASK)):
            continue
        try:
            if kind := flow.type_of(full):
                found = _with(found, name, read_as(kind, value, language, day_first))
            elif compared := flow.compared.get(full):
                found = _with(found, name, compared.read(value, language, day_first))
        except Unclear as why:
            if overlaps(full, flow.private_names):
                raise UnreadableValue(
                    name, MASK, f"isn't plainly a {kind or 'value that can be compared'}"
                ) from None
            raise UnreadableValue(name, value, str(why)) from None
    return found


def _with(holder: Any, name: str, value: Any) -> Any:
    """A copy with another value at the place that `dig` finds."""
    if not name:
        return value
    if isinstance(holder, Mapping) and name in holder:
        return {**holder, name: value}
    key, _, rest = name.partition(".")
    if isinstance(holder, list):
        return [_with(item, rest, value) if i == int(key) else item for i, item in enumerate(holder)]
    return {**holder, key: _with(holder[key], rest, value)}


def find_zone(name: Any) -> ZoneInfo | None:
    try:
        return ZoneInfo(name.strip()) if isinstance(name, str) else None
    except (KeyError, ValueError, OSError):
        return None


def clock_values(now: datetime) -> dict[str, Any]:
    readings = (f"{now:%Y-%m-%d}", f"{now:%H:%M}", now.hour, now.minute, WEEKDAYS[now.weekday()])
    return dict(zip(CLOCK_NAMES, readings, strict=True))
