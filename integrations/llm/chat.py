"""Chat Completions: an answer in a JSON schema, whole or as it comes, or a stream of words."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from integrations.llm.logprobs import Logprob, tokens_in
from integrations.llm.parameters import REFUSALS, Llm, blames_streaming, parameters
from integrations.llm.retries import send
from integrations.llm.schemas import within_limits
from integrations.llm.servers import (
    ModelFailed,
    Server,
    ServerDown,
    explained,
    on_own_loop,
    quoted,
    relayed,
    start,
)
from integrations.llm.wire import Usage, dig, events, parsed, whole

T = TypeVar("T")
Messages = Sequence[dict[str, Any]]

STREAM_SECONDS = 60
# After the last word, for the token counts and a clean end that lets the connection be used again.
TAIL_SECONDS = 0.25
CHARACTERS_A_TOKEN = 4
STREAMED = {"stream": True, "stream_options": {"include_usage": True}}


class NotStreamed(ModelFailed):
    """The server refused to stream an answer in a schema, and may still give one whole."""


@dataclass
class FunctionCall:
    name: str = ""
    arguments: str = ""
    extra: dict[str, Any] = field(default_factory=dict)  # the server's own, which it wants back with the call
    index: int = 0
    id: str = ""


@dataclass
class Completion:
    text: str = ""
    refusal: str = ""
    finish: str = ""
    tool: FunctionCall | None = None
    usage: Usage = field(default_factory=Usage)
    tokens: tuple[Logprob, ...] = ()

    def check(self) -> None:
        """Raises ModelFailed unless the model wrote all that it meant to."""
        if self.refusal or self.finish == "content_filter":
            raise self.failure(f"The model refused to answer. {self.refusal[:200]}".strip())
        if self.finish == "length":
            raise self.failure("The model's answer was cut off at its token limit. Raise max_tokens.")
        if not (self.text.strip() or self.tool):
            raise self.failure("The model's answer was blank.")

    def failure(self, why: str) -> ModelFailed:
        return ModelFailed(why, spent=(self.usage.input_tokens, self.usage.output_tokens))

    def take(self, answer: dict[str, Any], server: Server) -> str:
        """Adds a whole answer or a chunk of one, and returns its text."""
        if error := answer.get("error"):
            raise ServerDown(f"The model server reported an error. {quoted(error, server)}".strip())
        choice = dig(answer, "choices", 0, kind=dict)
        part = dig(choice, "delta", kind=dict) or dig(choice, "message", kind=dict)
        text = dig(part, "content", kind=str) or "".join(
            dig(each, "text", kind=str)
            for each in dig(part, "content", kind=list)
            if dig(each, "type", kind=str) in ("text", "output_text") and not dig(each, "thought", kind=bool)
        )
        self.text += text
        self.tokens += tokens_in(answer)
        self.refusal += dig(part, "refusal", kind=str)
        self.finish = dig(choice, "finish_reason", kind=str) or self.finish
        if answer.get("usage"):
            self.usage = Usage.of(answer)
        for call in dig(part, "tool_calls", kind=list):
            name, index = dig(call, "function", "name", kind=str), dig(call, "index", kind=int)
            call_id = dig(call, "id", kind=str)
            tool = self.tool = self.tool or FunctionCall(index=index, id=call_id)
            # One tool runs at a time: the model can ask for the next once it has this one's answer.
            if name and tool.name and tool.arguments.endswith("}") and call_id != tool.id:
                tool.index = -1  # Some servers number all calls alike.
            if index == tool.index:
                parsed_arguments = dig(call, "function", "arguments", kind=dict)
                tool.name, tool.extra = tool.name or name, tool.extra or dig(call, "extra_content", kind=dict)
                tool.arguments += dig(call, "function", "arguments", kind=str)
                tool.arguments += json.dumps(parsed_arguments) if parsed_arguments else ""
        return text


async def complete(llm: Llm, messages: Messages, *, name: str, schema: dict[str, Any]) -> Completion:
    """One answer in `schema`, with logprobs if the server has them. The deadline is the caller's."""
    request = _in_schema(llm, messages, name, schema)

    async def run() -> Completion:
        with explained(llm.server):
            async with AsyncExitStack() as stack:
                answer = await whole((await send(llm, request, stack)).iter_bytes())
        completion = Completion()
        completion.take(answer, llm.server)
        return completion

    return await on_own_loop(run())


