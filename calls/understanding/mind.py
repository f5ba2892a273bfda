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

from calls.understanding import local, quoting, sop, threads
from calls.understanding.llm import asking, choosing, deciding, reading, replying
from calls.understanding.providers import DECISIONS, Providers
from flows.engine.effects import Decide, Read, Reply
from flows.engine.inputs import Passage, Replied, Understood
from flows.models import Workspace
from flows.spec.base import Model
from flows.spec.limits import UNSTORABLE
from flows.spec.text import Piece
from integrations.knowledge.search import search
from integrations.llm import Llm, ModelFailed, connect
from integrations.local.hub import ModelUnavailable

logger = logging.getLogger(__name__)

# After an LLM has used up its deadline, how long a local model still has to look for requests.
LATE_SECONDS = 0.5
# A question is off the path only when no path clearly covers it.
ON_THE_PATH = 0.8
PASSAGES = 4
SEARCH_SECONDS = 10


@dataclass(frozen=True)
class Mind:
    providers: Providers = field(default_factory=Providers)
    sop: Mapping[str, str] = field(default_factory=dict)
    workspace_id: int | None = None

    @classmethod
    def for_workspace(cls, workspace: Workspace) -> "Mind":
        """Reads the database, so call it off the event loop."""
        return cls(Providers.of(workspace), dict(workspace.sop), workspace.pk)

    @classmethod
    def standalone(cls) -> "Mind":
        """For commands on files: the environment's models, with no database and no knowledge."""
        return cls()

    async def understand(self, effect: Read | Decide) -> Understood:
        started = time.monotonic()
        llm = self.providers.llm_for(effect.model, "decision")
        found = await _safely(self._understand(effect, llm), effect, llm.model if llm else local.MODEL)
        if found.failure and llm and isinstance(effect, Read) and _wants_values(effect):
            reading_locally = threads.run(partial(local.read, effect), seconds=threads.SECONDS)
            stand_in = await _safely(reading_locally, effect, local.MODEL)
            found = replace(found, answer=stand_in.answer, extracted=stand_in.extracted, model=local.MODEL)
        left = settings.CALLPATH_DECISION_SECONDS - (time.monotonic() - started)
        found = await _with_requests(effect, found, max(left, LATE_SECONDS) if llm else None)
        return _storable(replace(found, ms=_ms(started)))

    async def _understand(self, effect: Read | Decide, llm: Llm | None) -> Understood:
        picks_only = self.providers.name_for(effect.model, "decision") == DECISIONS
        if isinstance(effect, Decide):
            if llm is None:
                return await threads.run(partial(local.decide, effect))
            return await _in_time(
                llm, partial(choosing.decide if picks_only else deciding.decide, llm, effect)
            )
        if _wants_values(effect):
            if llm is None or picks_only:
                return await threads.run(partial(local.read, effect))
        elif llm is None or not await threads.run(partial(local.screened, effect), threads.spotting):
            return Understood(id=effect.id, model=local.MODEL)
        return await _in_time(llm, partial(choosing.spot if picks_only else reading.read, llm, effect))

    async def reply(self, effect: Reply, say: Callable[[Piece], None]) -> Replied:
        """`say` is called on this loop with each stretch of the reply. Their texts add up to its `text`."""
        started, said = time.monotonic(), []
        llm = self.providers.llm_for(effect.model, "reply")

        def speak(piece: Piece) -> None:
            if text := UNSTORABLE.sub("", piece.text):
                said.append(text)
                say(Piece(text, piece.type))

        try:
            replied = await (self._write(effect, llm, speak) if llm else self._quote(effect, speak))
        except Exception as error:
            replied = Replied(id=effect.id, failure=_cause(error))
        text, model = "".join(said).strip(), llm.model if llm else local.MODEL
        return _storable(replace(replied, text=text, model=model, ms=_ms(started)))

    async def _write(self, effect: Reply, llm: Llm, speak: Callable[[Piece], None]) -> Replied:
        passages = await self._search(effect, only_answers=False)
        await connect(llm.server)
        return await replying.write(llm, effect, sop.merged(self.sop, effect.sop), passages, speak)

    async def _quote(self, effect: Reply, speak: Callable[[Piece], None]) -> Replied:
        passages: tuple[Passage, ...] = ()
        if quoting.may_quote(effect) and await threads.run(partial(quoting.is_due, effect), threads.spotting):
            passages = (await self._search(effect, only_answers=True) or await self._in_sop(effect))[:1]
        pieces = list(effect.sample) if quoting.has_sample(effect) else []
        if passages:
            pieces.insert(
                0, Piece(quoting.as_answer(passages[0].text, effect.latest) + (" " if pieces else ""))
            )
        for piece in pieces:
            speak(piece)
        return Replied(id=effect.id, no_answer=not pieces, passages=passages)

    async def _in_sop(self, effect: Reply) -> tuple[Passage, ...]:
        find = partial(quoting.from_sop, sop.merged(self.sop, effect.sop), effect.latest)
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
    if decider is None:
        threads.load()
    turn = Read(
        id=0,
        step="",
        model=Model(),
        text="Yes, that suits me.",
        question="",
        conversation=(),
        requests=("opt_out", "language"),
        language="en",
        languages=("en", "es"),
        now=datetime.now(UTC),
    )
    local.screened(turn)
    local.spot_by_wording(turn)


