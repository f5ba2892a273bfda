"""What the reviews say of an agent's models: accuracy by confidence, and a floor for each path."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from calls.web.shares import Share
from flows.spec import Flow
from flows.spec.paths import AiPath

BANDS = [(0, 50), (50, 60), (60, 70), (70, 80), (80, 90), (90, 100)]
FEWEST_FOR_A_FLOOR = 5
# A wrong move costs the caller more than being asked again does.
WRONG_MOVE = 2
FLOORS = [step / 20 for step in range(20)]


class Judgement(NamedTuple):
    confidence: float | None
    right: bool  # the call went where it should have
    model_right: bool
    sampled: bool
    pick: str


def _share(rights: list[bool]) -> Share:
    return Share(sum(rights), len(rights))


def overall(verdicts: Sequence[Judgement]) -> Share:
    """From the random sample alone: the rest were reviewed because they looked wrong."""
    return _share([verdict.right for verdict in verdicts if verdict.sampled])


class Band(NamedTuple):
    low: int
    high: int
    sample: Share
    others: Share


def bands(verdicts: Sequence[Judgement]) -> list[Band]:
    found = []
    for low, high in BANDS:
        inside = [
            verdict
            for verdict in verdicts
            if verdict.confidence is not None and low / 100 <= min(verdict.confidence, 0.999) < high / 100
        ]
        sample, others = ([v.model_right for v in inside if v.sampled is drawn] for drawn in (True, False))
        found.append(Band(low, high, _share(sample), _share(others)))
    return found


@dataclass(frozen=True)
class Floor:
    step: str | None
    path: AiPath
    now: float
    right: list[float]  # the confidence of each right pick
    wrong: list[float]

    @property
    def reviews(self) -> int:
        return len(self.right) + len(self.wrong)

    @property
    def suggested(self) -> float | None:
        """The floor that would have cost least, and of equals the nearest to today's."""
        if self.reviews < FEWEST_FOR_A_FLOOR:
            return None
        return min([self.now, *FLOORS], key=lambda floor: (self._cost(floor), abs(floor - self.now)))

    @property
    def stops(self) -> int:
        floor = self.suggested or 0
        return sum(confidence < floor for confidence in self.wrong)

    @property
    def holds_back(self) -> int:
        floor = self.suggested or 0
        return sum(confidence < floor for confidence in self.right)

    def _cost(self, floor: float) -> int:
        return WRONG_MOVE * sum(c >= floor for c in self.wrong) + sum(c < floor for c in self.right)


def floors(flow: Flow, verdicts: Sequence[Judgement]) -> list[Floor]:
    found = {
        path.id: Floor(
            step,
            path,
            flow.settings.min_confidence if path.min_confidence is None else path.min_confidence,
            [],
            [],
        )
        for step, path in flow.paths_with_parts()
        if isinstance(path, AiPath)
    }
    for verdict in verdicts:
        if (floor := found.get(verdict.pick)) and verdict.confidence is not None:
            (floor.right if verdict.model_right else floor.wrong).append(verdict.confidence)
    return sorted(found.values(), key=lambda floor: -floor.reviews)
