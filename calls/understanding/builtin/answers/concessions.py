"""Tells a grudging yes from a no.

In "I'm busy, but go on", what follows "but" is the answer. The objection is longer, and would outweigh it.
"""

from ..clauses import last_question
from ..cues import has_cue
from .lexicon import WORDS, YES_NO, pattern
from .speech import Speech

_CONSENT = f"(?:{WORDS.yes}|{YES_NO.strong}|{YES_NO.means_yes}|{YES_NO.go_on})"
_GIVES_IN = pattern(f"(?:(?:,|{YES_NO.grudging}) )*{_CONSENT}(?: (?:,|{YES_NO.grudging}|{_CONSENT}))*")
_LONGEST = 60


def ends_in_consent(reply: str) -> bool:
    """Whether the reply is an objection, a "but", and then consent alone."""
    *objection, rest = WORDS.but.whole.split(Speech(reply).words)
    if not objection or any(map(YES_NO.refusing.search, objection)):
        return False
    return len(rest) <= _LONGEST and bool(_GIVES_IN.fullmatch(rest.strip()))


def gives_in(question: str, reply: str) -> bool:
    """The same, when the agent had asked for the caller's time or made an offer."""
    if not ends_in_consent(reply):
        return False
    # To "Did it come on time?", "it was late but okay" is no yes.
    asked = last_question(question)
    return has_cue("asks_leave", asked) and not has_cue("open_question", asked)
