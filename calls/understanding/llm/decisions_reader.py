"""Deciding through OpenAI's Decisions endpoint. It writes no text, so built-in readers find the values."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from calls.understanding import local, threads
from calls.understanding.llm import conversation, forms, path_form, request_form
from calls.understanding.llm.path_form import NONE
from flows.engine.effects import Understand
from flows.engine.inputs import Asked, Choice, Reading
from integrations.llm import Llm, Picked, Question, decide

WRONG_NUMBER = "wrong_number"
NO_REASON = "This model gives chances, not reasons."


@dataclass(frozen=True)
class DecisionsReader:
    llm: Llm
    reads_values = False

    async def read(self, effect: Understand) -> Reading:
        questions = {}
        if effect.offers:
            questions["path"] = Question("Which path does the call take?", _paths(effect))
        if request_form.allowed(effect):
            instructions = "Which request, if any, do the caller's latest words plainly make?"
            questions["request"] = Question(instructions, _requests(effect))
        if not questions:
            return Reading(id=effect.id, model=local.MODEL)

        system = path_form.setting(effect) if effect.offers else [conversation.IS_DATA]
        items = [item for message in conversation.of_turn(system, effect) for item in _items(message)]
        verdicts, usage = await decide(self.llm, items, questions)
        reading = Reading(
            id=effect.id,
            model=self.llm.model,
            choice=await _choice(effect, verdicts.get("path")) if effect.offers else None,
            judged="request" in verdicts,
            **asdict(usage),
        )
        return await _with_request(effect, reading, verdicts.get("request"))


def _paths(effect: Understand) -> dict[str, str]:
    choices = {offer.name: path_form.condition(offer) for offer in effect.offers}
    for offer in effect.offers:
        for field in offer.collect:
            choices[offer.name] += f" Only once the caller has given {field.name}: {forms.describe(field)}."
    return choices | {NONE: path_form.otherwise(effect)}


async def _choice(effect: Understand, verdict: Picked | None) -> Choice:
    if not verdict:
        return Choice(failure="The model refused, or picked no path on offer.")
    ids = {offer.name: offer.id for offer in effect.offers} | {NONE: ""}
    conditions = {offer.name: f"“{offer.condition}”" for offer in effect.offers}
    path = ids[verdict.choice] or None
    return Choice(
        path=path,
        confidence=verdict.chance,
        reason=_reason(conditions.get(verdict.choice, "no path fitting"), verdict),
        chances={ids[name]: chance for name, chance in verdict.chances.items()},
        fields=await threads.run(partial(local.collect, effect, path)),
    )


def _items(message: dict[str, Any]) -> list[dict[str, Any]]:
    """A Chat Completions message in this endpoint's shape, which differs for tools."""
    if message["role"] == "tool":
        answer = {"call_id": message["tool_call_id"], "output": message["content"]}
        return [{"type": "function_call_output", **answer}]
    calls = message.get("tool_calls", ())
    return [{"type": "function_call", "call_id": c["id"], **c["function"]} for c in calls] or [message]


def _requests(effect: Understand) -> dict[str, str]:
    choices = {NONE: "They make none of these requests."}
    for request in request_form.allowed(effect):
        if request == "language":
            for code in effect.languages:
                if code != effect.language:
                    choices[f"language:{code}"] = f"They ask to go on in {conversation.language_name(code)}."
        elif request == "not_now":
            choices[request] = (
                "They can't talk now or ask to be called later, and don't carry on the business."
            )
            choices[WRONG_NUMBER] = "They say that this is a wrong number."
        else:
            choices[request] = f"{request_form.MEANINGS[request]}."
    return choices


async def _with_request(effect: Understand, reading: Reading, verdict: Picked | None) -> Reading:
    if not verdict or verdict.choice == NONE:
        return reading
    name, _, language = verdict.choice.partition(":")
    request: Any = "not_now" if name == WRONG_NUMBER else name
    asked = Asked(
        request=request,
        confidence=verdict.chance,
        reason=_reason(f"the request {name}", verdict),
        wrong_number=name == WRONG_NUMBER,
        callback_at=await threads.run(partial(local.callback_at, effect)) if name == "not_now" else None,
    )
    return replace(reading, asked=asked, language=language or None)


def _reason(what: str, verdict: Picked) -> str:
    return f"The model gave {what} a chance of {verdict.chance:.0%}. {NO_REASON}"
