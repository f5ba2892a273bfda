"""Another install's agents, through its REST API."""

import os
import uuid
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx2
from django.core.management.base import CommandError

KEY = "CALLPATH_API_KEY"
# Publishing waits for the agent's tests.
SECONDS = 120


class InstallRefused(CommandError):
    """The install answered, and said no."""


def add_url(parser: ArgumentParser) -> None:
    parser.add_argument("--url", required=True, help=f"the install's address; its API key is read from {KEY}")


class RemoteInstall:
    def __init__(self, url: str) -> None:
        key = os.environ.get(KEY, "").strip()
        if not key or not (key.isascii() and key.isprintable()):
            raise CommandError(
                f"Set {KEY} to an API key of that install. `callpath createapikey NAME` makes one."
            )
        try:
            parts = urlsplit(url.strip())
            self.url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/api/v1')}"
            self._api = httpx2.URL(f"{self.url}/api/v1/")
        except (ValueError, httpx2.InvalidURL):
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise CommandError("--url needs an address that starts with https:// or http://.")
        self._headers = {"Authorization": f"Bearer {key}", "Accept": "application/json"}

    def send(self, method: str, route: str, **options: Any) -> Any:
        try:
            response = httpx2.request(
                method, self._api.join(route), headers=self._headers, timeout=SECONDS, **options
            )
        except httpx2.HTTPError as error:
            raise CommandError(f"{self.url} can't be reached: {error}") from None
        if response.is_redirect:
            raise CommandError(
                f"{self.url} redirects to {response.headers.get('Location')}. Give its own address."
            )
        try:
            body = response.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise CommandError(f"{self.url} answered {response.status_code}, and not as Callpath's API does.")
        if response.status_code in (401, 403):
            raise CommandError(f"{self.url} refused the key in {KEY}. {body.get('detail', '')}".strip())
        if response.is_error:
            raise InstallRefused("\n  ".join(_causes(body)))
        return body

    def by_slug(self, slug: str) -> dict[str, Any] | None:
        found = self.send("GET", "agents/", params={"slug": slug}).get("results", [])
        return next((agent for agent in found if agent.get("slug") == slug), None)

    def find(self, wanted: str) -> dict[str, Any]:
        """By its slug, its id or its name."""
        if agent := self.by_slug(wanted):
            return agent
        with suppress(ValueError):  # It is no id.
            return dict(self.send("GET", f"agents/{uuid.UUID(wanted)}/"))
        alike = self.send("GET", "agents/", params={"name": wanted, "page_size": 200}).get("results", [])
        named = [agent for agent in alike if agent["name"].casefold() == wanted.casefold()]
        if len(named) > 1:
            slugs = ", ".join(agent["slug"] for agent in named)
            raise InstallRefused(f"{len(named)} agents are called “{wanted}”. Give one's slug: {slugs}.")
        if not named:
            raise InstallRefused(f"No agent at {self.url} has the slug, id or name “{wanted}”.")
        return dict(named[0])


def told(finding: dict[str, Any]) -> str:
    return f"{finding['step']}: {finding['message']}" if finding.get("step") else str(finding["message"])


def _causes(body: dict[str, Any]) -> list[str]:
    tests = [f"{test['name']}: {' '.join(test['failures'])}" for test in body.get("tests", [])]
    return [str(body.get("detail") or body), *map(told, body.get("errors", [])), *tests]
