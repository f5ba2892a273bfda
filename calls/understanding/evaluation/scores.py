"""How often the models were right, how well they knew it, and how long they took."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from calls.understanding.evaluation.results import ItemResult

BINS = 10


@dataclass(frozen=True)
class Score:
    """The shares are of the scored items, and None when there are none."""

    items: int
    scored: int
    right: float | None
    wrong: float | None  # a path was taken or a value stored, and it wasn't the expected one
    missed: float | None  # none was, though one was expected
    calibration_error: float | None
    median_ms: float
    p95_ms: int


@dataclass(frozen=True)
class Endings:
    """Shares of the scored decisions, played as flows whose paths all end the call."""

    wrong: float
    right: float  # after a truthful yes or no
    checked: float


@dataclass(frozen=True)
class Bin:
    low: float
    items: int
    confidence: float
    right: float


def bins(results: Sequence[ItemResult]) -> list[Bin]:
    groups = defaultdict(list)
    for result in results:
        if result.item.is_scored:
            groups[min(int(result.confidence * BINS), BINS - 1)].append(result)
    return [
        Bin(index / BINS, len(group), fmean(r.confidence for r in group), fmean(r.is_right for r in group))
        for index, group in sorted(groups.items())
    ]


def score(results: Sequence[ItemResult]) -> Score:
    scored = [result for result in results if result.item.is_scored]
    times = sorted(result.ms for result in results)

    def share(count: float) -> float | None:
        return count / len(scored) if scored else None

    return Score(
        items=len(results),
        scored=len(scored),
        right=share(sum(result.is_right for result in scored)),
        wrong=share(sum(not result.is_right and result.got is not None for result in scored)),
        missed=share(sum(not result.is_right and result.got is None for result in scored)),
        calibration_error=share(sum(each.items * abs(each.confidence - each.right) for each in bins(scored))),
        median_ms=median(times),
        p95_ms=times[math.ceil(0.95 * len(times)) - 1],
    )


def endings(results: Sequence[ItemResult]) -> Endings | None:
    played = [(r.item.expect, r.ending) for r in results if r.item.is_scored and r.ending]
    if not played:
        return None
    return Endings(
        wrong=fmean(ending.path not in (None, expect) for expect, ending in played),
        right=fmean(ending.path == expect for expect, ending in played),
        checked=fmean(ending.checked for _, ending in played),
    )


def summary(results: Sequence[ItemResult]) -> dict[str, dict[str, Any]]:
    """Decisions and answers apart, each as a whole and by source."""
    kinds = {
        "decisions": [result for result in results if result.item.paths],
        "answers": [result for result in results if not result.item.paths],
    }
    return {
        kind: {
            "models": sorted({result.model for result in group if result.model}),
            "self_rated": sum(not result.measured for result in group),
            "failed": sum(bool(result.failure) for result in group),
            "all": score(group),
            "sources": {
                source: score([result for result in group if result.item.source == source])
                for source in sorted({result.item.source for result in group})
            },
            "calibration": bins(group),
            **({"with_checks": endings(group)} if kind == "decisions" else {}),
        }
        for kind, group in kinds.items()
        if group
    }


def report(kind: str, found: dict[str, Any]) -> Iterator[str]:
    wrong, missed = ("Wrong moves", "Missed moves") if kind == "decisions" else ("Wrong", "Left unclear")
    rows = [["Source", "Items", "Scored", "Right", wrong, missed, "Calibration error", "Median ms", "95% ms"]]
    sources = found["sources"] if any(found["sources"]) else {}
    for source, each in [*sources.items(), ("All", found["all"])]:
        shares = [_shown(share, ".1%") for share in (each.right, each.wrong, each.missed)]
        figures = [_shown(each.calibration_error, ".3f"), f"{each.median_ms:.0f}", str(each.p95_ms)]
        rows.append([source or "(none)", str(each.items), str(each.scored), *shares, *figures])

    yield f"{kind.capitalize()}, by {', '.join(found['models']) or 'no model'}"
    yield from _table(rows)
    if found["calibration"]:
        rows = [["Confidence", "Items", "On average", "Right"]]
        for b in found["calibration"]:
            span = f"{b.low:.1f} to {b.low + 1 / BINS:.1f}"
            rows.append([span, str(b.items), f"{b.confidence:.1%}", f"{b.right:.1%}"])
        yield from _table(rows)
    if played := found.get("with_checks"):
        yield "Played as flows whose paths all end the call"
        shares = [f"{share:.1%}" for share in (played.wrong, played.right, played.checked)]
        yield from _table(
            [["", "End wrongly", "Right after a truthful yes or no", "Checked"], ["Turns", *shares]]
        )
    if found["self_rated"]:
        yield f"Confidences that are the model's opinion of itself: {found['self_rated']}."


def _shown(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def _table(rows: list[list[str]]) -> Iterator[str]:
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, rest)])
    yield ""
