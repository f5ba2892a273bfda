"""Trying a provider as a call would use it: a decision, and a reply with a tool on offer."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from calls.understanding.mind import Mind
from flows.engine.effects import Message, Offer, Reply, ToolOffer, Understand
from flows.engine.inputs import Replied
from flows.spec.base import Model
from integrations.llm.retries import Habits, habits_of

QUESTION = "Would you like to book a demo?"
WORDS = "Yes please, I would."
CONVERSATION = (Message(speaker="agent", text=QUESTION), Message(speaker="caller", text=WORDS))
OFFERS = (
    Offer(id="book", to="book", name="go_to_book", condition="The caller wants a demo."),
    Offer(id="bye", to="bye", name="go_to_bye", condition="The caller doesn't want a demo."),
)
TOOL = ToolOffer(
    name="opening_hours",
    description="Use it only when the caller asks when the office is open.",
    parameters={"type": "object", "properties": {}, "required": []},
)
EFFORTS = ("none", "minimal", "low")
THINKS_TOO_LONG = re.compile(r"didn't answer within|cut off at its token limit")


@dataclass
class Trial:
    reports: list[tuple[bool, str]] = field(default_factory=list)  # whether it went well, and what happened
    found: dict[str, Any] = field(default_factory=dict)  # to store on the provider


async def try_provider(mind: Mind, name: str) -> Trial:
    mind, model, trial = mind.alone(), Model(provider=name), Trial()
    decided = await _decide(mind, model)
    for effort in EFFORTS if THINKS_TOO_LONG.search(decided[1]) else ():
        quicker = Model(provider=name, effort=effort)
        if (again := await _decide(mind, quicker))[0]:
            decided = again
            if "reasoning_effort" not in _habits(mind, quicker).changes:
                model, trial.found["effort"] = quicker, effort
                decided = True, f"{again[1]} It was too slow before, so its effort has been set to {effort}."
            break
    trial.reports.append(decided)

    tools: tuple[ToolOffer, ...] = (TOOL,)
    replied = await _reply(mind, model, tools)
    if not replied.failure:
        trial.found["tool_fault"] = ""
    elif not (plain := await _reply(mind, model, ())).failure:
        trial.found["tool_fault"] = replied.failure
        trial.reports.append((False, f"It can't reply on a step that has tools. {replied.failure}"))
        replied, tools = plain, ()
    if (
        not replied.failure
        and _habits(mind, model).replies_to_hold
        and not mind.providers.added[name].starts_thinking
    ):
        trial.found["starts_thinking"] = True
        trial.reports.append(
            (True, "It thinks aloud with no opening tag, so replies are held until </think>.")
        )
        replied = await _reply(mind, model, tools)
    if replied.failure:
        trial.reports.append((False, f"Replying failed. {replied.failure}"))
    else:
        said = f"“{replied.text[:200]}”" if replied.text else "it called the tool that it was offered."
        trial.reports.append((True, f"It replied in {replied.ms} ms: {said}"))
    return trial


def _habits(mind: Mind, model: Model) -> Habits:
    return habits_of(mind.providers.candidates(model, "reply")[0].llm)


async def _decide(mind: Mind, model: Model) -> tuple[bool, str]:
    effect = Understand(
        step="offer",
        model=model,
        text=WORDS,
        question=QUESTION,
        conversation=CONVERSATION,
        language="en",
        languages=("en",),
        now=datetime.now(UTC),
        offers=OFFERS,
    )
    got = await mind.understand(effect)
    if got.failure or not got.choice:
        return False, f"Deciding failed. {got.failure}"
    if got.choice.path != "book":
        return False, f"It decided in {got.ms} ms, but didn't take “{WORDS}” for a yes. Try a larger model."
    kind = "measured from logprobs" if got.choice.measured else "self-rated, as the server gave no logprobs"
    return True, f"It decided rightly in {got.ms} ms. Its confidence is {kind}."


async def _reply(mind: Mind, model: Model, tools: tuple[ToolOffer, ...]) -> Replied:
    effect = Reply(
        id=2,
        step="book",
        purpose="reply",
        model=model,
        language="en",
        instructions="Ask which day suits them, in one sentence.",
        conversation=CONVERSATION,
        latest=WORDS,
        tools=tools,
    )
    return await mind.reply(effect, lambda piece: None)
