"""A typed answer, a read-back's yes or no, or fields, with the turn's requests, in one request."""

from typing import Any

from calls.understanding.llm import asking, conversation, forms
from flows.engine.effects import Read
from flows.engine.inputs import Answer, Understood
from flows.spec.fields import Field
from integrations.llm import Llm

ROLE = (
    "You read a caller's latest words in a conversation with an agent, and report what they mean. You never "
    "speak to them. Where they correct themselves, the correction counts. Never guess: null is far better "
    "than a wrong value."
)
CONFIRMED = Field(name="confirmed", type="yes_no")


async def read(llm: Llm, effect: Read) -> Understood:
    wanted = CONFIRMED if effect.reads else effect.answer
    keys: dict[str, forms.Schema] = {}
    if wanted:
        keys = {"answer": forms.schema_of(wanted), "declined": forms.nullable("boolean")}
    if effect.reads:
        keys["about"] = forms.nullable("string", list(effect.reads))
    keys |= asking.keys(effect)
    if effect.extract:
        keys["fields"] = forms.shape({field.name: forms.schema_of(field) for field in effect.extract})
    system = [ROLE, conversation.IS_DATA, _how_to_answer(effect)]
    messages = conversation.messages(system, conversation.turn(effect))
    filled = await forms.fill_in(llm, messages, "reading", keys | forms.WHY)

    values = {field.name: filled.field(field, field.name) for field in effect.extract}
    found: dict[str, Any] = {
        "extracted": {name: value for name, value in values.items() if value is not None}
    }
    if wanted and "answer" not in filled.keys:
        found["failure"] = "The model's answer had no value in it."
    elif wanted:
        found["answer"] = _answer(effect, wanted, filled)
    return asking.understood(effect, filled, **found)


def _answer(effect: Read, wanted: Field, filled: forms.Filled) -> Answer:
    given = filled.keys["answer"]
    value = forms.value_of(wanted, given)
    if value is None and given is not None:
        reason = f"The model's value doesn't fit the question, which wants {forms.describe(wanted)}."
        return Answer(confidence=forms.UNRATED, measured=False, reason=reason)
    options: list[Any] = []
    if wanted.is_choice or wanted.type == "yes_no":
        options = [None, *(wanted.options if wanted.is_choice else (True, False))]
    return Answer(
        value=value,
        reason=filled.reason,
        declined=value is None and filled.keys.get("declined") is True,
        about=None if value is True else forms.one_of(filled.keys.get("about"), list(effect.reads)),
        **filled.sureness("answer", options),
    )


def _how_to_answer(effect: Read) -> str:
    lines = ["Answer with one JSON object."]
    if effect.reads:
        lines.append(
            '"answer": the agent has read their answers back. true for a clear yes to all of it, false for a '
            'no or any correction, even after a "yes", and null when it is unclear.'
        )
        lines.append('"about": which of these answers they are correcting, or null:')
        for step, (field, question) in effect.reads.items():
            lines.append(f"- {step}: {field.meaning or field.name}, asked as: {conversation.inert(question)}")
    elif effect.answer:
        lines.append(
            f'"answer": their answer to the agent\'s question, direct or plainly implied: '
            f"{forms.describe(effect.answer)}. null when they gave none, or it is unclear."
        )
    if effect.reads or effect.answer:
        lines.append('"declined": true when they plainly don\'t know, or would rather not say. Else null.')
    lines.append(asking.explain(effect))
    if effect.extract:
        lines.append('"fields": each of these that the caller has given, and null for the others:')
        lines += [f"- {field.name}: {forms.describe(field)}" for field in effect.extract]
    return "\n".join(filter(None, [*lines, forms.EXPLAIN_WHY, forms.today(effect.now)]))
