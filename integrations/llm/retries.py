"""Getting a request accepted: without what this server refuses, and again if it was only busy."""

import asyncio
import re
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any

from integrations.llm.parameters import Llm, blames_streaming, refused, without
from integrations.llm.servers import STALE_TRIES, ModelFailed, Server, StaleConnection, client_for, explained

BUSY = (408, 409, 429, 500, 502, 503, 504, 529)
BUSY_PAUSES = (0.05, 0.2)
# Past this, the fallback is the quicker way to an answer.
LONGEST_RETRY_AFTER = 1.0
GUESSES, GUESS_SECONDS = 3, 600

ONE_SCHEMA = re.compile(r"invalid (json.?)?schema|schema.{0,40}(too |exceed|invalid)|\benum\b|grammar", re.I)
# Their chat templates write the opening tag, so the model doesn't.
MAY_START_THINKING = re.compile(r"deepseek-r1|qwq|thinking", re.I)
TOOLS_NEED_NO_EFFORT = re.compile(r"tools with reasoning.effort", re.I)
NO_TOOLS = "This model takes tools only when it doesn't reason, and it can't stop. Give these steps another."
# Gemini's word for a call that it didn't make itself, such as an action step's.
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


@dataclass
class Habits:
    """What this process has learned of one model on one server."""

    changes: frozenset[str] = frozenset()  # parameters to leave out, "no_effort" and "signatures"
    guesses: int = 0  # refusals in a row that gave no reason, and passed without logprobs
    guessed_at: float = 0
    replies_to_hold: int = 0  # as their reasoning may have only a closing tag


@dataclass
class _Tries:
    changes: set[str]
    once: set[str] = field(default_factory=set)  # changes for this request alone
    stale: int = 0
    busy: int = 0


_habits: dict[tuple[Server, str, str | None], Habits] = {}


def habits_of(llm: Llm) -> Habits:
    # By effort too: a server that refuses one may take another.
    first = Habits(replies_to_hold=int(bool(MAY_START_THINKING.search(llm.model))))
    return _habits.setdefault((llm.server, llm.model, llm.effort), first)


async def send(llm: Llm, request: dict[str, Any], stack: AsyncExitStack) -> Any:
    """Opens the response. The deadline is the caller's."""
    create = client_for(llm.server).chat.completions.with_streaming_response.create
    habits = habits_of(llm)
    tries = _Tries(set(habits.changes))
    is_known = habits.guesses >= GUESSES and time.monotonic() < habits.guessed_at + GUESS_SECONDS
    while True:
        sent = _changed(request, tries.changes | tries.once | ({"logprobs"} if is_known else set()))
        # As `extra_body`, the SDK doesn't walk the conversation for type annotations on every request.
        opening = create(model=llm.model, messages=[], stream=bool(sent.get("stream")), extra_body=sent)
        try:
            with explained(llm.server):
                response = await stack.enter_async_context(opening)
        except ModelFailed as failure:
            if not (_mend(llm, failure, sent, tries) or await _wait(failure, tries)):
                raise
        else:
            habits.changes |= tries.changes
            if "logprobs" in tries.once:
                habits.guesses, habits.guessed_at = habits.guesses + 1, time.monotonic()
            elif "logprobs" in sent:
                habits.guesses = 0
            return response


def _mend(llm: Llm, failure: ModelFailed, sent: dict[str, Any], tries: _Tries) -> bool:
    """Whether the request may pass with one more change."""
    said, made = str(failure), tries.changes | tries.once
    is_bad = failure.status in (400, 422)
    if failure.no_credit or ("response_format" in sent and blames_streaming(failure, sent)):
        return False
    if is_bad and ONE_SCHEMA.search(said) and "reasoning_effort" not in said:
        if "response_format" not in sent or "response_format" in made:
            return False
        llm.remarks.append(f"This step's JSON schema was refused, so the model answered without it. {said}")
        tries.once.add("response_format")
        return True
    name = refused(failure, sent)
    if is_bad and "tools" in sent:
        if "no_effort" in made and name == "reasoning_effort":
            raise ModelFailed(NO_TOOLS, status=failure.status)
        name = "no_effort" if TOOLS_NEED_NO_EFFORT.search(said) else name
    if is_bad and "thought_signature" in said:
        name = "signatures"
    if name and name not in made:
        tries.changes.add(name)
        return True
    # Some servers don't say, and logprobs are what they most often lack.
    if is_bad and not name and "logprobs" in sent:
        tries.once.add("logprobs")
        return True
    return False


async def _wait(failure: ModelFailed, tries: _Tries) -> bool:
    """Whether the same request is worth sending again, after the wait that it needs."""
    if isinstance(failure, StaleConnection):
        tries.stale += 1
        return tries.stale <= STALE_TRIES
    if failure.status not in BUSY or failure.no_credit or tries.busy == len(BUSY_PAUSES):
        return False
    pause = BUSY_PAUSES[tries.busy] if failure.retry_after is None else failure.retry_after
    if pause * (tries.busy + 1) > LONGEST_RETRY_AFTER:
        return False
    tries.busy += 1
    await asyncio.sleep(pause)
    return True


def _changed(request: dict[str, Any], changes: set[str]) -> dict[str, Any]:
    sent = without(request, changes)
    if "no_effort" in changes and "tools" in sent:
        sent["reasoning_effort"] = "none"
    if "signatures" in changes:
        sent["messages"] = [
            each | {"tool_calls": [{"extra_content": UNSIGNED} | call for call in each["tool_calls"]]}
            if "tool_calls" in each
            else each
            for each in sent["messages"]
        ]
    return sent
