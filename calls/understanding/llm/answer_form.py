"""The answer to the open question, and those to other questions, as an LLM is asked for them."""

from typing import Any

from calls.understanding.llm import conversation, forms
from flows.engine.effects import OtherQuestion, Understand
from flows.engine.inputs import Answer
from flows.spec.fields import Field

CONFIRMED = Field(name="confirmed", type="yes_no")
COMES_IN_PARTS = ("date", "name", "email", "phone", "code", "text")
SPELLED = ("name", "email", "code", "text")
# Under this, by the model's own rating, it fills no question that wasn't asked.
DOUBT = 0.5

NOT_AN_ANSWER = (
    'A value that is only mentioned ("my rent is 900"), ruled out ("any time but 3"), asked about, part of a '
    'request ("call me tomorrow") or merely near a choice (San Antonio for San Diego) is not an answer.'
)
YES_MEANS_YES = (
    "A yes that the rest of their words contradict is not a yes. Asked whether they are a certain person, "
    '"Yes, this is his wife" and "This is Mike" are false, and "Sure, let me get him" is null.'
)
TEXT_FIRST = (
    'Words that answer this question are its answer and no request, even "ask the doctor to call me back". '
    'Words that are only a request ("get me a human") are no answer.'
)
CHOICES = 'A choice may be named by what sets it apart: "the earliest", "the morning one", "the second".'
LETTERS = (
    'Letters may be spelled ("B as in boy", "bravo", "double L"), and a spelling corrects the spoken word.'
)


def wanted(effect: Understand) -> Field | None:
    return CONFIRMED if effect.reads else effect.answer


def keys(effect: Understand) -> dict[str, forms.Schema]:
    found: dict[str, forms.Schema] = {}
    if field := wanted(effect):
        found = {"answer": forms.schema_of(field), "declined": forms.nullable("boolean")}
        if field.type_name in COMES_IN_PARTS:
            found["partial"] = forms.nullable("boolean")
        if effect.offered:
            found["more"] = forms.nullable("boolean")
    if effect.reads:
        found["about"] = forms.nullable("string", list(effect.reads))
    if effect.others:
        # A list, since most turns have none and a null for each question would be slow.
        steps = {"type": "string", "enum": [other.step for other in effect.others]}
        found["others"] = forms.nullable("array") | {
            "items": forms.shape({"id": steps, "value": {"type": "string"}})
        }
    return found


def explain(effect: Understand) -> list[str]:
    lines = _explain_read_back(effect) if effect.reads else _explain_answer(effect)
    if wanted(effect):
        lines.append('"declined": true when they plainly don\'t know, or would rather not say. Else null.')
    if effect.others:
        lines += _explain_others(effect)
    fields = [*filter(None, [effect.answer]), *effect.extract, *(other.field for other in effect.others)]
    if any(field.type_name != "yes_no" for field in fields):
        lines.append(NOT_AN_ANSWER)
    if any(field.is_choice for field in fields):
        lines.append(CHOICES)
    if any(field.type_name in SPELLED for field in fields):
        lines.append(LETTERS)
    return lines


def answer(effect: Understand, field: Field, filled: forms.Filled) -> Answer:
    given = filled.keys["answer"]
    value = forms.value_of(field, given, effect.region)
    flags = {key: value is None and filled.keys.get(key) is True for key in ("declined", "partial", "more")}
    if value is None and given is not None and not flags["partial"]:
        reason = f"The model's value doesn't fit the question, which wants {forms.describe(field)}."
        return Answer(confidence=forms.UNRATED, measured=False, reason=reason)
    options: list[Any] = [None, *field.answers] if field.answers else []
    return Answer(
        value=value,
        reason=filled.reason,
        declined=flags["declined"],
        partial=flags["partial"] and not flags["declined"] and field.type_name in COMES_IN_PARTS,
        more=flags["more"] and bool(effect.offered),
        about=None if value is True else forms.one_of(filled.keys.get("about"), list(effect.reads)),
        **filled.sureness("answer", options),
    )


def others(effect: Understand, filled: forms.Filled) -> dict[str, Answer]:
    given, by_step = filled.keys.get("others"), {other.step: other for other in effect.others}
    if isinstance(given, dict):
        given = [{"id": step, "value": value} for step, value in given.items()]
    found = {}
    for item in given if isinstance(given, list) and filled.rating >= DOUBT else ():
        step = forms.one_of(item.get("id"), list(by_step)) if isinstance(item, dict) else None
        if (
            step
            and (value := forms.value_of(by_step[step].field, item.get("value"), effect.region)) is not None
        ):
            found[step] = Answer(value=value, confidence=filled.rating, measured=False, reason=filled.reason)
    return found


def _explain_read_back(effect: Understand) -> list[str]:
    return [
        '"answer": the agent has read their answers back. true for a clear yes to all of it, false for a '
        'no or any correction, even after a "yes", and null when it is unclear.',
        '"about": which of these answers they are correcting, or null:',
        *(
            f"- {step}: {field.meaning or field.name}, asked as: {conversation.inert(question)}"
            for step, (field, question) in effect.reads.items()
        ),
    ]


def _explain_answer(effect: Understand) -> list[str]:
    if not (field := effect.answer):
        return []
    lines = [
        f'"answer": their answer to the agent\'s question, direct or plainly implied: '
        f"{forms.describe(field)}. null when they gave none, or it is unclear.",
        {"yes_no": YES_MEANS_YES, "text": TEXT_FIRST}.get(field.type_name, ""),
    ]
    if effect.so_far:
        lines.append(
            "They began this answer before. Read their latest words as its rest, unless they start again:\n"
            + conversation.fenced("values", effect.so_far)
        )
    if field.type_name in COMES_IN_PARTS:
        lines.append(
            '"partial": true, with a null answer, when they have given only its start, such as half of a '
            "phone number or a date of birth with no year. Else null."
        )
    if effect.offered:
        lines.append(
            '"more": true when they ask for other choices than these, which the agent said last and in this '
            f"order. Else null.\n{conversation.fenced('values', effect.offered)}"
        )
    return lines


def _explain_others(effect: Understand) -> list[str]:
    bare = "A bare value belongs to the question that was just asked. " if effect.answer else ""
    held = {other.step: other.value for other in effect.others if other.value is not None}
    return [
        '"others": usually null. List each of these questions that their latest words answer, or change the '
        f"answer to, with its value as text. {bare}List one only where the type, unit, choice or wording "
        'makes plain which it is: "for my friend Mark" is not the caller\'s name. In doubt, leave it out.',
        *map(_other, effect.others),
        f"Those already answered, to list only with a new value:\n{conversation.fenced('values', held)}"
        if held
        else "",
    ]


def _other(other: OtherQuestion) -> str:
    return f"- {other.step}: {forms.describe(other.field)}, asked as: {conversation.inert(other.question)}"
