"""Who listens or speaks for one call, in order, and what the call's record should say of them."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.conf import settings

from integrations import outages
from integrations.speech.base import SpeechFailed, SpeechService

S = TypeVar("S", bound=SpeechService)


@dataclass(eq=False)
class Link(Generic[S]):
    name: str
    service: S
    is_local: bool
    health: outages.Service
    retry: outages.Retry
    is_dropped: bool = False  # for the rest of this call


@dataclass
class Ledger:
    """What hasn't yet been put on the call's record."""

    candidates: list[Link[SpeechService]] = field(default_factory=list)
    _counted: Counter[str] = field(default_factory=Counter)
    _notes: dict[str, str] = field(default_factory=dict)

    def note(self, about: str, text: str) -> None:
        """Once a call for each subject."""
        self._notes.setdefault(about, text)

    def take_notes(self) -> str:
        notes, self._notes = self._notes, dict.fromkeys(self._notes, "")
        return " ".join(filter(None, notes.values()))

    def take_use(self) -> dict[str, int]:
        """By provider: the seconds of sound that it heard, or the characters that it said."""
        total: Counter[str] = Counter()
        for service, name in {each.service: each.name for each in self.candidates}.items():
            total[name] += round(service.used)
        new, self._counted = total - self._counted, total
        return dict(new)


class Chain(Generic[S]):
    def __init__(self, use: str, found: Iterable[tuple[str, Link[S] | SpeechFailed]], ledger: Ledger) -> None:
        """Raises the first choice's fault when none of them is set up."""
        self._use, self._ledger, found = use, ledger, list(found)
        self.candidates = [each for _, each in found if isinstance(each, Link)]
        ledger.candidates += self.candidates  # type: ignore[arg-type]
        name, first = found[0]
        if isinstance(first, SpeechFailed):
            if not self.candidates:
                raise first
            self._note(name, self.candidates[0], str(first))

    def usable(self) -> list[Link[S]]:
        """When all are down, nothing is lost by trying them."""
        down = {each: each.health.outage() for each in self.candidates if not each.is_local}
        up = [each for each in self.candidates if not each.is_dropped and not down.get(each)]
        if up and (outage := down.get(first := self.candidates[0])):
            self._note(first.name, up[0], f"It is skipped until it answers again. {outage.why}")
        return up or self.candidates

    def failed(self, who: Link[S], failure: SpeechFailed, since: float, rest: list[Link[S]]) -> None:
        if failure.is_outage and not who.is_local:
            who.health.failed(
                str(failure), who.retry, since=since, no_credit=failure.no_credit, silent=failure.was_late
            )
        if rest:
            self._note(who.name, rest[0], str(failure))

    def _note(self, name: str, stand_in: Link[S], why: str) -> None:
        text = f"For {self._use}, {stand_in.name} stood in for {name}. {why}"
        self._ledger.note(f"{self._use} {name} {stand_in.name}", text)


@asynccontextmanager
async def in_time(queue: list[Link[S]], began: float) -> AsyncIterator[None]:
    """Limits a wait for the first of these. The caller waits for all, so the remote ones share a deadline."""
    remote = sum(not each.is_local for each in queue)
    left = max(settings.CALLPATH_SPEECH_TIMEOUT - (time.monotonic() - began), 0.1)
    seconds = None if queue[0].is_local else left / remote
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise SpeechFailed.late(queue[0].name, round(seconds or 0, 1)) from None