async def complete_early(
    llm: Llm,
    messages: Messages,
    *,
    name: str,
    schema: dict[str, Any],
    is_enough: Callable[[Completion], bool],
    then: Callable[[Completion], T],
    seconds: float,
) -> tuple[Completion, Future[T] | None]:
    """The same, streamed, and returned as soon as it `is_enough`. The first deadline is the caller's.

    If more was to come, the future has `then` of all that did within `seconds` of the start, and never fails.
    """
    request = _in_schema(llm, messages, name, schema) | STREAMED
    completion, first = Completion(), Future[Completion]()
    first.set_running_or_notify_cancel()  # So that it can't be cancelled while the other loop sets it.
    is_early = False

    async def run() -> Any:
        latest, deadline = asyncio.get_running_loop().time() + seconds, asyncio.timeout(None)

        def look(text: str) -> None:
            nonlocal is_early
            if not (is_early or completion.finish or completion.refusal) and is_enough(completion):
                is_early = True
                first.set_result(replace(completion))
                deadline.reschedule(latest)

        try:
            async with deadline:
                await _stream(llm, request, completion, STREAM_SECONDS, STREAM_SECONDS, look)
        except Exception as error:
            if not is_early:
                return first.set_exception(error)
        if not is_early:
            return first.set_result(completion)
        if not completion.usage.input_tokens:  # The count comes last, and the tokens were still spent.
            asked = json.dumps(messages, ensure_ascii=False)
            completion.usage = Usage(*(len(text) // CHARACTERS_A_TOKEN for text in (asked, completion.text)))
        return then(completion)

    rest = start(run())
    try:
        return await asyncio.wrap_future(first), rest if is_early else None
    except BaseException as error:
        rest.cancel()
        if isinstance(error, ModelFailed) and _may_be_the_stream(error, request):
            raise NotStreamed(str(error), status=error.status) from None
        raise


def _may_be_the_stream(failure: ModelFailed, request: dict[str, Any]) -> bool:
    if failure.no_credit:
        return False
    return failure.status in (400, 422) or (failure.status in REFUSALS and blames_streaming(failure, request))


def _in_schema(llm: Llm, messages: Messages, name: str, schema: dict[str, Any]) -> dict[str, Any]:
    shape = {
        "type": "json_schema",
        "json_schema": {"name": name, "strict": True, "schema": within_limits(schema)},
    }
    return {**parameters(llm, logprobs=True), "messages": messages, "response_format": shape}


async def stream(
    llm: Llm,
    messages: Messages,
    tools: Sequence[dict[str, Any]],
    on_text: Callable[[str], None],
    *,
    first_seconds: float,
    stall_seconds: float,
) -> Completion:
    """Calls `on_text`, on the caller's own loop, with each stretch of text as it comes."""
    request = {**parameters(llm, tools=bool(tools)), "messages": messages, **STREAMED}
    if tools:
        request |= {"tools": tools, "tool_choice": "auto", "parallel_tool_calls": False}
    completion = Completion()
    streaming = partial(_stream, llm, request, completion, first_seconds, stall_seconds)
    async with aclosing(relayed(streaming)) as texts:
        async for text in texts:
            on_text(text)
    return completion


async def _stream(
    llm: Llm,
    request: dict[str, Any],
    completion: Completion,
    first: float,
    stall: float,
    pass_on: Callable[[str], None],
) -> None:
    now, begun, finished = asyncio.get_running_loop().time, False, False
    latest = now() + first + STREAM_SECONDS
    try:
        async with asyncio.timeout(first) as deadline, AsyncExitStack() as stack:
            with explained(llm.server):
                async for chunk in _chunks(await send(llm, request, stack)):
                    if text := completion.take(chunk or {}, llm.server):
                        pass_on(text)
                    if not finished and (chunk is None or completion.finish):
                        finished = True
                        deadline.reschedule(now() + TAIL_SECONDS)
                    # Keep-alives and blanks aren't progress: the caller hears nothing of them.
                    elif not finished and (text.strip() or _calls_a_tool(chunk)):
                        begun = True
                        deadline.reschedule(min(now() + stall, latest))
    except TimeoutError:
        if not finished:
            late = (
                "stalled halfway through its reply" if begun else f"didn't begin its reply within {first:g} s"
            )
            raise ServerDown(f"The model {late}.") from None
    except ModelFailed:
        if not finished:
            raise
    if not finished:
        raise ServerDown("The model server's answer broke off.")


def _calls_a_tool(chunk: Any) -> bool:
    return bool(dig(chunk, "choices", 0, "delta", "tool_calls", kind=list))


async def _chunks(response: Any) -> AsyncIterator[dict[str, Any] | None]:
    """Each chunk of the answer, and None where the server says that it is whole."""
    if response.headers.get("Content-Type", "").startswith(("application/json", "text/html")):
        yield await whole(response.iter_bytes())
        yield None
        return
    async for data in events(response.iter_bytes()):
        yield None if data == b"[DONE]" else parsed(data)
