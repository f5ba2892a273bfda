"""The words that Callpath says when a flow doesn't give its own."""

from typing import Literal

from flows.languages import by_language, in_first

Phrase = Literal[
    "still_there", "opt_out", "not_now", "handover", "take_call", "no_person",
    "cannot_change", "go_on",
    "no_answer", "take_your_time", "unclear", "trouble", "goodbye", "opt_out_check",
    "opt_out_noted", "screening", "finding_person", "nobody_free",
]  # fmt: skip

WORDS = by_language(lambda language: language.phrases)


def built_in(name: str, *languages: str) -> str:
    """The words in the first of these languages that has them, else in English."""
    return str(dict(in_first(lambda language: language.phrases, *languages))[name])
