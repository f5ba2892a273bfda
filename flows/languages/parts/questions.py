"""How Check tells what an agent's question is for. Both are patterns, found without regard to case."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class QuestionWords:
    go_ahead: str  # the call can't rightly go on the same way after a no: "Shall I book it?"
    open: str  # a yes or no is no answer: "How many of you?"
