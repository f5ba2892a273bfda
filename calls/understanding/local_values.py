"""The built-in reading of a turn's values: the answer, a read-back's verdict, early answers and changes."""

from dataclasses import replace

from calls.understanding.builtin import answers
from calls.understanding.builtin.answers.confidence import fitted
from calls.understanding.builtin.answers.form.amendments import amended, within_name
from calls.understanding.builtin.answers.form.slots import WORDED, Slot
from calls.understanding.builtin.answers.form.turn import TurnValues, corrected_words, read_turn
from calls.understanding.builtin.answers.readers import MOST_GUESSES
from calls.understanding.builtin.answers.speech import Speech
from flows.engine.effects import Understand
from flows.engine.inputs import Answer
from flows.spec.fields import Field


def read(effect: Understand, language: str) -> tuple[Answer | None, dict[str, Answer]]:
    others = [
        Slot(other.step, wanted(effect, other.field, other.question), stored=other.value)
        for other in effect.others
        if other.field.type != "yes_no" or other.value is not None  # Consent is always asked for.
    ]
    if effect.reads:
        found = _at_read_back(effect, others, language)
    else:
        asked = wanted(effect, effect.answer, effect.question) if effect.answer else None
        found = read_turn(
            [*others, Slot(effect.step, asked, is_open=True)] if asked else others,
            effect.text,
            language=language,
            now=effect.now,
            so_far=effect.so_far,
            alternatives=effect.alternatives,
        )
    answer = _answer(found.answer) if found.answer else None
    changed = {
        slot.key: within_name(slot, found.others[slot.key])
        for slot in others
        if slot.stored and slot.key in found.others
    }
    return answer, {step: _answer(reading) for step, reading in (found.others | changed).items()}


def wanted(effect: Understand, field: Field, question: str) -> answers.Wanted:
    return answers.Wanted(
        field.name,
        field.type_name,
        field.meaning,
        field.options,
        question,
        field.pattern,
        effect.region,
        typed=effect.typed,
        offered=effect.offered if field is effect.answer else (),
    )


def _answer(parsed: answers.Parsed) -> Answer:
    given = {name: value for name, value in vars(parsed).items() if name != "evidence"}
    return replace(Answer(**given), confidence=float(parsed.confidence))


def _at_read_back(effect: Understand, others: list[Slot], language: str) -> TurnValues:
    reads = {step: wanted(effect, field, question) for step, (field, question) in effect.reads.items()}
    verdicts = [
        answers.read_confirmation(reads, effect.question, words, language=language, now=effect.now)
        for words in (effect.text, *effect.alternatives[:MOST_GUESSES])
    ]
    # Only the listener's best guess can confirm.
    verdict = verdicts[0] if verdicts[0].value is None else fitted(verdicts, typed=effect.typed)
    names = {read.name: step for step, read in reads.items()}
    # Beside a clear yes, a value corrects nothing unless the words say so.
    slots = [replace(slot, read_back=slot.wanted.name in names and not verdict.value) for slot in others]
    found = read_turn(slots, effect.text, language=language, now=effect.now).others
    for slot in slots if not (found or verdict.value) else ():
        if (
            slot.wanted.name in names
            and slot.stored
            and (new := amended(slot, Speech(effect.text, language)))
        ):
            found = {slot.key: new}
    corrected = [slot for slot in slots if slot.key in found and slot.wanted.name in names]
    if not corrected and verdict.value is False:
        worded = [slot for slot in slots if slot.read_back and slot.kind in WORDED]
        about = [slot for slot in worded if names[slot.wanted.name] == verdict.about or not verdict.about]
        if len(about) == 1 and (
            new := corrected_words(about[0], effect.text, language=language, now=effect.now)
        ):
            corrected, found = about, found | {about[0].key: new}
    if corrected:
        new = found[corrected[0].key]
        verdict = answers.Parsed(False, new.confidence, new.reason, about=names[corrected[0].wanted.name])
    return TurnValues(verdict, found)
