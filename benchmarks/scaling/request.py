"""A case that is one request, and how it is sent."""

import copy
import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from benchmarks.scaling.site import Site
from benchmarks.scaling.stopwatch import Action, NothingToTime
from tests.config.page_rules import rule_for
from tests.support import sample_rows
from tests.support.html_forms import forms_of
from tests.support.sample_rows import Route

warnings.filterwarnings("ignore", "StreamingHttpResponse must consume")


@dataclass(frozen=True)
class Request:
    method: str
    route: Route
    # A dict, or a function of the site that gives one. A Path in it is uploaded.
    body: Any = None
    about: str = ""
    # Untimed. It sets the scene, and may give rows for the address in place of the usual ones.
    on: Callable[[Site], Any] | None = None
    # The background work that the request queues, which is timed with it.
    then: Callable[[], Any] | None = None
    query: str = ""
    headers: dict[str, str] | None = None
    user: str = ""
    status: int = 0  # that it must answer with, where the usual ones aren't right
    # A chat runs on other threads, which see only what is committed. So it can't be undone.
    is_live: bool = False
    may_be_post_only: bool = False

    @property
    def name(self) -> str:
        path = re.sub(r"\(\?P<\w+>[^)]*\)|<[^>]+>", "…", self.route.pattern)
        path, query = re.sub(r"[\^$\\?]", "", path), re.sub(r"=[^&]*\d[^&]{4,}", "=…", self.query)
        return f"{self.method} /{path}{query and '?'}{query}{self.about and ', '}{self.about}"

    @contextmanager
    def ready(self, site: Site) -> Iterator[Action]:
        rule = rule_for(self.route)
        client = site.clients[self.user or ("superuser" if rule and not rule[0] else "admin")]
        cookies = copy.deepcopy(client.cookies)
        with nullcontext() if self.is_live else site.undone():
            others = self.on and self.on(site)
            url = self.route.url(site.rows | (others if isinstance(others, dict) else {}))
            send = self._sender(site, client, f"{url}?{self.query}".removesuffix("?"))

            def action() -> None:
                self._check(send())
                if self.then:
                    self.then()

            try:
                yield action
            finally:
                client.cookies = cookies

    def _sender(self, site: Site, client: Client, url: str) -> Action:
        body = dict(self.body(site) if callable(self.body) else self.body or {})
        files = {
            k: SimpleUploadedFile(v.name, v.read_bytes()) for k, v in body.items() if isinstance(v, Path)
        }
        if self.method == "POST" and self._is_form:
            page = client.get(url)
            shown = (
                [form.fields for form in forms_of(page) if url.partition("?")[0] == form.url]
                if page.status_code == 200
                else []
            )
            body = (shown[0] if shown else {}) | body
        if files or (self.method == "POST" and self._is_form):
            return lambda: client.post(url, body | files, headers=self.headers)
        text = "" if self.method in ("GET", "DELETE") else json.dumps(body)
        return lambda: client.generic(self.method, url, text, "application/json", headers=self.headers)

    @property
    def _is_form(self) -> bool:
        return self.route.pattern.startswith(("admin/", "accounts/")) and not self.route.name.startswith(
            "canvas-"
        )

    def _check(self, answer: Any) -> None:
        """A refusal is quick, and would pass for a good figure."""
        if answer.status_code == 405 and self.may_be_post_only:
            raise NothingToTime
        content = b"".join(answer) if answer.streaming else answer.content
        errors = [
            str(one) for one in messages.get_messages(answer.wsgi_request) if one.level == messages.ERROR
        ]
        is_shown_again = (
            self.method == "POST" and answer.status_code == 200 and "html" in answer["Content-Type"]
        )
        is_sent_away = "/login/" in answer.get("Location", "") and self.user != "nobody"
        is_usual = answer.status_code < 400 and not (is_shown_again or is_sent_away)
        if errors or not (answer.status_code == self.status if self.status else is_usual):
            told = re.findall(
                r'class="[^"]*error[^"]*"[^>]*>(?:\s*<[^>]+>)*([^<]+)', page := content.decode()
            )
            raise AssertionError(f"It answered {answer.status_code}. {errors or told or page[:200]!r}")


@cache
def route_named(name: str, under: str = "") -> Route:
    """Of an API route and a page that share a name, the API's comes first."""
    return next(one for one in sample_rows.routes() if one.name == name and one.pattern.startswith(under))


def post(name: str, body: Any = None, about: str = "", **more: Any) -> Request:
    return Request("POST", route_named(name), body, about, **more)


def get(name: str, query: str = "", about: str = "", **more: Any) -> Request:
    return Request("GET", route_named(name), None, about, query=query, **more)
