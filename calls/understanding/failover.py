"""Asking a flow's LLMs in order until one answers, all within one deadline."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, TypeVar

from channels.db import database_sync_to_async
from django.conf import settings

from calls.understanding.providers import DECISIONS, Candidate, Job, Providers
from flows.engine.inputs import ModelAnswer
from flows.models import Workspace
from flows.spec.base import Model
from integrations.llm import ModelFailed, Question, complete, connect, decide, stream
from integrations.local.hub import ModelUnavailable

logger = logging.getLogger(__name__)

A = TypeVar("A", bound=ModelAnswer)

# When the first choice has used this share of the deadline, the others start, to be ready when it is over.
HEDGE = 0.5
LOOK_SECONDS = 0.1
BUILT_IN_NAME = "The built-in model"


def _nothing() -> None: ...


@dataclass(eq=False)
class Attempt(Generic[A]):
    """One LLM's go. A reply is `begun` with its first words, and then has no deadline but its own."""

    candidate: Candidate
    started: float = 0
    begun: bool = False
    task: "asyncio.Task[A] | None" = None
    on_lead: Callable[[], None] = field(default=_nothing)


class Failover(Generic[A]):
    def __init__(self, providers: Providers, choice: Model, job: Job) -> None:
        self.attempts = [Attempt[A](each) for each in providers.candidates(choice, job)]
        self.has_builtin = choice.fallback != () and not providers.alone
        self.leader: Attempt[A] | None = None  # the one whose answer counts
        self._providers, self._job = providers, job
        self._causes: list[tuple[Candidate, str]] = []
        self._spent: list[tuple[str, int, int]] = []

    async def run(
        self,
        ask: Callable[[Attempt[A]], Awaitable[A]],
        seconds: float,
        fault_of: Callable[[A], str] = lambda answer: answer.failure,
    ) -> A | None:
        """The first sound answer; or else the first faulty one, for what it does hold; or else None."""
        with suppress(ModelFailed):  # The request will say so again.
            await connect(self.attempts[0].candidate.llm.server)
        began, faulty = time.monotonic(), None

        def start(attempt: Attempt[A]) -> None:
            if not attempt.task and not self._skipped(attempt.candidate):
                attempt.started, attempt.task = time.monotonic(), asyncio.ensure_future(ask(attempt))

        try:
            for index, attempt in enumerate(self.attempts):
                self.leader, candidate = attempt, attempt.candidate
                attempt.on_lead()
                start(attempt)
                while (task := attempt.task) and not task.done():
                    waited = time.monotonic() - began
                    if attempt.begun:
                        await asyncio.wait([task])
                    elif waited >= seconds or self._skipped(candidate, only_silent=True):
                        break
                    else:
                        for later in self.attempts[index + 1 :] if waited >= seconds * HEDGE else ():
                            start(later)
                        await asyncio.wait([task], timeout=min(LOOK_SECONDS, seconds - waited))
                answer = self._outcome(attempt, seconds, fault_of)
                if answer and not fault_of(answer):
                    return answer
                faulty = faulty or answer
                if attempt.begun:
                    break
            return faulty
        finally:
            for attempt in self.attempts:
                if (task := attempt.task) and not task.cancel() and not task.cancelled():
                    task.exception()  # Or asyncio would log a failure that nobody needed.
                attempt.task, attempt.on_lead = None, _nothing  # Both hold the attempt in turn.

    @property
    def cause(self) -> str:
        """Why those that failed did."""
        if len(self._causes) == 1:
            return self._causes[0][1]
        return " ".join(f"{candidate}: {cause}" for candidate, cause in self._causes)

    def account(self, answer: A, stand_in: str = "") -> A:
        """With who stood in, and every token that was spent."""
        assert self.leader
        failed = [candidate for candidate, _ in self._causes]
        if failed and self.leader.candidate not in failed:
            stand_in = str(self.leader.candidate)
        spent = [each for each in self._spent if each[1] or each[2]]
        # An answer that is used before its end has no count yet, and is still its provider's.
        own = (answer.provider, answer.input_tokens, answer.output_tokens)
        provider, read, written = own = own if answer.provider or not spent else spent[-1]
        if own in spent:
            spent.remove(own)
        return replace(
            answer,
            provider=provider,
            input_tokens=read,
            output_tokens=written,
            also_spent=tuple(spent),
            stood_in=f"{stand_in} stood in for {failed[0]}. {self.cause}" if stand_in and failed else "",
            remark=" ".join(dict.fromkeys(self.leader.candidate.llm.remarks)),
        )

    def _outcome(self, attempt: Attempt[A], seconds: float, fault_of: Callable[[A], str]) -> A | None:
        candidate, task, answer = attempt.candidate, attempt.task, None
        if not task or not task.done():
            if not (cause := self._skipped(candidate)):
                late = "answer" if self._job == "decision" else "begin its reply"
                cause = f"The model didn't {late} within {seconds:g} s."
                self._report(candidate, cause, attempt.started, silent=True)
            if task:
                task.cancel()
        elif error := task.exception():
            cause = cause_of(error)
            if isinstance(error, ModelFailed):
                self._spent.append((candidate.name, *error.spent))
                if error.is_outage:
                    self._report(candidate, cause, attempt.started, no_credit=error.no_credit)
        else:
            answer = replace(task.result(), provider=candidate.name)
            candidate.service.worked()
            self._spent.append((candidate.name, answer.input_tokens, answer.output_tokens))
            cause = fault_of(answer)
        if cause:
            self._causes.append((candidate, cause))
        return answer

    def _skipped(self, candidate: Candidate, only_silent: bool = False) -> str:
        if self._providers.alone:
            return ""
        # A server that hangs for one job or model mostly does for all, and a try in the background will tell.
        if other := candidate.service.silence_nearby():
            self._report(candidate, other.why, time.monotonic() - (time.time() - other.began), silent=True)
        outage = candidate.service.outage()
        if not outage or (only_silent and not outage.silent):
            return ""
        return f"It is skipped until it answers again. {outage.why}"

    def _report(self, candidate: Candidate, why: str, since: float, **kind: bool) -> None:
        if not self._providers.alone:
            retry = partial(_try_again, self._providers, candidate, self._job)
            candidate.service.failed(why, retry, since=since, **kind)


