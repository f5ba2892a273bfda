"""Deciding through OpenAI's Decisions endpoint. It writes no text, so built-in readers find the values."""

from functools import partial
from typing import Any

from calls.understanding import local, threads
from calls.understanding.llm import asking, conversation, deciding, forms
from calls.understanding.llm.deciding import NONE
from flows.engine.effects import Decide, Read, Understand
from flows.engine.inputs import Asked, Choice, Understood
from integrations import llm as api
from integrations.llm import Llm, Question, Verdict

WRONG_NUMBER = "wrong_number"
NO_REASON = "This model gives chances, not reasons."


async def decide(llm: Llm, effect: Decide) -> Understood:
    choices = {offer.name: deciding.condition(offer) for offer in effect.offers}
    for offer in effect.offers:
        for field in offer.collect:
            choices[offer.name] += f" Only once the caller has given {field.name}: {forms.describe(field)}."
    question = Question("Which path does the call take?", choices | {NONE: deciding.otherwise(effect)})
    messages = deciding.messages(deciding.setting(effect), effect)
    verdicts, found = await _ask(llm, effect, messages, {"path": question})

    if not (verdict := verdicts.get("path")):
        return await _judged(
            effect, verdicts, found | {"failure": "The model refused, or picked no path on offer."}
        )
    ids = {offer.name: offer.id for offer in effect.offers} | {NONE: ""}
    conditions = {offer.name: f"“{offer.condition}”" for offer in effect.offers}
    path = ids[verdict.choice] or None
    choice = Choice(
        path=path,
        confidence=verdict.chance,
        reason=_reason(conditions.get(verdict.choice, "no path fitting"), verdict),
        chances={ids[name]: chance for name, chance in verdict.chances.items()},
        fields=await threads.run(partial(local.collect, effect, path)),
    )
    return await _judged(effect, verdicts, found | {"choice": choice})


async def spot(llm: Llm, effect: Read) -> Understood:
    if not asking.allowed(effect):
        return Understood(id=effect.id, model=local.MODEL)
    messages = conversation.messages([conversation.IS_DATA], conversation.turn(effect))
    return await _judged(effect, *await _ask(llm, effect, messages, {}))


async def _ask(
    llm: Llm, effect: Understand, messages: list[dict[str, Any]], questions: dict[str, Question]
) -> tuple[dict[str, Verdict], dict[str, Any]]:
    if asking.allowed(effect):
        instructions = "Which request, if any, do the caller's latest words plainly make?"
        questions = questions | {"request": Question(instructions, _requests(effect))}
    verdicts, usage = await api.decide(llm, [item for each in messages for item in _items(each)], questions)
    tokens = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
    return verdicts, {"id": effect.id, "model": llm.model, **tokens}


def _items(message: dict[str, Any]) -> list[dict[str, Any]]:
    """A Chat Completions message in this endpoint's shape, which differs for tools."""
    if message["role"] == "tool":
        answer = {"call_id": message["tool_call_id"], "output": message["content"]}
        return [{"type": "function_call_output", **answer}]
    calls = message.get("tool_calls", ())
    return [{"type": "function_call", "call_id": c["id"], **c["function"]} for c in calls] or [message]


def _requests(effect: Understand) -> dict[str, str]:
    choices = {NONE: "They make none of these requests."}
    for request in asking.allowed(effect):
        if request == "language":
            for code in effect.languages:
                if code != effect.language:
                    choices[f"language:{code}"] = f"They ask to go on in {conversation.language_name(code)}."
        elif request == "not_now":
            choices[request] = "They can't talk now, or ask to be called later."
            choices[WRONG_NUMBER] = "They say that this is a wrong number."
        else:
            choices[request] = f"{asking.MEANINGS[request]}."
    return choices


async def _judged(effect: Understand, verdicts: dict[str, Verdict], found: dict[str, Any]) -> Understood:
    if not (verdict := verdicts.get("request")):
        return Understood(**found)
    if verdict.choice == NONE:
        return asking.Judged(**found)
    name, _, language = verdict.choice.partition(":")
    request: Any = "not_now" if name == WRONG_NUMBER else name
    asked = Asked(
        request=request,
        confidence=verdict.chance,
        reason=_reason(f"the request {name}", verdict),
        wrong_number=name == WRONG_NUMBER,
        callback_at=await threads.run(partial(local.callback_at, effect)) if name == "not_now" else None,
    )
    return asking.Judged(**found, asked=asked, language=language or None)


def _reason(what: str, verdict: Verdict) -> str:
    return f"The model gave {what} a chance of {verdict.chance:.0%}. {NO_REASON}"
