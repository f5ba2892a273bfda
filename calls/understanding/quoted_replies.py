"""Replies with no LLM: a step's sample, or a passage word for word. Nothing is ever invented."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from rapidfuzz import fuzz, utils

from calls.understanding.builtin import requests
from flows.engine.effects import Reply
from flows.engine.inputs import Passage
from flows.spec.settings import SopSection
from integrations.knowledge.passages import best
from integrations.knowledge.words import PATTERNS, terms

QUOTABLE: tuple[SopSection, ...] = ("facts", "questions")

OPENING = re.compile(
    r"(?:(?P<question>[^?.!।]{1,200}\?)|(?P<heading>[^:?.!।]{1,60}):)\s+(?P<rest>\S.*)", re.S
)
LEANS_BACK = re.compile(rf"{PATTERNS.leans_back}(\W|$)", re.I)
SENTENCE_WORDS = 4
SAME_QUESTION = 85


def has_sample(effect: Reply) -> bool:
    return effect.purpose != "answer" and any(piece.text.strip() for piece in effect.sample)


def may_quote(effect: Reply) -> bool:
    if effect.purpose == "answer":
        return True
    return effect.purpose == "reply" and not effect.silent and (effect.again or not has_sample(effect))


def is_due(effect: Reply) -> bool:
    """Whether the caller is owed a passage: one goes before a sample only when they asked something."""
    if not has_sample(effect) or "?" in effect.latest:
        return True
    found = requests.spot(
        effect.latest,
        question="",
        allowed=("question",),
        language=effect.language,
        languages=(effect.language,),
        now=datetime.now(UTC),
    )
    return found.request is not None


def from_sop(sop: Mapping[SopSection, str], question: str) -> Sequence[Passage]:
    texts = [sop[section] for section in QUOTABLE if section in sop]
    # A search goes by words that carry a topic, and "Who's this?" has none.
    for passage in (each.strip() for text in texts for each in text.split("\n\n")):
        if (opening := OPENING.fullmatch(passage)) and _is_same(opening["question"] or "", question):
            return [Passage(text=passage, source="SOP")]
    found = best(texts, question) if texts else None
    return [Passage(text=found.text, source="SOP")] if found else ()


def as_answer(passage: str, asked: str) -> str:
    """The passage without its own question or heading, where the rest is still true and whole without it."""
    if not (found := OPENING.fullmatch(passage)):
        return passage
    rest = found["rest"]
    stands_alone = len(rest.split()) >= SENTENCE_WORDS and not (rest[0].islower() or LEANS_BACK.match(rest))
    if found["question"]:
        return rest if stands_alone or _is_same(found["question"], asked) else passage
    # "Sundays: We are closed" is false without its heading, unless that is what the caller asked about.
    is_known = set(terms(found["heading"])) <= set(terms(f"{asked} {rest}"))
    return as_answer(rest, asked) if is_known and (stands_alone or OPENING.fullmatch(rest)) else passage


def _is_same(question: str, asked: str) -> bool:
    is_alike = fuzz.ratio(question, asked, processor=utils.default_process) >= SAME_QUESTION
    return is_alike and set(terms(question)) == set(terms(asked))