def deadline_of(job: Job) -> float:
    return settings.CALLPATH_DECISION_SECONDS if job == "decision" else settings.CALLPATH_FIRST_TOKEN_SECONDS


async def _try_again(providers: Providers, candidate: Candidate, job: Job) -> None:
    """The smallest request of the kind that failed, with nothing of any call in it."""
    if candidate.name in providers.added:  # Staff may have mended or removed it since.
        workspace = Workspace(pk=providers.workspace_id)
        providers = await database_sync_to_async(Providers.of, thread_sensitive=False)(workspace)
    if not (llm := providers.llm_for(candidate.choice, job)):
        return
    messages = [{"role": "user", "content": 'Answer with the JSON object {"ready": "yes"}.'}]
    schema = {"type": "object", "properties": {"ready": {"type": "string"}}, "required": ["ready"]}
    await connect(llm.server)
    try:
        async with asyncio.timeout(seconds := deadline_of(job)):
            if job == "reply":
                await stream(llm, messages, [], lambda _: None, first_seconds=seconds, stall_seconds=seconds)
            elif candidate.name == DECISIONS:
                await decide(llm, messages, {"ready": Question("Ready?", {"yes": "Yes.", "no": "No."})})
            else:
                await complete(llm, messages, name="ready", schema=schema | {"additionalProperties": False})
    except ModelFailed as failure:
        if failure.is_outage:
            raise


def cause_of(error: BaseException) -> str:
    if isinstance(error, ModelFailed | ModelUnavailable):
        return str(error)
    logger.error("A model request failed.", exc_info=error)
    return f"The model request failed with {type(error).__name__}. The server's log has the details."
