"""A caller whom staff describe, and an LLM plays."""

import asyncio
import json
import re
import time
import uuid
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from calls.review.callers.conversation import CONNECT, FICTIONAL, Conversation, PlayedRun, PlayedTurn, Stage
from calls.scenarios.format import Assume
from calls.scenarios.world import World
from calls.understanding.llm import forms
from calls.understanding.providers import Providers
from flows.engine.effects import CallTool
from flows.engine.inputs import ToolAnswered
from flows.spec import Flow
from flows.spec.base import Model
from flows.spec.limits import UNSTORABLE
from integrations.llm import Llm, ModelFailed, connect
from integrations.tools.request import call_tool

MOST_CALLERS, USUAL_CALLERS = 50, 10
MOST_CHARACTERS = 2000  # of a description
MOST_TURNS = 30
MOST_STAYS = 4  # turns in a row that move nothing and bring no new words
MOST_SECONDS, ANSWER_SECONDS, TRIES = 600, 45, 2
LONGEST_TURN = 600
SILENCE = 10
NO_LLM = "No LLM is set up to play a caller. Add one under Providers, or try every path instead."
BAD_ENDINGS = {
    "unclear": "The agent couldn't get what it needed, and ended the call.",
    "error": "A step failed, and ended the call.",
}
# So that ten callers aren't one caller ten times.
MANNERS = (
    "Speak plainly.",
    "Answer in as few words as you can.",
    "Be chatty, and give several details at once, before you are asked for them.",
    "Get one detail wrong at first, and correct it a little later.",
    "Ask a question of your own along the way.",
    "Be hesitant, and answer in a roundabout way.",
    "Be in a hurry, and a little impatient.",
    "Speak casually, with fillers and unfinished sentences.",
)
BRIEF = """You are testing an automated agent by playing a person who is {medium}. You are never the agent.

Who you are: {caller}
What you want: {goal}
Your manner, where it fits who you are: {manner}
{today}

Stay in character. Make up any detail that you are asked for and weren't given, and keep to it. Use the \
language that your description implies, or else the agent's. Answer with one JSON object:
- "does": "speaks"{others}, or "hangs_up" once you have what you want or would give up;
- "words": what you say in this one turn, or the keys that you press, or null."""
VERDICT = (
    '(The conversation is over. Step out of character, and answer with one JSON object: "reason", a sentence '
    'on whether you got what you wanted, and "goal_met", true or false.)'
)
VERDICT_KEYS = {"reason": {"type": "string"}, "goal_met": {"type": "boolean"}}


@dataclass(frozen=True)
class Persona:
    caller: str
    goal: str
    channel: str = "voice"
    data: dict[str, Any] = field(default_factory=dict)


def llm_for(flow: Flow, providers: Providers) -> Llm | None:
    """The agent's own, or else any that the workspace or the install has."""
    choices = (
        flow.models.reply,
        flow.models.decision,
        Model(),
        *(Model(provider=n) for n in providers.added),
    )
    found = next((llm for choice in choices if (llm := providers.llm_for(choice, "reply"))), None)
    found = found or providers.llm_for(Model(provider="openai"), "reply")
    return found and replace(found, temperature=None, max_tokens=max(found.max_tokens or 0, 1000))


