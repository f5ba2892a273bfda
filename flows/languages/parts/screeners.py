"""The words of call screeners and hold messages, and of people who leave the phone for a moment."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ScreenerWords:
    """Patterns over the `unmarked` `words_in` a text. A screener names itself, asks, or connects."""

    names_itself: str
    demands: str  # a name or a reason, as people don't ask for them
    asks: str  # the same as anyone might, which counts only beside another sign
    connects: str  # this may as well be a person who goes to fetch someone
    takes_a_message: str  # a mailbox asks for a name too
    holds: str  # only a recording says it
    may_hold: str
    meanwhile: str  # what else a screener says, once it is known to be one
    fetches: str  # a person's
    returns: str  # said alone after a wait, these answer nothing
