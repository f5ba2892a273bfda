from calls.review.models.callers import CallerRound, CallerRun
from calls.review.models.replays import Replay, ReplayedCall
from calls.review.models.reviews import ErasedExample, Example, Review
from calls.review.models.tests import AgentTest

__all__ = [
    "AgentTest", "CallerRound", "CallerRun", "ErasedExample", "Example", "Replay", "ReplayedCall", "Review",
]  # fmt: skip