class ReadingWorld(World):
    """Only a tool that is marked read-only is called. Any other, and every message, is taken to work."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(Assume(), stage.mind)
        self.stage = stage

    async def call_tool(self, effect: CallTool) -> ToolAnswered:
        if effect.is_message:
            return ToolAnswered(id=effect.id)
        if not self.stage.flow.at(effect.step).tools_by_name[effect.name].read_only:
            return ToolAnswered(id=effect.id, answer={"result": "ok"}, status=200)
        key = f"test-caller-{uuid.uuid4()}"
        answered = await call_tool(effect, workspace_id=self.stage.mind.workspace_id, idempotency_key=key)
        return replace(answered, ms=answered.ms or 1)


async def play(stage: Stage, persona: Persona, number: int) -> PlayedRun:
    """`number` counts from 1, and picks the manner."""
    if not (llm := llm_for(stage.flow, stage.mind.providers)):
        return PlayedRun("not_played", NO_LLM)
    caller = DescribedCaller(stage, llm, persona, number)
    try:
        async with asyncio.timeout(MOST_SECONDS):
            return await caller.talk()
    except TimeoutError:
        return await caller.conversation.ended("not_played", f"It took over {MOST_SECONDS // 60} minutes.")
    except ModelFailed as failure:
        return await caller.conversation.ended("not_played", f"The caller's LLM failed. {failure}")


class DescribedCaller:
    def __init__(self, stage: Stage, llm: Llm, persona: Persona, number: int) -> None:
        self.stage, self.llm, is_voice = stage, llm, persona.channel == "voice"
        now = datetime.fromtimestamp(int(time.time()), UTC)
        setting = {
            "name": f"{' '.join(persona.goal.split())[:150]} (caller {number})",
            "channel": persona.channel,
            **({"phone": "inbound", "call": FICTIONAL} if is_voice else {}),
            "now": now.isoformat(),
            "data": persona.data,
        }
        self.conversation = Conversation(stage, setting, has_real_tools=True)
        self.acts = ["speaks", *(("presses_keys", "stays_silent") if is_voice else ()), "hangs_up"]
        brief = BRIEF.format(
            medium="on the phone to it" if is_voice else "typing to it in a chat",
            caller=persona.caller,
            goal=persona.goal,
            manner=MANNERS[(number - 1) % len(MANNERS)],
            today=forms.today(now.astimezone(ZoneInfo(self.conversation.state.zone))),
            others=', "presses_keys", "stays_silent"' * is_voice,
        )
        self.messages = [{"role": "system", "content": brief}]

    async def talk(self) -> PlayedRun:
        conversation, act, stuck = self.conversation, dict[str, Any](CONNECT), ""
        await connect(self.llm.server)
        while True:
            turn = await conversation.take(act, ReadingWorld(self.stage))
            if turn.fault:
                return await conversation.ended("not_played", f"The agent's model failed. {turn.fault}")
            heard = " ".join(turn.after.said) or "(The agent says nothing.)"
            if conversation.state.outcome or (stuck := self._why_stuck()):
                break
            self.messages.append({"role": "user", "content": heard})
            act = await self._next_act()
        goal_met, reason = await self._verdict(heard if turn.after.said else "")
        stuck = stuck or BAD_ENDINGS.get(conversation.state.outcome or "", "")
        if "hang_up" in act and goal_met is False:
            stuck = "The caller gave up."
        why = f"{stuck} {reason}".strip()
        run = await conversation.ended("stuck" if stuck else "finished", why, stuck and self._stuck_at(turn))
        return replace(run, goal_met=goal_met)

    def _why_stuck(self) -> str:
        turns = self.conversation.turns
        if len(turns) > MOST_TURNS:
            return f"The call hadn't ended after {MOST_TURNS} turns."
        last, earlier = turns[-MOST_STAYS:], {turn.after.said for turn in turns[:-MOST_STAYS]}
        is_repeating = len({turn.after.said for turn in last} - earlier) <= 1
        if earlier and is_repeating and not any(turn.moves for turn in last):
            return f"{MOST_STAYS} turns in a row led nowhere, and the agent repeated itself."
        return ""

    def _stuck_at(self, last: PlayedTurn) -> str:
        """A part's failure ends the call from the step that holds it."""
        state = self.conversation.state
        left = (
            move.step for move in last.moves if move.to == state.step and move.step.startswith(f"{move.to}.")
        )
        return next(left, state.step)

    async def _next_act(self) -> dict[str, Any]:
        keys = {"does": {"type": "string", "enum": self.acts}, "words": forms.nullable("string")}
        for tries_left in reversed(range(TRIES)):
            try:
                given = await self._ask(self.messages, "caller_turn", keys)
                act = self._as_act(given)
            except ModelFailed:
                if not tries_left:
                    raise
            else:
                break
        words = act.get("say") or act.get("keys")
        answer = {"does": given["does"], "words": words}
        self.messages.append({"role": "assistant", "content": json.dumps(answer, ensure_ascii=False)})
        return act

    def _as_act(self, given: dict[str, Any]) -> dict[str, Any]:
        does, words = given.get("does"), given.get("words")
        words = " ".join(UNSTORABLE.sub("", words).split())[:LONGEST_TURN] if isinstance(words, str) else ""
        if does == "hangs_up":
            return {"hang_up": True}
        if does in self.acts and does == "stays_silent":
            return {"silence": SILENCE}
        if does in self.acts and does == "presses_keys" and (keys := re.sub(r"[^0-9#*]", "", words)):
            return {"keys": keys}
        if does == "speaks" and words:
            return {"say": words}
        raise ModelFailed("Its answer wasn't a caller's turn.")

    async def _verdict(self, last_words: str) -> tuple[bool | None, str]:
        """The conversation stands without one."""
        asked = {"role": "user", "content": f"{last_words}\n\n{VERDICT}".strip()}
        try:
            given = await self._ask([*self.messages, asked], "caller_verdict", VERDICT_KEYS)
        except ModelFailed:
            return None, ""
        if not isinstance(goal_met := given.get("goal_met"), bool):
            return None, ""
        reason = given.get("reason")
        return goal_met, " ".join(UNSTORABLE.sub("", reason).split())[:300] if isinstance(reason, str) else ""

    async def _ask(self, messages: list[dict[str, str]], name: str, keys: dict[str, Any]) -> dict[str, Any]:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return (await forms.fill_in(self.llm, messages, name, keys)).keys
        except TimeoutError:
            raise ModelFailed(f"It didn't answer within {ANSWER_SECONDS} s.") from None
