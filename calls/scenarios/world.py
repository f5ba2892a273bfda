"""The outside world during one turn: what the scenario assumes, and else the models, or nothing."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from calls.scenarios.format import Assume, AssumedChoice
from calls.understanding.mind import Mind
from flows.engine.effects import CallTool, Reply, Understand
from flows.engine.inputs import Answer, Asked, Choice, Reading, Replied, ToolAnswered, TransferEnded

ASSUMED = "assumed"
FAILURE = "The scenario assumes a failure."
_REFUSAL = re.compile(r"failure +([1-5][0-9][0-9])(?![0-9])(.*)", re.DOTALL)


class World:
    def __init__(self, assume: Assume, mind: Mind | None) -> None:
        self.assume = assume
        self.mind = mind
        self._choices = list(assume.choices)
        self._tools = list(assume.tools)

    async def understand(self, effect: Understand) -> Reading:
        assume, is_beside = self.assume, self._has_more_than_a_question(effect)
        given = self._assumed(effect)
        if effect.path_can_wait and self._choices and any(offer.urgent for offer in effect.offers):
            given |= _as_choice(self._choices.pop(0), effect)  # It comes before a request, so it can't wait.
        elif effect.path_can_wait and (self._choices or given or not self.mind):
            effect = effect.without_path()  # An assumed choice is kept for a decision that the call makes.
        if effect.requests and (assume.gives("request") or assume.language):
            asked = assume.request and Asked(
                request=assume.request,
                wrong_number=assume.wrong_number,
                callback_at=assume.callback_at,
                doubtful=assume.doubtful,
                goes_on=assume.goes_on,
            )
            given |= {"asked": asked, "language": assume.language}
            if is_beside:
                given |= {"asked": None, "question": effect.text}
        if effect.others and assume.extract is not None:
            given["others"] = {
                other.step: Answer(value=assume.extract[other.field.name], confidence=assume.confidence)
                for other in effect.others
                if other.field.name in assume.extract
            }
        if self.mind and not given:
            return await self.mind.understand(effect)
        base = Reading(id=effect.id, model=ASSUMED, choice=Choice() if effect.offers else None)
        if self.mind and not given.keys() & {"choice", "answer", "extracted"}:
            base = await self.mind.understand(effect)
        return replace(base, **given)

    async def reply(self, effect: Reply) -> Replied:
        if self.mind:
            return await self.mind.reply(effect, lambda piece: None)
        return Replied(id=effect.id, text="[answer]" if effect.purpose == "answer" else f"[{effect.step}]")

    async def call_tool(self, effect: CallTool) -> ToolAnswered:
        if effect.is_message and not self._tools:
            return ToolAnswered(id=effect.id)
        answer = self._tools.pop(0) if self._tools else "failure"
        if answer == "failure":
            return ToolAnswered(id=effect.id, failure=FAILURE)
        if isinstance(answer, str) and (found := _REFUSAL.fullmatch(answer)):
            error = {}
            with suppress(ValueError, RecursionError):
                error = json.loads(found[2])
            return ToolAnswered(id=effect.id, failure=FAILURE, status=int(found[1]), answer=error)
        return ToolAnswered(id=effect.id, answer=answer, status=200)

    def transfer(self) -> TransferEnded:
        return TransferEnded(failure=FAILURE if self.assume.transfer else "")

    def _has_more_than_a_question(self, effect: Understand) -> bool:
        assume = self.assume
        is_answered = (effect.answer or effect.reads) and (assume.answer is not None or assume.about)
        is_picked = any(isinstance(choice, AssumedChoice) for choice in self._choices)
        return assume.request == "question" and bool(is_answered or is_picked)

    def _assumed(self, effect: Understand) -> dict[str, Any]:
        assume = self.assume
        if effect.needs_path:
            return _as_choice(self._choices.pop(0), effect) if self._choices else {}
        if (effect.answer or effect.reads) and (assume.gives("answer") or assume.about or assume.partial):
            answer = Answer(value=assume.answer, about=assume.about, partial=assume.partial)
            return {"answer": replace(answer, confidence=assume.confidence)}
        if effect.answer and effect.answer.name in (assume.extract or {}):
            value = (assume.extract or {})[effect.answer.name]
            return {"answer": Answer(value=value, confidence=assume.confidence)}
        return {"extracted": assume.extract} if effect.extract and assume.extract is not None else {}


def as_assumed(answered: ToolAnswered) -> Any:
    """A tool's real answer, as a scenario would assume it."""
    if not answered.failure:
        return answered.answer
    error = json.dumps(answered.answer, ensure_ascii=False) if answered.answer else ""
    return f"failure {answered.status or ''} {error}".strip()


def _as_choice(assumed: AssumedChoice | str, effect: Understand) -> dict[str, Any]:
    if not isinstance(assumed, AssumedChoice):
        return {"choice": Choice(), "failure": FAILURE if assumed == "failure" else ""}
    leading = [offer for offer in effect.offers if offer.to == assumed.to]
    # Of several paths to one step, the one that collects just what is assumed.
    leading.sort(key=lambda offer: {field.name for field in offer.collect} != set(assumed.fields))
    path = assumed.path or (leading[0].id if leading else assumed.to and f"to {assumed.to}")
    return {"choice": Choice(path=path, confidence=assumed.confidence, fields=dict(assumed.fields))}
