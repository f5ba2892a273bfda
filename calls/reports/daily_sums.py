"""Adding each ended call to its day's sums, once, and away from the call's own transaction.

A mark is counted once a call, so its sum is the length of the list that it opens. Other keys are plain sums.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone

from calls.lifecycle.faults import HAS_FAULT
from calls.models import Analysis, Call, Decision, Utterance
from calls.reports.models import Day, Summary
from flows.base.prepared import insert_row

AT_ONCE = 200
REPLY_BANDS = [500, 1000, 2000, 4000]  # ms
STUCK = 2  # stays in a row on one step
GAVE_UP = ("hung_up", "no_response")
SUMS = ("doubts", "draft_hits", "draft_misses", "draft_tokens")
MILLION = 1_000_000  # Costs are summed as whole millionths.
Days = dict[tuple[Any, ...], tuple[Counter[str], Counter[str]]]  # each one's figures and traffic


def note_ending(call: Call, **signal: Any) -> None:
    insert_row(Summary(call=call, ended_at=timezone.now()), or_skip=True)


def catch_up() -> bool:
    """Count some of the calls that wait. False when none did."""
    waiting = Summary.objects.filter(counted=False)
    # An analysis comes later, and is added to a call that has been counted.
    analysed = Analysis.objects.filter(status=Analysis.Status.MADE, call__summary__counted=True)
    return _take(waiting, _count) | _take(analysed, _count_analyses)


def _take(waiting: QuerySet[Any], count: Callable[[list[Any]], None]) -> bool:
    if not waiting.exists():
        return False
    with transaction.atomic():
        ours = waiting.select_for_update(skip_locked=True, of=["self"])
        ids = list(ours.values_list("pk", flat=True)[:AT_ONCE])
        count(ids)
    return bool(ids)


def _count_analyses(ids: list[Any]) -> None:
    days, rows = _no_days(), Analysis.objects.filter(pk__in=ids)
    for analysis in rows.select_related("call").defer(
        "found", "call__data", "call__collected_fields", "call__state"
    ):
        figures, _ = days[_day_of(analysis.call)]
        figures.update(f"analysis:{mark}" for mark in analysis.marks.split("\n") if mark)
        if analysis.cost is not None:
            figures.update({"priced": 1, "cost": round(analysis.cost * MILLION)})
    priced = Summary.objects.filter(pk__in=rows.exclude(cost=None).values("pk"))
    priced.update(marks=Concat("marks", Value("priced\n"), output_field=TextField()))
    rows.update(status=Analysis.Status.COUNTED)
    _add(days)


def _no_days() -> Days:
    return defaultdict(lambda: (Counter(), Counter()))


def _day_of(call: Call) -> tuple[Any, ...]:
    return call.version_id, timezone.localdate(call.created_at), call.purpose, call.agent_id


def _count(ids: list[Any]) -> None:
    decisions = by_call(Decision.objects.filter(call__in=ids).defer("reason", "alternatives", "collected"))
    lines = by_call(
        Utterance.objects.filter(call__in=ids, aside=False).only("call", "speaker", "at", "timings")
    )
    faulty = set(Call.objects.filter(HAS_FAULT, pk__in=ids).values_list("pk", flat=True))
    days, summaries = _no_days(), []
    for call in Call.objects.filter(pk__in=ids).defer("data", "collected_fields"):
        made, waits = decisions[call.pk], list(_reply_times(call, lines[call.pk]))
        figures, traffic = days[_day_of(call)]
        marks, places = set(_marks(call, waits, call.pk in faulty)), set(route_marks(call, made))
        figures.update([*marks, "calls", f"outcome:{call.outcome}"])
        figures.update({"decisions": len(made), **{name: getattr(call, name) for name in SUMS}})
        # Two digits keep the keys few, and a median within 5%.
        figures.update(f"ms:{float(f'{ms:.2g}'):.0f}" for ms in waits)
        traffic.update([*places, *(["calls"] if call.started_at else [])])
        for decision in (one for one in made if one.to):
            traffic[f"times:{way(decision)}"] += 1
            traffic[f"sure:{way(decision)}"] += round(1000 * decision.lowest_confidence)
        text = "\n".join(["", *sorted(marks | places), ""])
        summaries.append(
            Summary(call=call, marks=text, counted=True, ended_at=call.ended_at or call.created_at)
        )
    Summary.objects.bulk_create(
        summaries, update_conflicts=True, unique_fields=["call"], update_fields=["marks", "counted"]
    )
    _add(days)


def _add(days: Days) -> None:
    # In one order, so that two workers never wait for each other.
    for (version, day, purpose, agent), (figures, traffic) in sorted(days.items()):
        row, _ = Day.objects.select_for_update().get_or_create(
            version_id=version, day=day, purpose=purpose, agent_id=agent
        )
        row.figures, row.traffic = Counter(row.figures) + figures, Counter(row.traffic) + traffic
        row.save()


def by_call(rows: Any) -> dict[Any, list[Any]]:
    found = defaultdict(list)
    for row in rows:
        found[row.call_id].append(row)
    return found


def _reply_times(call: Call, lines: list[Utterance]) -> Iterator[float]:
    """By voice, from the caller's last sound to the agent's first. In a chat, from message to reply."""
    for before, line in pairwise(lines):
        if "listening" in line.timings and "total" in line.timings:
            yield line.timings["total"]
        elif call.channel == Call.Channel.CHAT and (before.speaker, line.speaker) == ("caller", "agent"):
            yield max(0, (line.at - before.at).total_seconds() * 1000)


def _marks(call: Call, waits: list[float], faulty: bool) -> Iterator[str]:
    if faulty:
        yield "fault"
    if call.doubts:
        yield "doubtful"
    if call.draft_hits or call.draft_misses:
        yield "drafted"
    if waits:
        yield "replied"
        yield f"reply:{bisect_right(REPLY_BANDS, max(waits))}"


def way(decision: Decision) -> str:
    """A path, or a move that has none, such as on to the next step."""
    return f"path:{decision.path}" if decision.path else f"move:{decision.step}>{decision.to}"


def route_marks(call: Call, made: list[Decision]) -> Iterator[str]:
    if not call.started_at:
        return
    yield f"step:{made[0].step if made else call.step}"
    for (step, stayed), run in groupby(made, lambda one: (one.step, not one.to)):
        if not stayed:
            for one in run:
                yield from (way(one), f"step:{one.to}")
        elif sum(one.by == Decision.By.STAY for one in run) >= STUCK:
            yield f"stuck:{step}"
    if call.ended_by:
        yield f"ended:{call.step}"
    elif call.outcome in GAVE_UP:
        yield f"left:{call.step}"
    elif call.outcome == "unclear":
        yield f"stuck:{call.step}"
