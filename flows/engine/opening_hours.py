"""A flow's schedules, as a call reads them: `_schedule.NAME.open` and `_schedule.NAME.next_open`."""

from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from flows.engine.moments import day_and_time
from flows.engine.state import State
from flows.languages import base_language
from flows.spec.flow import Flow
from flows.spec.schedules import Schedule
from flows.spec.text import MOMENTS, Piece


class _Now(NamedTuple):
    values: dict[str, Any]
    said: tuple[Piece, ...]


def values(flow: Flow, state: State, now: float, *, in_words: bool) -> dict[str, Any]:
    """Always by the live clock. Tools and rules get `next_open` as a stamp, and lines as words."""
    if not flow.schedules:
        return {}
    each = {name: _read(flow, state, name, now) for name in flow.schedules}
    said = {f"_schedule.{name}.next_open": one.said for name, one in each.items() if in_words}
    return {"_schedule": {name: one.values for name, one in each.items()}, MOMENTS: said}


def is_staffed(flow: Flow, state: State, now: float) -> bool:
    name = flow.settings.handover_schedule
    return not name or bool(_read(flow, state, name, now).values["open"])


def _read(flow: Flow, state: State, name: str, now: float) -> _Now:
    schedule = flow.schedules[name]
    zone = (schedule.timezone or flow.settings.timezone).strip() or state.zone
    return _at(schedule, zone, now // 60 * 60, base_language(state.language))


@lru_cache(maxsize=1024)
def _at(schedule: Schedule, zone: str, minute: float, language: str) -> _Now:
    local = datetime.fromtimestamp(minute, ZoneInfo(zone))
    found: dict[str, Any] = {"open": schedule.is_open(local)}
    if not (opens := schedule.next_open(local)):
        return _Now(found, ())
    said = day_and_time(opens, local.date(), language)
    return _Now(found | {"next_open": opens.isoformat()}, tuple(said))