def _wants_values(effect: Read) -> bool:
    return bool(effect.answer or effect.reads or effect.extract)


async def _in_time(llm: Llm, ask: Callable[[], Awaitable[Understood]]) -> Understood:
    await connect(llm.server)
    try:
        async with asyncio.timeout(settings.CALLPATH_DECISION_SECONDS):
            return await ask()
    except TimeoutError:
        raise ModelFailed(
            f"The model didn't answer within {settings.CALLPATH_DECISION_SECONDS:g} s."
        ) from None


async def _with_requests(effect: Read | Decide, found: Understood, seconds: float | None) -> Understood:
    """The request is an LLM's where it gave a verdict, and else the built-in spotter's."""

    async def spot(how: Callable[[Read | Decide], Understood], seconds: float | None = None) -> Understood:
        return await _safely(
            threads.run(partial(how, effect), threads.spotting, seconds), effect, local.MODEL
        )

    if isinstance(found, asking.Judged):
        # An opt-out in known words stands, even when the LLM heard none.
        worded = await spot(local.spot_by_wording)
        asked = found.asked
        if worded.asked and worded.asked.request == "opt_out" and not (asked and asked.request == "opt_out"):
            asked = replace(
                worded.asked, reason=f"{worded.asked.reason} That overrules the LLM, which missed it."
            )
        spoken = None if worded.asked and worded.asked.request == "language" else worded.language
        plain = Understood(**{each.name: getattr(found, each.name) for each in fields(Understood)})
        return replace(plain, asked=asked, language=found.language or spoken)

    spotted = await spot(local.spot, seconds)
    if spotted.failure:
        spotted = await spot(local.spot_by_wording)
    is_on_path = found.choice and found.choice.path and found.choice.confidence >= ON_THE_PATH
    asked = None if spotted.asked and spotted.asked.request == "question" and is_on_path else spotted.asked
    return replace(found, asked=asked, language=spotted.language, failure=found.failure or spotted.failure)


async def _safely(work: Awaitable[Understood], effect: Read | Decide, model: str) -> Understood:
    try:
        return await work
    except Exception as error:
        return Understood(id=effect.id, model=model, failure=_cause(error))


async def _or_none(finding: Awaitable[Any], seconds: float | None = None) -> tuple[Passage, ...]:
    """A reply without its passages is better than no reply."""
    try:
        async with asyncio.timeout(seconds):
            return tuple(await finding)
    except Exception as error:
        logger.warning("No passages could be looked up. %s", _cause(error))
        return ()


def _cause(error: Exception) -> str:
    if isinstance(error, ModelFailed | ModelUnavailable):
        return str(error)
    logger.error("A model request failed.", exc_info=error)
    return f"The model request failed with {type(error).__name__}. The server's log has the details."


def _ms(started: float) -> int:
    return round((time.monotonic() - started) * 1000)


def _storable(value: Any) -> Any:
    """The same value with nothing in it that a database would refuse."""
    if isinstance(value, str):
        return UNSTORABLE.sub("", value)
    if isinstance(value, float):
        return value if math.isfinite(value) else 0.0
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_storable, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: _storable(getattr(value, each.name)) for each in fields(value)})
    return value
