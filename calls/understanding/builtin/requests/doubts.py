"""Tells a plain opt-out from wording that may be something else, which the agent then asks about."""

import re

from .rules import Exchange
from .signs import is_only_filler, sayings, says_alone, shows, sign


def doubt_about(turn: Exchange) -> str:
    """Why the opt-out in these words may be something else, or nothing. One plain saying settles it."""
    if says_alone("opt_out", turn.text):
        return ""
    found = sayings("opt_out", turn.text)
    doubts = [_doubt(turn.text, *_around(each)) for each in found] or [
        _doubt(turn.text, "", turn.text, False)
    ]
    return doubts[0] if all(doubts) else ""


def _around(found: re.Match[str]) -> tuple[str, str, bool]:
    """The words before a saying's clause, the clause, and whether it is an order."""
    text = found.string
    start, end = text.rfind(",", 0, found.start() + 1), text.find(",", found.end() - 1)
    is_order = is_only_filler(sign("joint").split(text[start : found.start()])[-1])
    return text[: start + 1], text[start : end + 1], is_order


def _doubt(text: str, before: str, clause: str, is_order: bool) -> str:
    if is_order:
        # In "If I need you I'll ring, so don't call", the condition has an end of its own.
        leading = before.rstrip(", ").rpartition(",")[2]
        hangs = shows("condition", clause) or (shows("condition", leading) and not shows("will", leading))
    else:
        hangs = shows("condition", text) or shows("bargain", text)
    if hangs:
        return "It comes with a condition."
    if shows("elsewhere", clause) or shows("redirect", text):
        return "It may be about another number, or someone else's calls."
    if not shows("names_calls", text):
        return "It doesn't say that it is about these calls."
    return ""
