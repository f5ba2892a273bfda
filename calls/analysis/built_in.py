"""A call's `after_call` fields with no LLM. What isn't plain from the caller's words stays null."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from calls.understanding.builtin import answers
from flows.languages import base_language
from flows.spec.fields import Field
from integrations.local.entailment import entail

# The model reads 128 tokens at once, and live calls wait for it too.
STRETCH_CHARACTERS = 360
MOST_STRETCHES = 6
MOST_CHOICES = 12
# In log-odds: how well the words must bear a value out, and how far it must stand clear of the next.
BORNE_OUT = -5.0
CLEAR = 2.0


def read_fields(
    fields: Sequence[Field], replies: Sequence[str], known: dict[str, Any], language: str, now: datetime
) -> dict[str, Any]:
    """`known` holds the call's own answers, of which one with a field's name comes first."""
    found = {field.name: field.accept(known.get(field.name)) for field in fields}
    stretches = _stretches(replies) if base_language(language) == "en" else []
    for field in (field for field in fields if found[field.name] is None):
        if field.answers and stretches and len(field.answers) <= MOST_CHOICES:
            found[field.name] = _judged(field, stretches)
        elif not field.answers or field.is_choice:
            found[field.name] = _stated(field, replies, language, now)
    return found


def _stretches(replies: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for reply in (each if each.rstrip()[-1:] in ".?!" else f"{each}." for each in replies):
        if joined and len(joined[-1]) + len(reply) < STRETCH_CHARACTERS:
            joined[-1] += f" {reply}"
        else:
            joined.append(reply)
    half = MOST_STRETCHES // 2
    return joined if len(joined) <= MOST_STRETCHES else joined[:half] + joined[-half:]


def _judged(field: Field, stretches: list[str]) -> Any:
    subject = (field.meaning or field.name.replace("_", " ")).rstrip(".?: ")
    claims = [f"{subject} is {choice.replace('_', ' ')}." for choice in field.options] or [f"{subject}."]
    pairs = [(f"The caller said: {stretch}", claim) for claim in claims for stretch in stretches]
    # One at a time, so that a live call's turn never waits behind them all.
    scores = np.array([entail([pair])[0] for pair in pairs]).reshape(len(claims), -1).max(axis=1)
    if not field.is_choice:
        return None if abs(scores[0]) < CLEAR else bool(scores[0] > 0)
    second, best = np.sort(np.append(scores, -np.inf))[-2:]
    return field.options[scores.argmax()] if best >= BORNE_OUT and best - second >= CLEAR else None


def _stated(field: Field, replies: Sequence[str], language: str, now: datetime) -> Any:
    wanted = [answers.Wanted(field.name, field.type_name, field.meaning, field.options)]
    for reply in reversed(replies):
        read = answers.find_fields(wanted, [reply], question="", language=language, now=now, required=False)
        if (value := field.accept(read[field.name].value)) is not None:
            return value
    return None
