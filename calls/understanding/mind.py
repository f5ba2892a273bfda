"""The one door from a call to its models. Whatever goes wrong comes back as a `failure`."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings

from calls.understanding import local, quoted_replies, readers, sop, threads
from calls.understanding.failover import Attempt, Failover, cause_of
from calls.understanding.llm import reply_writer
from calls.understanding.llm.early_reading import EarlyReading
from calls.understanding.providers import Providers
from flows.engine.effects import Reply, Understand
from flows.engine.inputs import Passage, Reading, Replied
from flows.languages import LANGUAGES
from flows.models import Workspace
from flows.spec.base import Model
from flows.spec.limits import UNSTORABLE
from flows.spec.text import Piece
from integrations import outages
from integrations.knowledge.search import search
from integrations.llm import connect

logger = logging.getLogger(__name__)

PASSAGES = 4
SEARCH_SECONDS = 10
LEAST_SHARE = 1 / 3  # of a reply's deadline
SAMPLE = "The step's sample"


@dataclass(frozen=True)
class Mind:
    providers: Providers = field(default_factory=Providers)
    sop: Mapping[str, str] = field(default_factory=dict)
    workspace_id: int | None = None
    streams: bool = False  # for a live call, whose loop can take an `EarlyReading`
    _lost: dict[str, float] = field(default_factory=dict, compare=False)  # seconds, by the turn's words
    _signatures: reply_writer.Signatures = field(default_factory=dict, compare=False)

    @classmethod
    def for_workspace(cls, workspace: Workspace) -> "Mind":
        """Reads the database, so call it off the event loop."""
        return cls(Providers.of(workspace), dict(workspace.sop), workspace.pk)

    @classmethod
    def standalone(cls) -> "Mind":
        """For commands on files: the environment's models, with no database and no knowledge."""
        return cls()

    def alone(self) -> "Mind":
        """For measuring or trying a model, where a stand-in's answer would pass for its own."""
        return replace(self, providers=replace(self.providers, alone=True))

    async def understand(self, effect: Understand) -> Reading:
        started = time.monotonic()
        reading = await readers.read(self.providers, effect, streams=self.streams)
        self._lost.clear()
        if reading.failure or reading.stood_in:
            self._lost[effect.text] = time.monotonic() - started
        has_spent = reading.input_tokens or isinstance(reading, EarlyReading)
        return storable(replace(reading, provider=reading.provider if has_spent else "", ms=_ms(started)))

    async def reply(self, effect: Reply, say: Callable[[Piece], None]) -> Replied:
        """`say` is called on this loop with each stretch of the reply. Their texts add up to its `text`."""
        started, said = time.monotonic(), []
        failover = Failover[Replied](self.providers, effect.model, "reply")

        def speak(piece: Piece) -> None:
            if text := UNSTORABLE.sub("", piece.text):
                said.append(text)
                say(Piece(text, piece.type))

        try:
            replied = await (
                self._write(effect, failover, speak) if failover.attempts else self._quote(effect, speak)
            )
        except Exception as error:
            replied = Replied(id=effect.id, failure=cause_of(error))
        text = "".join(said).strip()
        return storable(replace(replied, text=text, model=replied.model or local.MODEL, ms=_ms(started)))

    async def _write(
        self, effect: Reply, failover: Failover[Replied], speak: Callable[[Piece], None]
    ) -> Replied:
        passages = await self._search(effect, only_answers=False)
        merged = sop.merged(self.sop, effect.sop)

        async def write(attempt: Attempt[Replied]) -> Replied:
            held: list[Piece] = []

            def pass_on(*pieces: Piece) -> None:
                held.extend(pieces)
                while held and failover.leader is attempt:
                    attempt.begun = True
                    speak(held.pop(0))

            attempt.on_lead, llm = pass_on, attempt.candidate.llm
            written = await reply_writer.write(llm, effect, merged, passages, pass_on, self._signatures)
            return replace(written, model=llm.model)

        # What the turn's decision lost comes off the reply's time, so that the caller waits out one deadline.
        whole = settings.CALLPATH_FIRST_TOKEN_SECONDS
        seconds = max(whole - round(self._lost.get(effect.latest, 0), 1), whole * LEAST_SHARE)
        replied = await failover.run(write, seconds)
        if replied and not replied.failure:
            return failover.account(replied)
        failed = Replied(id=effect.id, failure=failover.cause, model=failover.attempts[0].candidate.llm.model)
        if not failover.has_builtin:
            return failover.account(failed)
        if failover.leader and failover.leader.begun:
            # The engine cuts off what was begun, and says the sample as a line of its own.
            return failover.account(failed, SAMPLE if quoted_replies.has_sample(effect) else "")
        if (quoted := await self._quote(effect, speak)).no_answer:
            return failover.account(failed)
        return failover.account(quoted, "A passage" if quoted.passages else SAMPLE)

    async def _quote(self, effect: Reply, speak: Callable[[Piece], None]) -> Replied:
        passages: tuple[Passage, ...] = ()
        is_due = partial(quoted_replies.is_due, effect)
        if quoted_replies.may_quote(effect) and await threads.run(is_due, threads.spotting):
            passages = (await self._search(effect, only_answers=True) or await self._in_sop(effect))[:1]
        pieces = list(effect.sample) if quoted_replies.has_sample(effect) else []
        if passages:
            quote = quoted_replies.as_answer(passages[0].text, effect.latest)
            pieces.insert(0, Piece(quote + (" " if pieces else "")))
        for piece in pieces:
            speak(piece)
        return Replied(id=effect.id, no_answer=not pieces, passages=passages)

    async def _in_sop(self, effect: Reply) -> tuple[Passage, ...]:
        find = partial(quoted_replies.from_sop, sop.merged(self.sop, effect.sop), effect.latest)
        return await _or_none(threads.run(find))

    async def _search(self, effect: Reply, *, only_answers: bool) -> tuple[Passage, ...]:
        workspace_id = self.workspace_id
        if workspace_id is None or not effect.knowledge or effect.purpose == "read_back":
            return ()

        def find() -> list[Passage]:
            found = search(workspace_id, effect.knowledge, effect.latest, PASSAGES)
            fit = [each for each in found if each.matches or not only_answers]
            return [Passage(text=each.text, source=each.source) for each in fit]

        searching = database_sync_to_async(find, thread_sensitive=False, executor=threads.models)
        return await _or_none(searching(), SEARCH_SECONDS)


