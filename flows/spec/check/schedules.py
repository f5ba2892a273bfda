"""Opening hours that can't be read, and names of schedules that aren't there."""

import re
from collections.abc import Iterable, Iterator

from flows.spec.flow import Flow
from flows.spec.values import find_zone

MOST = 50
_NAME = re.compile(r"[^\W\d][\w\u0900-\u0DFF-]{0,63}")


def schedule_errors(flow: Flow) -> Iterator[str]:
    if len(flow.schedules) > MOST:
        yield f'"schedules" has more than {MOST}. Remove some.'
        return
    for name, schedule in flow.schedules.items():
        place = f"schedules.{name[:64]}"
        if not _NAME.fullmatch(name):
            yield f'"{place}" has a name that a line couldn\'t read. Use letters, digits and _.'
        if schedule.timezone and not find_zone(schedule.timezone):
            yield f'"{place}.timezone" is "{schedule.timezone}". Use a zone\'s name, such as Asia/Kolkata.'
        yield from (f'"{place}.{key}": {fault}' for key, fault in schedule.faults())
    if (name := flow.settings.handover_schedule) and name not in flow.schedules:
        yield f'"settings.handover_schedule" names "{name}", which isn\'t in "schedules". Add it there.'


def unknown_schedules(flow: Flow, names: Iterable[str]) -> Iterator[str]:
    """A slip in one of these would read as closed for ever, or as open."""
    known = {f"_schedule.{name}.{key}" for name in flow.schedules for key in ("open", "next_open")}
    for name in dict.fromkeys(names):
        if name.partition(".")[0] == "_schedule" and name not in known:
            yield f'{name} is no value. Write _schedule.NAME.open or .next_open, for one of "schedules".'
