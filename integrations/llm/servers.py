"""A model server, its one client, and the loop on which all such requests run.

The SDK takes a second to import, and its connections belong to one event loop. With a loop of their own,
every call and command shares them, and the audio loop never waits for either.
"""

import asyncio
import atexit
import os
import re
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import httpx2
from uvicorn.loops.auto import auto_loop_factory

from flows.base.loops import own_loop
from integrations.http import guard
from integrations.http.client import async_client

if TYPE_CHECKING:
    from openai import APIConnectionError, AsyncOpenAI

T = TypeVar("T")

OPENAI_URL = "https://api.openai.com/v1"
# Longer than a turn, so that the next one doesn't wait for a handshake.
KEEP_ALIVE_SECONDS = 50
STALE_TRIES = 3
OUTAGES = (401, 404, 408, 429)
# Most servers send it as a 429, like a rate limit, but no wait mends it.
NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|balance|credit)|credit.balance|(spend|usage|billing_hard)_limit", re.IGNORECASE
)
# The SDK adds the install's organisation and custom headers, which a server that staff added must not see.
PLAIN_HEADERS = {
    "host", "accept", "accept-encoding", "content-type", "content-length", "user-agent",
    "x-stainless-raw-response",  # The SDK reads this one back, to know how to return the answer.
}  # fmt: skip


class ModelFailed(Exception):
    """The model gave nothing usable. The message is fit for staff, and holds no key."""

    def __init__(self, message: str, *, status: int | None = None, spent: tuple[int, int] = (0, 0)) -> None:
        super().__init__(message)
        self.status = status
        self.spent = spent  # the tokens read and written for an answer that was of no use
        self.no_credit = False
        self.retry_after: float | None = None

    @property
    def is_outage(self) -> bool:
        """Whether the next request, whatever it holds, would likely fail too."""
        status = self.status or 0
        return isinstance(self, ServerDown) or self.no_credit or status in OUTAGES or status >= 500


class ServerDown(ModelFailed):
    """It can't be reached, hangs, or stopped in mid-answer."""


class StaleConnection(ServerDown):
    """The server closed an idle connection just as it was used again, as llama.cpp does after a stream."""


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(default="", repr=False)
    # An address from the environment is the operator's own. One typed into the admin passes the guard.
    guarded: bool = True


def start(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, own_loop("llm", auto_loop_factory()))


async def on_own_loop(work: Coroutine[Any, Any, T]) -> T:
    """Cancelling this cancels `work`, which closes its connection."""
    return await asyncio.wrap_future(start(work))


async def relayed(
    work: Callable[[Callable[[T], None]], Coroutine[Any, Any, None]], seconds: float | None = None
) -> AsyncGenerator[T, None]:
    """All that `work` passes on from that loop, each within `seconds`. Closing this cancels `work`."""
    loop, passed = asyncio.get_running_loop(), asyncio.Queue[T | None]()

    def pass_on(item: T | None) -> None:
        with suppress(RuntimeError):  # The caller's loop has closed, and this is being cancelled.
            loop.call_soon_threadsafe(passed.put_nowait, item)

    working = start(work(pass_on))
    working.add_done_callback(lambda _: pass_on(None))
    try:
        while True:
            async with asyncio.timeout(seconds):
                item = await passed.get()
            if item is None:
                break
            yield item
        working.result()
    finally:
        working.cancel()


async def connect(server: Server) -> None:
    """Gets the client ready, so that importing the SDK isn't counted against a request's deadline."""

    async def build() -> None:
        with explained(server):
            client_for(server)

    await on_own_loop(build())


@lru_cache(maxsize=256)
def client_for(server: Server) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    async def only_plain_headers(request: httpx2.Request) -> None:
        for name in set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        if server.key:
            request.headers["Authorization"] = f"Bearer {server.key}"

    door = async_client() if server.guarded else _operators_door()
    door.event_hooks["request"] += [_note_connecting, only_plain_headers] if server.guarded else []
    client = AsyncOpenAI(
        base_url=server.url, api_key=server.key or "none", max_retries=0, timeout=None, http_client=door
    )
    client.chat.completions.with_streaming_response  # noqa: B018  The SDK imports each part on first use.
    return client


