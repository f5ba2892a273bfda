"""Reading a server's JSON and events, with no trust in their shape or size."""

import json
import math
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, TypeVar

from integrations.llm.servers import ModelFailed

T = TypeVar("T")

# Logprobs make an answer some fifty times the size of its text.
MAX_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def of(cls, answer: Any) -> "Usage":
        def count(*names: str) -> int:
            found = (dig(answer, "usage", name, kind=int) for name in names)
            return next((number for number in found if 0 < number < 10**8), 0)

        return cls(count("prompt_tokens", "input_tokens"), count("completion_tokens", "output_tokens"))


def dig(value: Any, *keys: str | int, kind: type[T]) -> T:
    """The value under these keys, or an empty one when it is absent or of another kind."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return kind()
    return value if type(value) is kind else kind()


def number(value: Any) -> float | None:
    is_number = type(value) in (int, float) and abs(value) < 1e300 and not math.isnan(value)
    return float(value) if is_number else None


def parsed(data: bytes) -> dict[str, Any]:
    try:
        # A token can end halfway through a character, and some servers send it so.
        found = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise ModelFailed("The model server's answer isn't in OpenAI's format. Check its address.")
    return found


async def limited(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in chunks:
        if (size := size + len(chunk)) > MAX_BYTES:
            raise ModelFailed("The model server's answer is too large.")
        yield chunk


async def whole(chunks: AsyncIterator[bytes]) -> dict[str, Any]:
    return parsed(b"".join([chunk async for chunk in limited(chunks)]))


async def events(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each server-sent event. The SDK's own reader hides whether `[DONE]` ever came."""
    rest = b""
    async for chunk in limited(chunks):
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()):
                yield data
    if rest.partition(b":")[2].strip() == b"[DONE]":
        yield b"[DONE]"
