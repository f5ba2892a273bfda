"""The words for a check's question, where the flow gives none."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CheckWords:
    question: str  # around {it}, which one of the next four or a rewritten condition fills
    value: str
    yes: str
    no: str
    topic: str  # for a label, or a condition that is no sentence in this language
    # A condition speaks of the caller, and a check to them. These patterns and their replacements are
    # applied in turn, without regard to case, to a condition that `about_the_caller` is found in.
    about_the_caller: str
    rewrites: tuple[tuple[str, str], ...]
