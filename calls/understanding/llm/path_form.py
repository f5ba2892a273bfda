"""The paths on offer as an LLM reads them, and its pick."""

import json

from calls.understanding.llm import conversation, forms
from flows.engine.effects import Offer, Understand
from flows.engine.inputs import Choice
from flows.spec.fields import Field

# No path can have this tool name.
NONE = "none"
EXAMPLES = 8

ROLE = "You decide where a conversation between an agent and a caller goes next. You never speak to them."
GUIDANCE = (
    "Pick the path that matches what the caller wants, going by their latest words in the light of the "
    "conversation. Pick one only when its condition is clearly met. When they are unclear, or only ask "
    f'about something, and no condition covers that, pick "{NONE}".'
)
DENIED = 'Words that deny a condition never meet it: "I don\'t have a lawyer" takes no path about having one.'


def keys(effect: Understand) -> dict[str, forms.Schema]:
    return {"path": {"type": "string", "enum": _names(effect)}} if effect.offers else {}


def choice(effect: Understand, filled: forms.Filled, wanted: dict[Field, str]) -> Choice:
    given, names = filled.keys.get("path", ...), _names(effect)
    name = NONE if given is None else forms.one_of(given, names)
    if name is None:
        what = "named no path" if given is ... else f"picked {json.dumps(given)[:80]}, which wasn't on offer"
        return Choice(failure=f"The model {what}.")
    offer = next((offer for offer in effect.offers if offer.name == name), None)
    values = {
        field.name: filled.field(field, wanted[field], effect.region)
        for field in (offer.collect if offer else ())
    }
    ids = [*(offer.id for offer in effect.offers), ""]
    return Choice(
        path=offer.id if offer else None,
        reason=filled.reason,
        chances=dict(zip(ids, filled.chances("path", names) or (), strict=False)),
        fields={name: value for name, value in values.items() if value is not None},
        **filled.sureness("path", names),
    )


def _names(effect: Understand) -> list[str]:
    return [*(offer.name for offer in effect.offers), NONE]


def setting(effect: Understand) -> list[str]:
    """All that a decision reads, apart from the paths and the conversation."""
    return [
        ROLE,
        effect.guidance or GUIDANCE,
        DENIED,
        f"The call is on the step {effect.step}." + (f" Its goal:\n{effect.goal}" if effect.goal else ""),
        f"Values that the call holds:\n{conversation.fenced('values', effect.values)}"
        if effect.values
        else "",
        conversation.IS_DATA,
    ]


def condition(offer: Offer) -> str:
    text = offer.condition
    if offer.urgent:
        text += " (Urgent: no likelier than another path, but it wins over any other that also fits.)"
    if offer.examples:
        examples = json.dumps(offer.examples[-EXAMPLES:], ensure_ascii=False)
        text += f" Callers who took it have said: {conversation.inert(examples)}"
    return text


def otherwise(effect: Understand) -> str:
    then = f"goes on to its default step, {effect.default}" if effect.default else "stays on this step"
    return f"No path fits. The call {then}."


def paths(effect: Understand, wanted: dict[Field, str]) -> str:
    lines = ["The paths:"]
    for offer in effect.offers:
        lines.append(f"- {offer.name}: {condition(offer)}")
        lines += [
            f'  It needs the field "{wanted[field]}": {forms.describe(field)}' for field in offer.collect
        ]
    return "\n".join([*lines, f"- {NONE}: {otherwise(effect)}"])


def field_keys(effect: Understand) -> dict[Field, str]:
    """Each field's key in the form. Paths share one, unless they give the same name different types."""
    keys: dict[Field, str] = {}
    schemas = {field.name: (field.type, forms.schema_of(field)) for field in effect.extract}
    for offer in effect.offers:
        for field in offer.collect:
            kind = (field.type, forms.schema_of(field))
            is_shared = schemas.setdefault(field.name, kind) == kind
            keys.setdefault(field, field.name if is_shared else f"{field.name} for {offer.name}")
    return keys