def _operators_door() -> httpx2.AsyncClient:
    """aiohttp takes a third less of the processor, and notices at once when an idle connection closes."""
    from openai import DefaultAioHttpClient

    kept_until = 0.0

    async def asking(request: httpx2.Request) -> None:
        request.extensions["may_be_kept"] = time.monotonic() < kept_until

    async def answered(response: httpx2.Response) -> None:
        nonlocal kept_until
        kept_until = time.monotonic() + KEEP_ALIVE_SECONDS

    limits = httpx2.Limits(max_connections=1000, keepalive_expiry=KEEP_ALIVE_SECONDS)
    door = DefaultAioHttpClient(limits=limits, event_hooks={"request": [asking], "response": [answered]})
    atexit.register(_close, door, os.getpid())
    return door


def _close(door: httpx2.AsyncClient, pid: int) -> None:
    if pid == os.getpid():
        start(door.aclose()).result(5)


async def _note_connecting(request: httpx2.Request) -> None:
    seen: list[str] = []

    async def trace(event: str, info: object) -> None:
        seen.append(event)

    request.extensions.update(trace=trace, seen=seen)


def may_be_stale(error: "APIConnectionError") -> bool:
    """Whether the request may have gone out on an idle connection that the server was just closing."""
    from aiohttp import ClientConnectionError, ClientConnectorError

    if seen := error.request.extensions.get("seen"):
        return seen[0].endswith("send_request_headers.started")
    cause = error.__cause__ and error.__cause__.__cause__
    was_cut = isinstance(cause, ClientConnectionError) and not isinstance(cause, ClientConnectorError)
    return was_cut and error.request.extensions.get("may_be_kept", False)


@contextmanager
def explained(server: Server) -> Iterator[None]:
    """Turns whatever the SDK raises into ModelFailed."""
    import openai

    try:
        yield
    except openai.APIStatusError as error:
        # A refusal of the key often quotes a part of it.
        said = "It refused the key." if error.status_code == 401 else quoted(error.body, server)
        message = f"The model server answered {error.status_code}. {said}".strip()
        refusal = ModelFailed(message, status=error.status_code)
        refusal.no_credit = error.status_code == 402 or (
            error.status_code in (400, 403, 429) and bool(NO_CREDIT.search(_codes(error.body)))
        )
        refusal.retry_after = _retry_after(error.response.headers)
        raise refusal from None
    except openai.APIConnectionError as error:
        cause = error.__cause__
        why = (
            str(cause)
            if isinstance(cause, guard.AddressRefused)
            else "Check its address, and that it is running."
        )
        failure = StaleConnection if may_be_stale(error) else ServerDown
        raise failure(f"The model server couldn't be reached. {why}") from None
    except (httpx2.HTTPError, OSError):
        raise ServerDown("The model server's answer broke off.") from None
    except (openai.OpenAIError, httpx2.InvalidURL, UnicodeError):
        raise ModelFailed("The model server's address or key can't be sent as written.") from None


def _codes(error: Any) -> str:
    """A message may quote the request, so only its start counts."""
    if not isinstance(error, dict):
        return ""
    return f"{error.get('code')} {error.get('type')} {str(error.get('message'))[:25]}"


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    return None


def quoted(error: Any, server: Server) -> str:
    """The server's own words about an error, kept short."""
    if isinstance(error, dict):
        error = " ".join(str(error[key]) for key in ("message", "detail", "param") if error.get(key))
    text = " ".join(str(error or "").split())
    text = text.replace(server.key, "****") if len(server.key) > 7 else text
    return f"It said: {text[:300]}" if text and not text.startswith("<") else ""
