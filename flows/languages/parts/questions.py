"""How Check tells what an author's words are for. All are patterns, found without regard to case."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class QuestionWords:
    go_ahead: str  # the call can't rightly go on the same way after a no: "Shall I book it?"
    open: str  # a yes or no is no answer: "How many of you?"
    farewell: str  # at the end of a line
    date: str  # it asks for one: "Which day?"
    time: str
    number: str
    phone: str
    # In the name of a path, a step or an outcome:
    many: str  # "Big group"
    few: str  # "Too early"
    refusal: str  # "Declined"
    success: str  # "Booked"
    failure: str  # "Sorry"
