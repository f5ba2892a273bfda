"""Telling a call screener or a hold message from a person, by its words alone."""

import re
from typing import Literal

from flows.languages import mixed
from flows.languages.text import unmarked, words_in

Recording = Literal["prompt", "hold"]

_WORDS = mixed(lambda language: language.screeners)
_SIGNS = {name: re.compile(unmarked(pattern)) for name, pattern in vars(_WORDS).items()}
_MAILBOX = re.compile(unmarked(mixed(lambda language: language.mailbox).recorded))
_RETURNS = re.compile(unmarked(rf"{_WORDS.returns}( {_WORDS.returns}){{0,4}}"))
_READ = 600  # characters: a recording gives itself away early


def recording_in(text: str, *, answered: bool = False, holding: bool = False) -> Recording | None:
    """Once someone has `answered` a question, only words that no person would say count."""
    said = _plain(text)

    def has(sign: str) -> bool:
        return bool(_SIGNS[sign].search(said))

    itself, demands, connects = has("names_itself"), has("demands"), has("connects")
    if answered and not holding:
        is_prompt = (itself and (demands or connects or has("asks"))) or (demands and connects)
    else:
        is_prompt = ((itself or demands) and not has("takes_a_message")) or connects or (itself and demands)
    if is_prompt:
        return "prompt"
    if has("holds") or (has("may_hold") and (holding or not (answered or has("takes_a_message")))):
        return "hold"
    return (
        "hold" if holding and (has("meanwhile") or has("takes_a_message") or _MAILBOX.search(said)) else None
    )


def fetches_someone(text: str) -> bool:
    return bool(_SIGNS["fetches"].search(_plain(text)))


def only_returns(text: str) -> bool:
    """ "Okay, I'm back"."""
    return bool(_RETURNS.fullmatch(_plain(text)))


def _plain(text: str) -> str:
    return unmarked(" ".join(words_in(text[:_READ])))
