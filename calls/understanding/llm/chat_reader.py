"""A turn's values, path and requests, as one form in one Chat Completions request."""

from dataclasses import dataclass
from typing import Any

from calls.understanding.llm import answer_form, conversation, forms, path_form, request_form
from flows.engine.effects import Understand
from flows.engine.inputs import Reading
from integrations.llm import Llm

ROLE = (
    "You read a caller's latest words in a conversation with an agent, and report what they mean. You never "
    "speak to them. Where they correct themselves, the correction counts. Never guess: null is far better "
    "than a wrong value."
)
GUESSES = "Their words come from speech recognition, whose other guesses, best first, may settle a value:"


@dataclass(frozen=True)
class ChatReader:
    llm: Llm
    reads_values = True

    async def read(self, effect: Understand) -> Reading:
        wanted, collect = answer_form.wanted(effect), path_form.field_keys(effect)
        keys = answer_form.keys(effect) | path_form.keys(effect) | request_form.keys(effect)
        if fields := {field: field.name for field in effect.extract} | collect:
            keys["fields"] = forms.shape({key: forms.schema_of(field) for field, key in fields.items()})

        system = [ROLE, conversation.IS_DATA]
        if effect.offers:
            system = [ROLE if effect.wants_values else "", *path_form.setting(effect)]
            system.append(path_form.paths(effect, collect))
        messages = conversation.of_turn([*system, _how_to_answer(effect, bool(collect))], effect)
        name = "decision" if effect.offers else "reading"
        filled = await forms.fill_in(self.llm, messages, name, keys | forms.WHY)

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
        return request_form.reading(effect, filled, **found)


def _how_to_answer(effect: Understand, collects: bool) -> str:
    lines = ["Answer with one JSON object.", *answer_form.explain(effect)]
    if effect.offers:
        lines += [f'"path": the name of one path, or "{path_form.NONE}".', forms.EXPLAIN_WHY]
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
    lines += ["" if effect.offers else forms.EXPLAIN_WHY, forms.today(effect.now)]
    return "\n".join(filter(None, lines))
