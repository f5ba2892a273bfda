"""What the caller says, the same for every contender, and how a contender's turns are summed up."""

import random
import statistics
from typing import Any, NamedTuple

# Five paths and a stay are more outcomes than Callpath drafts, so some turns must miss.
TOPICS = 6
POPULARITY = (45, 25, 15, 10, 5)
STAYS = 0.3
# Callers don't say a topic's number: after one, Callpath would wait for a longer pause than the others.
NAMES = ("billing", "delivery", "returns", "repairs", "bookings", "sales")

Turn = dict[str, Any]


class Waits(NamedTuple):
    """Medians, in ms."""

    moves: float
    stays: float


def make_turns(count: int, seed: int) -> list[Turn]:
    """Each step has its own order of popular paths, which isn't the order that they are listed in."""
    orders = [random.Random(at).sample([to for to in range(TOPICS) if to != at], 5) for at in range(TOPICS)]
    rng, at, turns = random.Random(seed), 0, []
    for _ in range(count):
        to = at if rng.random() < STAYS else rng.choices(orders[at], POPULARITY)[0]
        turns.append({"say": "Go on." if to == at else f"I want {NAMES[to]}.", "to": to, "moves": to != at})
        at = to
    return turns


def medians(turns: list[Turn], waits: list[float], replies: list[str]) -> Waits:
    """The first turn is left out. A reply from the wrong step is an error."""
    for turn, reply in zip(turns, replies, strict=True):
        if f"topic_{turn['to']}" not in reply:
            raise SystemExit(f"After {turn['say']!r} the reply was {reply!r}.")
    timed = list(zip(turns, waits, strict=True))[1:]
    return Waits(
        *(statistics.median(ms for t, ms in timed if t["moves"] == moves) for moves in (True, False))
    )
