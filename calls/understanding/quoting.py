"""Replies with no LLM: a step's sample, or a passage word for word. Nothing is ever invented."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from calls.understanding.builtin import requests
from flows.engine.effects import Reply
from flows.engine.inputs import Passage
from flows.spec.flow import SopSection

QUOTABLE: tuple[SopSection, ...] = ("facts", "questions")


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
    if not texts:
        return ()
    from integrations.knowledge.passages import best

    found = best(texts, question)
    return [Passage(text=found.text, source="SOP")] if found else ()
