"""Find a path's `collect` fields, or a step's `extract` fields, in what the caller said on that step."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from ..clauses import last_question
from .form.slots import COUNTS, Slot
from .form.turn import read_turn
from .lexicon import TEXT
from .mentions import GUESSED, NOTHING
from .sorts import sort_of
from .speech import Speech
from .text import read_text
from .types import Parsed, Wanted
from .words import topics

_MOST_REPLIES = 6


def find_fields(
    wanted: Sequence[Wanted],
    replies: Sequence[str],
    *,
    question: str,
    language: str,
    now: datetime,
    required: bool,
) -> dict[str, Parsed]:
    """A reading for every field, with no value for one that wasn't given. The latest reply goes first."""
    readings = {field.name: Parsed(None, NOTHING, "The caller didn't give it.") for field in wanted}
    # One line may ask for several fields or for none, so it is no one field's own question.
    wanted = [replace(field, question="") for field in wanted]
    pending = list(wanted)
    for age, reply in enumerate(reversed(replies[-_MOST_REPLIES:])):
        # `question` is the agent's latest line, so earlier replies answered something else.
        line = Speech(last_question(question) if age == 0 else "", language)
        found = _read(wanted, Speech(reply, language), line, now, required) if pending else {}
        readings |= {field.name: found[field.name] for field in pending if field.name in found}
        pending = [field for field in pending if field.name not in found]
    if required and replies:
        readings |= _own_words(pending, wanted, Speech(replies[-1], language), question)
    return readings


def _is_free_text(field: Wanted) -> bool:
    return field.type == "text" and not field.choices


def _read(
    fields: Sequence[Wanted], said: Speech, line: Speech, now: datetime, required: bool
) -> dict[str, Parsed]:
    """The fields that a reply touches. It may be the answer to each one that the line asked for."""
    slots = [Slot(field.name, field) for field in fields]
    asked = [slot for slot in slots if _was_asked(slot, slots, line, required)]
    # A bare value can't be shared between two of a kind.
    asked = [slot for slot in asked if sum(other.kind == slot.kind for other in asked) == 1]
    found: dict[str, Parsed] = {}
    texts = [
        slot.key for slot in asked if slot.wanted.type == "text" and slot.kind in ("date", "time", "text")
    ]
    marked: dict[str, Parsed] = {}
    if not asked or texts:
        values = read_turn(slots, said.raw, language=said.language, now=now)
        # What the caller marks out goes before the reply as a whole.
        marked = {key: each for key, each in values.others.items() if key in texts}
        found = values.unclear | values.others
    for slot in asked:
        wanted = replace(slot.wanted, question=line.raw if len(asked) == 1 else "")
        others = [other for other in slots if other is not slot]
        values = read_turn(
            [*others, Slot(slot.key, wanted, is_open=True)], said.raw, language=said.language, now=now
        )
        found = values.unclear | found | values.others
        answer = values.answer
        is_talk = not required and slot.wanted.type == "text" and answer and not _is_brief(slot.sort, answer)
        if answer and (answer.declined or (answer.value is not None and not is_talk)):
            found[slot.key] = answer
    return found | marked


def _was_asked(slot: Slot, slots: Sequence[Slot], line: Speech, required: bool) -> bool:
    if not line.words:
        return False
    field, about = slot.wanted, topics(line.raw)
    rivals = [other for other in slots if other.wanted.type == field.type and other is not slot]
    if about & slot.topics.difference(*(rival.topics for rival in rivals)) or (required and len(slots) == 1):
        return True
    if field.choices:
        return len(about & topics(" ".join(field.choices))) > 1
    if field.type in ("text", "name", "email", "phone", "code"):
        return slot.sort == sort_of(Wanted("", "text", question=line.raw)) != ""
    if rivals:
        return False
    if field.type == "yes_no":
        return required and not TEXT.not_yes_no.opens(line.words)
    cue = TEXT.asks_for.get("number" if slot.kind in COUNTS else field.type)
    # "How many bedrooms?" doesn't ask for a budget.
    return bool(cue and cue.search(line.words)) and (slot.kind not in COUNTS or required or not about)


def _is_brief(sort: str, answer: Parsed) -> bool:
    """A place or a day takes a few words; more than that is talk of something else."""
    said = Speech(str(answer.value))
    other_talk = TEXT.other_talk.search(said.words)
    return sort not in ("place", "company", "day", "time") or (len(said.plain) <= 7 and not other_talk)


def _own_words(
    pending: Sequence[Wanted], wanted: Sequence[Wanted], said: Speech, question: str
) -> dict[str, Parsed]:
    """A required text with nothing to mark it out takes the caller's words, if no other could."""
    texts = [field for field in pending if _is_free_text(field)]
    loose = [field for field in texts if sort_of(field) in ("", "reason")]
    candidates = texts if len(wanted) == 1 else loose
    if len(candidates) != 1:
        return {}
    field = candidates[0]
    reading = read_text(replace(field, question=question), said)
    if reading.value is not None:
        reading = replace(reading, confidence=min(reading.confidence, GUESSED))
    return {field.name: reading}