def warm_up() -> None:
    """Loads what the install's default models need, so that the first caller doesn't wait for it."""
    providers = Providers()
    decider = providers.llm_for(Model(), "decision")
    for llm in filter(None, [decider, providers.llm_for(Model(), "reply")]):
        asyncio.run(connect(llm.server))
    outages.start()
    threads.load()  # With an LLM too, as it stands in for that.
    turn = Understand(
        text="Yes, that suits me.",
        requests=("opt_out", "language"),
        language="en",
        languages=tuple(LANGUAGES),
        now=datetime.now(UTC),
    )
    local.screened(turn)
    local.spot_by_wording(turn)


async def _or_none(finding: Awaitable[Any], seconds: float | None = None) -> tuple[Passage, ...]:
    """A reply without its passages is better than no reply."""
    try:
        async with asyncio.timeout(seconds):
            return tuple(await finding)
    except Exception as error:
        logger.warning("No passages could be looked up. %s", cause_of(error))
        return ()


def _ms(started: float) -> int:
    return round((time.monotonic() - started) * 1000)


def storable(value: Any) -> Any:
    """The same value with nothing in it that a database would refuse."""
    if isinstance(value, str):
        return UNSTORABLE.sub("", value)
    if isinstance(value, float):
        return value if math.isfinite(value) else 0.0
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(storable, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: storable(getattr(value, each.name)) for each in fields(value)})
    return value
