"""One call's listeners as one. When one fails, the next is given the whole turn's sound."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from flows.spec.base import Model
from flows.spec.flow import Flow
from integrations import outages
from integrations.speech import trial
from integrations.speech.accounts import NO_ACCOUNTS, Accounts
from integrations.speech.base import Hint, Listener, Session, SpeechFailed, Words
from integrations.speech.fallbacks import Chain, Ledger, Link, in_time
from integrations.speech.providers import FALLBACK, listen_choices, provider


class Listeners(Listener):
    """`is_private` says whether the sound must stay on this machine just now."""

    def __init__(
        self,
        flow: Flow,
        accounts: Accounts = NO_ACCOUNTS,
        ledger: Ledger | None = None,
        is_private: Callable[[], bool] = lambda: False,
    ) -> None:
        self._flow, self._accounts, self.is_private = flow, accounts, is_private
        choices = listen_choices(flow.models.listen, accounts)
        found = [(each.provider or "", self._candidate(each)) for each in choices]
        self.chain = Chain("listening", found, ledger or Ledger())
        self._local = [each for each in self.chain.candidates if each.is_local]
        self._turn: ChainSession | None = None
        self._closing: list[asyncio.Task[None]] = []

    @property
    def follows_turns(self) -> bool:  # type: ignore[override]
        return (self._turn.queue if self._turn else self.usable())[0].service.follows_turns

    def usable(self) -> list[Link[Listener]]:
        if not self.is_private():
            return self.chain.usable()
        if not self._local:
            if isinstance(found := self._candidate(Model(provider=FALLBACK)), SpeechFailed):
                raise found
            self._local = [found]
        return self._local

    async def load(self) -> None:
        """The first choice, and then the local stand-in, which would take seconds just when it is needed."""
        first, *rest = queue = self.chain.usable()
        began = time.monotonic()
        try:
            async with in_time(queue, began):
                await first.service.load()
        except SpeechFailed as failure:
            self.failed(queue, failure, began)
        for each in rest if not first.is_local else ():
            with suppress(SpeechFailed):
                await each.service.load() if each.is_local else None

    def listen(self, hint: Hint, pace: Callable[[], float]) -> Session:
        self._turn = ChainSession(self, hint, pace)
        return self._turn

    async def close(self) -> None:
        self._turn = None  # It holds this in turn.
        await asyncio.gather(*self._closing)
        for each in {*self.chain.candidates, *self._local}:
            await each.service.close()

    def failed(self, queue: list[Link[Listener]], failure: SpeechFailed, since: float) -> None:
        # One that fails at once may have the next turn. This caller never waits for a hung one again.
        if failure.was_late and queue[1:] and not queue[0].is_dropped:
            queue[0].is_dropped = True
            self._closing.append(asyncio.create_task(queue[0].service.close()))
        self.chain.failed(queue[0], failure, since, queue[1:])

    def _candidate(self, choice: Model) -> Link[Listener] | SpeechFailed:
        flow, name, workspace_id = self._flow, choice.provider or "", self._accounts.workspace_id
        try:
            by = provider(name, self._accounts)
            listener = by.listener(choice.model or "", flow.languages)
        except SpeechFailed as failure:
            return failure
        if lack := by.lack():
            return SpeechFailed(lack)
        listener.key_terms = tuple(term for each in flow.flows.values() for term in each.key_terms)
        listener.all_choices = tuple(dict.fromkeys(_open_choices(flow)))
        health = outages.Service(workspace_id, name, "listening")
        retry = partial(trial.listen_again, workspace_id, choice, flow.languages)
        return Link(name, listener, by.is_local, health, retry)


def _open_choices(flow: Flow) -> Iterator[str]:
    for each in flow.flows.values():
        for _, field in each.fields():
            if field.name not in each.private_names:
                yield from (option for option in field.options if "{" not in option)


class ChainSession:
    def __init__(self, listeners: Listeners, hint: Hint, pace: Callable[[], float]) -> None:
        self._listeners, self._hint, self._pace = listeners, hint, pace
        self._frames: list[tuple[np.ndarray, bool]] = []
        self._partials: asyncio.Queue[Words] = asyncio.Queue()
        self._following: asyncio.Task[None] | None = None
        self._failure: SpeechFailed | None = None
        self._begin(listeners.usable())

    def add(self, frame: np.ndarray, *, is_speech: bool) -> None:
        self._keep_private()
        self._frames.append((frame, is_speech))
        if not self._failure:
            self._session.add(frame, is_speech=is_speech)

    async def partials(self) -> AsyncIterator[Words]:
        self._following = asyncio.create_task(self._follow())
        try:
            while True:
                yield await self._partials.get()
        finally:
            self._following.cancel()
            self._following = None

    async def final(self, hint: Hint) -> Words:
        began = time.monotonic()
        self._keep_private()  # Or the hint, with a private step's choices, would leave.
        while not self._failure:
            queue, session = self.queue, self._session
            try:
                async with in_time(queue, began):
                    words = await session.final(hint)
            except SpeechFailed as failure:
                if session is self._session and not self._pass_on(failure, began):
                    raise
            else:
                queue[0].health.worked()
                return words
        raise self._failure

    def _begin(self, queue: list[Link[Listener]]) -> None:
        self.queue = queue
        try:
            self._session = queue[0].service.listen(self._hint, self._pace)
        except SpeechFailed as failure:
            if not self._pass_on(failure, time.monotonic()):
                raise
            return
        for frame, is_speech in self._frames:
            self._session.add(frame, is_speech=is_speech)
        if self._following:
            self._following.cancel()
            self._following = asyncio.create_task(self._follow())

    def _pass_on(self, failure: SpeechFailed, since: float) -> bool:
        self._listeners.failed(self.queue, failure, since)
        if rest := self.queue[1:]:
            self._begin(rest)
        return bool(rest)

    def _keep_private(self) -> None:
        if self._listeners.is_private() and not all(each.is_local for each in self.queue):
            try:
                self._begin(self._listeners.usable())
            except SpeechFailed as failure:
                self._failure = failure

    async def _follow(self) -> None:
        try:
            async for words in self._session.partials():
                self._partials.put_nowait(words)
        except SpeechFailed as failure:
            with suppress(SpeechFailed):  # `final` says so.
                self._pass_on(failure, time.monotonic())
