"""Carriers' requests skip the middleware, which is for people and costs a call more than its own queries."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response

Application = Callable[..., Awaitable[None]]


class _Bare(ASGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[Any] = []
        self._template_response_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        self._middleware_chain = convert_exception_to_response(self._get_response_async)  # type: ignore[attr-defined]


def beside(pages: Application) -> Application:
    """Each such request is signed, and has no session."""
    bare = _Bare()

    async def application(scope: Any, receive: Any, send: Any) -> None:
        await (bare if scope["path"].startswith("/phone/") else pages)(scope, receive, send)

    return application
