"""A turn's values, path and requests, as one form in one Chat Completions request."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from calls.understanding.llm import answer_form, conversation, forms, path_form, request_form
from calls.understanding.llm.early_reading import EarlyReading
from flows.engine.effects import Understand
from flows.engine.inputs import Reading
from flows.spec.fields import Field
from integrations.llm import Llm

ROLE = (
    "You read a caller's latest words in a conversation with an agent, and report what they mean. You never "
    "speak to them. Where they correct themselves, the correction counts. Never guess: null is far better "
    "than a wrong value."
)
GUESSES = "Their words come from speech recognition, whose other guesses, best first, may settle a value:"
# What every turn waits for. Each other key matters only beside some value of these, so it is written later.
FIRST = ("answer", "others", "path", "request", "language")


@dataclass(frozen=True)
class ChatReader:
    llm: Llm
    streams: bool = False  # it may then give an `EarlyReading`
    reads_values = True

    async def read(self, effect: Understand) -> Reading:
        wanted, collect = answer_form.wanted(effect), path_form.field_keys(effect)
        keys = answer_form.keys(effect) | path_form.keys(effect) | request_form.keys(effect)
        if fields := {field: field.name for field in effect.extract} | collect:
            keys["fields"] = forms.shape({key: forms.schema_of(field) for field, key in fields.items()})
        order = (*_first(effect), "confidence", *keys, "reasoning")
        keys |= forms.WHY
        keys = {key: keys[key] for key in order if key in keys}

        system = [ROLE, conversation.IS_DATA]
        if effect.offers:
            system = [ROLE if effect.wants_values else "", *path_form.setting(effect)]
            system.append(path_form.paths(effect, collect))
        messages = conversation.of_turn([*system, _how_to_answer(effect, list(keys), bool(collect))], effect)
        name = "decision" if effect.offers else "reading"
        if self.streams:
            is_enough = partial(_is_enough, effect, list(keys), collect)
            filled = await forms.fill_in_early(self.llm, messages, name, keys, is_enough)
        else:
            filled = await forms.fill_in(self.llm, messages, name, keys)

        values = {field.name: filled.field(field, field.name, effect.region) for field in effect.extract}
        found: dict[str, Any] = {
            "extracted": {name: value for name, value in values.items() if value is not None},
            "others": answer_form.others(effect, filled),
            "choice": path_form.choice(effect, filled, collect) if effect.offers else None,
        }
        if wanted and "answer" not in filled.keys:
            found["failure"] = "The model's answer had no value in it."
        elif wanted:
            found["answer"] = answer_form.answer(effect, wanted, filled)
        reading = request_form.reading(effect, filled, **found)
        return EarlyReading(**vars(reading), rest=filled.rest) if filled.rest else reading


def _first(effect: Understand) -> tuple[str, ...]:
    return (*FIRST, "fields") if effect.extract else FIRST


def _is_enough(effect: Understand, keys: list[str], collect: dict[Field, str], filled: forms.Filled) -> bool:
    """Whether nothing that is still to come could change what the call does. It may come in any order."""
    given = filled.keys
    lacking = set(keys) - given.keys() - {"reasoning"}
    if lacking.intersection(_first(effect)):
        return False
    choice = path_form.choice(effect, filled, collect) if effect.offers else None
    if choice and choice.failure:
        return False
    if not lacking:
        return True
    if given.get("request") is not None:
        return False
    can_go_unrated = not given.get("others")
    if choice and choice.path:
        if "fields" in lacking and any(o.collect for o in effect.offers if o.id == choice.path):
            return False
        can_go_unrated &= choice.measured or choice.path in effect.taken_anyway
    if wanted := answer_form.wanted(effect):
        answer = answer_form.answer(effect, wanted, filled)
        if answer.value is None or (effect.reads and answer.value is not True):
            return False
        can_go_unrated &= answer.measured
    return can_go_unrated or "confidence" in given


def _how_to_answer(effect: Understand, keys: list[str], collects: bool) -> str:
    lines = [f"Answer with one JSON object on one line, with its keys in this order: {', '.join(keys)}."]
    lines += answer_form.explain(effect)
    if effect.offers:
        lines += [f'"path": the name of one path, or "{path_form.NONE}".']
    lines.append(request_form.explain(effect))
    if effect.extract:
        lines.append('"fields": each of these that the caller has given, and null for the others:')
        lines += [f"- {field.name}: {forms.describe(field)}" for field in effect.extract]
    if collects:
        lines.append(
            f'"fields": {"also " if effect.extract else ""}the fields that your path needs, as the caller '
            "gave them, and null for all others. Never guess one. Take a path only once the caller has given "
            "all of its fields."
        )
    if effect.alternatives and (effect.wants_values or collects):
        lines += [GUESSES, conversation.fenced("values", effect.alternatives)]
    lines += [forms.EXPLAIN_WHY, forms.today(effect.now)]
    return "\n".join(filter(None, lines))
