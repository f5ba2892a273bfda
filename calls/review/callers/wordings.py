"""The ways in which a made-up caller can say what its plan needs it to mean, best first."""

import re
from collections.abc import Iterator
from typing import Any

from flows.engine.effects import Offer, Understand
from flows.engine.inputs import Choice, Reading
from flows.languages import base_language, by_language, in_first
from flows.languages.parts.pronunciation import Pronunciation
from flows.spec.fields import Field
from flows.spec.value_types import as_text, read_date, read_time

MOST_WORDINGS = 5


def wordings(readings: list[tuple[Understand, Reading]], planned: str, *, is_ruled: bool) -> list[str]:
    """`planned` is the plan's own words, which stand when a rule reads them."""
    if not readings:
        return [planned]
    asked, meant = readings[0]
    if pick := picked(readings):
        found = list(_for_path(*pick, asked.language))
    else:
        found = list(_for_answer(asked, meant))
    return list(dict.fromkeys([planned] * is_ruled + found))[:MOST_WORDINGS] or [planned]


def from_condition(condition: str, language: str) -> str:
    """ "The caller wants to pay their bill" becomes "I'd like to pay my bill"."""
    text = " ".join(re.split(r"(?<=[.;])\s", condition.replace("’", "'").strip())[0].split()).rstrip(".;")
    for tag in (language, "en"):  # Conditions are often in English, whatever the call's language.
        checks = in_first(lambda each: each.checks, tag)
        if re.search(checks.about_the_caller, text, re.IGNORECASE):
            text = text[:1].lower() + text[1:]
            for pattern, replacement in (
                *checks.rewrites,
                *in_first(lambda each: each.callers, tag).rewrites,
            ):
                text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
            break
    return text[:1].upper() + text[1:]


def picked(readings: list[tuple[Understand, Reading]]) -> tuple[Offer, Choice] | None:
    picks = ((offer, got.choice) for asked, got in readings for offer in asked.offers if got.choice)
    return next(((offer, choice) for offer, choice in picks if choice.path == offer.id), None)


def _for_path(offer: Offer, choice: Choice, language: str) -> Iterator[str]:
    own = from_condition(offer.condition, language) or offer.name.replace("_", " ")
    if values := _values(offer.collect, choice.fields, language):
        yield f"{own}: {values}"
        yield from offer.examples[:2]
        yield from (f"{example} {values}" for example in offer.examples[:1])
        yield values
    else:
        yield from offer.examples[: MOST_WORDINGS - 1]
        yield own


def _for_answer(asked: Understand, meant: Reading) -> Iterator[str]:
    language, answer = asked.language, meant.answer
    words = in_first(lambda each: each.callers, language)
    if meant.asked:
        yield getattr(words, meant.asked.request)
    elif answer and answer.about in asked.reads:
        field = asked.reads[answer.about or ""][0]
        yield words.corrects.format(what=field.name.replace("_", " "))
    elif answer and answer.value is not None:
        yield from _said(asked.answer, answer.value, language)
    elif answer and answer.declined:
        yield words.gives_up
    elif values := _values(asked.extract, meant.extracted, language):
        yield values
    else:
        yield from (words.goes_on, words.opens, words.gives_up)


def _values(fields: tuple[Field, ...], values: dict[str, Any], language: str) -> str:
    given = (each for each in fields if values.get(each.name) is not None)
    return ", ".join(next(_said(each, values[each.name], language)) for each in given)


def _said(field: Field | None, value: Any, language: str) -> Iterator[str]:
    """As it is spoken, then as it is written."""
    base, kind = base_language(language), field and field.type
    speaker = by_language(lambda each: each.pronunciation).get(base, Pronunciation)(language, base)
    if kind == "date" and (day := read_date(str(value))):
        yield speaker.day(day, with_year=True)
    elif kind == "time" and (time := read_time(str(value))):
        yield speaker.half_day(*map(int, time.split(":")))
    yield as_text(value, language)
