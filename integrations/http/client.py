"""The one door for outbound requests.

It reaches public addresses and CALLPATH_ALLOWED_NETWORKS only. It uses no proxy, keeps no cookie, and
follows a redirect only when asked to.
"""

import asyncio
import json as jsonlib
import os
from base64 import b64encode
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from typing import Any, TypedDict, Unpack

import httpx2

from flows.base.loops import own_loop
from integrations.http import guard, redirects

TIMEOUT_SECONDS = 10.0
MAX_BYTES = 1_000_000
HEADERS = {"User-Agent": "Callpath", "Accept": "*/*", "Accept-Encoding": "gzip"}


class RequestFailed(Exception):
    """No usable answer came. The message is fit for staff, and holds no header, path or query.

    `permanent`: trying again won't help. `maybe_sent`: the other side may have acted on the request.
    `status`: that of the redirect which led to no answer.
    """

    def __init__(self, message: str, *, permanent: bool, maybe_sent: bool, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.permanent = permanent
        self.maybe_sent = maybe_sent


class Options(TypedDict, total=False):
    headers: Mapping[str, str]
    params: Mapping[str, Any]  # Added to the URL's own query
    login_params: Mapping[str, str]  # Put in the query too, and kept through a redirect within the server
    json: Any
    data: Mapping[str, Any]  # A form
    files: Sequence[tuple[str, Any]]  # A multipart form
    content: bytes
    auth: tuple[str, str]  # Basic
    timeout: float  # For the whole request, from looking up the name to the body's last byte
    max_bytes: int  # Of the body, once decompressed
    truncate: bool  # Cut a longer body at `max_bytes`, instead of failing
    follow_redirects: bool  # As `redirects` allows
    secrets: Sequence[str]  # What no redirect may carry to another server


@dataclass(frozen=True)
class Response:
    status: int
    headers: httpx2.Headers
    content: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        labelled = {"Content-Type": self.headers.get("Content-Type", "")}
        return httpx2.Response(self.status, headers=labelled, content=self.content).text

    def json(self) -> Any:
        """Raises ValueError when the body isn't JSON."""
        return jsonlib.loads(self.content)


def start(method: str, url: str, **options: Unpack[Options]) -> Future[Response]:
    """Begins a request, and returns at once. Any status is a Response; all else is RequestFailed."""
    # A loop of their own keeps TLS off the audio loop.
    return asyncio.run_coroutine_threadsafe(_exchange(method, url, options), own_loop("outbound"))


def request(method: str, url: str, **options: Unpack[Options]) -> Response:
    return start(method, url, **options).result()


async def arequest(method: str, url: str, **options: Unpack[Options]) -> Response:
    return await asyncio.wrap_future(start(method, url, **options))


def check_url(url: str) -> None:
    """For forms: raises ValueError, with the cause, for a URL that can't work. It looks up no name."""
    try:
        parsed = httpx2.URL(url)
        guard.check(parsed)
        if parsed.host.rstrip(".").rpartition(".")[2] == "localhost":
            guard.check_address(parsed.host, "127.0.0.1")
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise ValueError("This isn't a valid web address.") from error
    except guard.AddressRefused as error:
        raise ValueError(str(error)) from error


def async_client() -> httpx2.AsyncClient:
    """A client for an SDK, with the same address guard. The deadline and size limit are the caller's."""
    return httpx2.AsyncClient(transport=guard.GuardedTransport(), trust_env=False, timeout=TIMEOUT_SECONDS)


@cache
def _transport(pid: int) -> guard.GuardedTransport:
    return guard.GuardedTransport()


async def _exchange(method: str, url: str, options: Options) -> Response:
    deadline = asyncio.get_running_loop().time() + options.get("timeout", TIMEOUT_SECONDS)
    outgoing = _build(method, url, options)
    response = await _send(outgoing, options, deadline)
    if not options.get("follow_redirects"):
        return response
    if outgoing.method != "GET" and response.status in redirects.ASKS_AGAIN:
        outgoing = _after(outgoing, response, options)
        response = await _send(outgoing, options, deadline)
        if response.status in redirects.ASKS_AGAIN:
            raise _led_nowhere(outgoing, response, "had redirected the request already. Give the final URL.")
    if response.status not in redirects.STATUSES:
        return response

    fetching = _after(outgoing, response, options)
    try:
        fetched = await _send(fetching, options, deadline)
    except RequestFailed as error:
        why = f"the address that it gave couldn't be read. {error}"
    else:
        if fetched.ok:
            return fetched
        why = f"the address that it gave answered {fetched.status}."
    if redirects.may_have_acted(outgoing, response.status):
        why += " It may have acted on the request, which isn't sent again."
    raise _led_nowhere(outgoing, response, why)


def _after(outgoing: httpx2.Request, response: Response, options: Options) -> httpx2.Request:
    location, secrets = response.headers.get("Location", ""), options.get("secrets", ())
    try:
        following = redirects.next_request(outgoing, response.status, location, secrets)
    except redirects.NotFollowed as error:
        raise _led_nowhere(outgoing, response, str(error)) from None
    if redirects.is_same_server(outgoing.url, following.url):
        following.url = _with_login(following.url, options)
    return following


def _led_nowhere(outgoing: httpx2.Request, response: Response, why: str) -> RequestFailed:
    acted = redirects.may_have_acted(outgoing, response.status)
    message = f"{outgoing.url.host} answered {response.status}, but {why}"
    return RequestFailed(message, permanent=acted, maybe_sent=acted, status=response.status)


async def _send(outgoing: httpx2.Request, options: Options, deadline: float) -> Response:
    host, seconds, sent = outgoing.url.host, options.get("timeout", TIMEOUT_SECONDS), False

    async def trace(event: str, info: object) -> None:
        nonlocal sent
        sent = sent or event.endswith("send_request_headers.started")

    outgoing.extensions["trace"] = trace
    try:
        async with asyncio.timeout_at(deadline):
            return await _read(await _transport(os.getpid()).handle_async_request(outgoing), options)
    except guard.AddressRefused as error:
        raise RequestFailed(str(error), permanent=True, maybe_sent=False) from error
    except httpx2.LocalProtocolError:
        # The library's message quotes the header, which may be a credential.
        message = "A header holds a line break or another character that can't be sent."
        raise RequestFailed(message, permanent=True, maybe_sent=False) from None
    except (TimeoutError, httpx2.TimeoutException) as error:
        message = f"{host} didn't answer within {seconds:g} s."
        raise RequestFailed(message, permanent=False, maybe_sent=sent) from error
    except (httpx2.RequestError, OSError) as error:
        what = f"The answer from {host} broke off or was damaged" if sent else f"Couldn't connect to {host}"
        cause = str(error).rstrip(".")[:200] or "the connection was closed"
        raise RequestFailed(f"{what}: {cause}.", permanent=False, maybe_sent=sent) from error


def _build(method: str, url: str, options: Options) -> httpx2.Request:
    try:
        target = httpx2.URL(url)
        if params := options.get("params"):
            target = _with_query(target, [target.query], params)
        target = _with_login(target, options)
        headers = httpx2.Headers(HEADERS, encoding="utf-8")
        if login := options.get("auth") or (target.userinfo and (target.username, target.password)):
            headers["Authorization"] = "Basic " + b64encode(":".join(login).encode()).decode()
        headers.update(httpx2.Headers(options.get("headers"), encoding="utf-8"))
        for name in ("Host", "Content-Length", "Transfer-Encoding"):  # These follow from the URL and body.
            headers.pop(name, None)
        body: dict[str, Any] = {name: options.get(name) for name in ("json", "data", "files", "content")}
        return httpx2.Request(method, target, headers=headers, **body)
    except (httpx2.InvalidURL, ValueError) as error:
        message = "The request's address, headers or body can't be sent as written."
        raise RequestFailed(message, permanent=True, maybe_sent=False) from error


def _with_login(url: httpx2.URL, options: Options) -> httpx2.URL:
    if not (login := options.get("login_params")):
        return url
    others = [pair for pair in url.query.split(b"&") if not set(httpx2.QueryParams(pair)) & set(login)]
    return _with_query(url, others, login)


def _with_query(url: httpx2.URL, written: list[bytes], params: Mapping[str, Any]) -> httpx2.URL:
    """What was `written` stays byte for byte, since a signature may cover it."""
    return url.copy_with(query=b"&".join(filter(None, [*written, str(httpx2.QueryParams(params)).encode()])))


async def _read(incoming: httpx2.Response, options: Options) -> Response:
    limit, body = options.get("max_bytes", MAX_BYTES), bytearray()
    try:
        async for piece in incoming.aiter_bytes():  # It decompresses at most 1 MiB at a time.
            body += piece
            if len(body) > limit:
                break
    finally:
        await incoming.aclose()
    if len(body) > limit and not options.get("truncate"):
        raise RequestFailed(f"The answer is larger than {limit:,} bytes.", permanent=True, maybe_sent=True)
    return Response(incoming.status_code, incoming.headers, bytes(body[:limit]))
