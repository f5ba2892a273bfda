from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """A path on offer."""

    id: str
    condition: str
    examples: tuple[str, ...] = ()
    is_global: bool = False
    is_urgent: bool = False


@dataclass(frozen=True)
class Ranking:
    """`None` stands for no path. `confidence` is the chance that `choice` is right; `chances` sum to 1."""

    choice: str | None
    confidence: float
    chances: dict[str | None, float]
    reason: str
    model: str
