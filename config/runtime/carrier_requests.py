"""Carriers' requests take a short way. The usual one is for people, and costs more than their queries."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response

Application = Callable[..., Awaitable[None]]


class _Bare(ASGIHandler):
    """No middleware, and no thread for each request. The view gives back its own connection."""

    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[Any] = []
        self._template_response_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        self._middleware_chain = convert_exception_to_response(self._get_response_async)  # type: ignore[attr-defined]

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(RequestAborted), await self.read_body(receive) as body:
            request, refusal = self.create_request(scope, body)
            response: Any = await self.run_get_response(request) if request else refusal
            await self.send_response(response, send)


def beside(pages: Application) -> Application:
    """Each such request is signed, and has no session."""
    bare = _Bare()

    async def application(scope: Any, receive: Any, send: Any) -> None:
        await (bare if scope["path"].startswith("/phone/") else pages)(scope, receive, send)

    return application
