"""Which reader reads a turn, and what stands in when it fails. Every reader has this one policy."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from django.conf import settings

from calls.understanding import local, threads
from calls.understanding.beside_requests import read_beside
from calls.understanding.failover import BUILT_IN_NAME, Attempt, Failover, cause_of
from calls.understanding.llm.chat_reader import ChatReader
from calls.understanding.llm.decisions_reader import DecisionsReader
from calls.understanding.providers import DECISIONS, Providers
from flows.engine.effects import Understand
from flows.engine.inputs import Choice, Reading

logger = logging.getLogger(__name__)

# After an LLM has used up its deadline, how long a local model still has to look for requests.
LATE_SECONDS = 0.5
SURE_ENOUGH = 0.9


class Reader(Protocol):
    reads_values: bool

    async def read(self, effect: Understand) -> Reading:
        """In one request at most. A pick that can't be used is a `Choice` with a `failure`."""


BUILT_IN: Reader = local.BuiltInReader()


async def read(providers: Providers, effect: Understand, *, streams: bool = False) -> Reading:
    """With `streams`, it may be an `EarlyReading`, which `replace` keeps and a new `Reading` would lose."""
    failover = Failover[Reading](providers, effect.model, "decision")
    if not failover.attempts:
        return await _with_requests(effect, await _safely(BUILT_IN.read(effect), effect))

    def reader_for(attempt: Attempt[Reading]) -> Reader:
        llm = attempt.candidate.llm
        return DecisionsReader(llm) if attempt.candidate.name == DECISIONS else ChatReader(llm, streams)

    async def ask() -> Reading:
        if not await _is_needed(first, effect):
            return Reading(id=effect.id, model=local.MODEL)
        found = await failover.run(lambda each: reader_for(each).read(effect), seconds, _fault_in)
        model = failover.attempts[0].candidate.llm.model
        return found or Reading(id=effect.id, model=model, failure=failover.cause)

    seconds, first = settings.CALLPATH_DECISION_SECONDS, reader_for(failover.attempts[0])
    deadline, values = time.monotonic() + seconds, None
    if first.reads_values or not effect.wants_values:
        found = await _safely(ask(), effect)
    else:
        found, values = await asyncio.gather(_safely(ask(), effect), _read_values(effect))
    has_failed, picks_only = bool(_fault_in(found)), not first.reads_values
    if found.provider:
        picks_only = found.provider == DECISIONS
    if found.failure and effect.path_can_wait and not found.choice:
        # The caller has waited for this model once already.
        found = replace(found, choice=Choice(failure=found.failure))
    elif effect.needs_path and found.choice and found.choice.failure:
        found = replace(found, choice=None, failure=found.choice.failure)
    if effect.wants_values and picks_only:
        found = _with_values(found, values or await _read_values(effect))
    elif effect.wants_values and found.failure and failover.has_builtin:
        found = replace(_with_values(found, await _read_values(effect)), model=local.MODEL)
    stand_in = BUILT_IN_NAME if has_failed and failover.has_builtin else ""
    if stand_in and effect.offers and (not found.choice or found.choice.failure):
        found = await _with_sure_path(effect, found)
    elif stand_in and found.choice:
        found = replace(found, failure="")  # Only the values were lacking.
    if failover.leader:
        found = failover.account(found, stand_in)
    judged = found.judged
    found = await _with_requests(effect, found, max(deadline - time.monotonic(), LATE_SECONDS))
    # The values are the built-in readers', which took the request's own words for an answer too.
    return await _beside(effect, found) if judged and picks_only and effect.wants_values else found


def _fault_in(found: Reading) -> str:
    return found.failure or (found.choice.failure if found.choice else "")


async def _with_sure_path(effect: Understand, found: Reading) -> Reading:
    """The flow was written for an LLM, so the built-in model moves the call only when it is very sure."""
    try:
        choice = await threads.run(partial(local.decide, effect), seconds=threads.SECONDS)
    except Exception as error:
        logger.warning("The built-in model couldn't stand in. %s", cause_of(error))
        return found
    if not choice.path or choice.confidence < SURE_ENOUGH:
        return found
    return replace(found, choice=choice, failure="", model=local.MODEL)


async def _is_needed(reader: Reader, effect: Understand) -> bool:
    # A global path is weighed whatever the answer turns out to be, so waiting would save nothing.
    if effect.needs_path or (effect.wants_values and any(offer.is_global for offer in effect.offers)):
        return True
    if reader.reads_values and effect.wants_values:
        return True
    if effect.answer or effect.reads or effect.extract:
        return False
    return await threads.run(partial(local.screened, effect), threads.spotting)


async def _read_values(effect: Understand) -> Reading:
    return await _safely(threads.run(partial(local.read_values, effect), seconds=threads.SECONDS), effect)


def _with_values(found: Reading, values: Reading) -> Reading:
    failure = found.failure or values.failure
    return replace(
        found, answer=values.answer, others=values.others, extracted=values.extracted, failure=failure
    )


def _judged(effect: Understand, found: Reading, worded: Reading) -> Reading:
    """Known wording settles an opt-out, and whether it is in doubt, whatever the LLM made of it."""
    asked, question = found.asked, ""
    if worded.asked and worded.asked.request == "opt_out":
        if asked and asked.request == "opt_out":
            asked = replace(
                asked, doubtful=worded.asked.doubtful, goes_on=asked.goes_on or worded.asked.goes_on
            )
        else:
            reason = f"{worded.asked.reason} That overrules the LLM, which missed it."
            asked = replace(worded.asked, reason=reason)
    is_answered = found.answer and (found.answer.value is not None or found.answer.about)
    if asked and asked.request == "question" and (is_answered or (found.choice and found.choice.path)):
        asked, question = None, effect.text
    spoken = None if worded.asked and worded.asked.request == "language" else worded.language
    return replace(found, asked=asked, question=question, language=found.language or spoken)


async def _with_requests(effect: Understand, found: Reading, seconds: float | None = None) -> Reading:
    """The request is an LLM's where it gave a verdict, and else the built-in spotter's."""

    async def spot(how: Callable[[Understand], Reading], seconds: float | None = None) -> Reading:
        return await _safely(threads.run(partial(how, effect), threads.spotting, seconds), effect)

    if found.judged:
        return _judged(effect, found, await spot(local.spot_by_wording))

    spotted = await spot(local.spot, seconds)
    if spotted.failure:
        spotted = await spot(local.spot_by_wording)
    found = replace(found, asked=spotted.asked, language=spotted.language)
    return await _beside(effect, replace(found, failure=found.failure or spotted.failure))


async def _beside(effect: Understand, found: Reading) -> Reading:
    """If the rest of the words can't be read, the request still stands."""
    if not (found.asked or found.answer or found.choice or effect.has_no_path):
        return found
    try:
        return await threads.run(partial(read_beside, effect, found), threads.spotting, threads.SECONDS)
    except Exception as error:
        logger.warning("Only the request was read from a turn. %s", cause_of(error))
        return found


async def _safely(work: Awaitable[Reading], effect: Understand, model: str = local.MODEL) -> Reading:
    try:
        return await work
    except Exception as error:
        return Reading(id=effect.id, model=model, failure=cause_of(error))
