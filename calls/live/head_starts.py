"""Model requests, and sound, that start before the call knows that it needs them.

The engine is pure, so it can be run on a supposed input to see what it would ask next. A head start is
used only when the call makes that very request. Until then it says nothing, calls no tool and stores nothing.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from calls.live.late_reasons import for_the_engine
from calls.live.line import Line, Rehearsal
from calls.understanding.llm.early_reading import EarlyReading
from calls.understanding.mind import Mind
from flows import engine
from flows.engine import State, effects, inputs
from flows.engine.secrets import unfinished
from flows.spec import Flow
from flows.spec.text import Piece
from integrations.llm.chat import CHARACTERS_A_TOKEN

logger = logging.getLogger(__name__)

# How often calls have left each step by each path. The empty path stands for none.
PathCounts = Counter[tuple[str, str]]
ModelEffect = effects.Reply | effects.Understand
# Of a turn's pauses, how many have their words read, and how many of those have replies guessed at too.
PAUSES_READ, PAUSES_GUESSED = 6, 2


@dataclass
class HitCount:
    hits: int = 0
    misses: int = 0
    tokens: int = 0  # of those that weren't used


@dataclass(eq=False)
class HeadStart:
    effect: ModelEffect
    is_remote: bool
    task: asyncio.Task[inputs.Replied | inputs.Reading] = field(init=False)
    written: list[Piece] = field(default_factory=list)
    listener: Callable[[Piece], None] | None = None

    def say(self, piece: Piece) -> None:
        self.written.append(piece)
        if self.listener:
            self.listener(piece)

    def speak_through(self, listener: Callable[[Piece], None]) -> None:
        self.listener = listener
        for piece in self.written:
            listener(piece)

    def cancel(self) -> None:
        if not self.task.cancel() and isinstance(answer := self.task.result(), EarlyReading):
            answer.rest.cancel()

    @property
    def has_failed(self) -> bool:
        return self.task.done() and bool(self.task.result().failure)

    @property
    def tokens(self) -> int:
        """A server reports no usage for a request that was cut off, so that is estimated from its length."""
        answer = self.task.result() if self.task.done() else None
        if answer and not isinstance(answer, EarlyReading) and (answer.input_tokens or not answer.provider):
            return answer.input_tokens + answer.output_tokens
        texts = [message.text for message in self.effect.conversation]
        texts += [piece.text for piece in self.written]
        if isinstance(self.effect, effects.Reply):
            texts += [self.effect.briefing, self.effect.instructions]
        return sum(map(len, texts)) // CHARACTERS_A_TOKEN if self.is_remote else 0


class HeadStarts:
    """One call's head starts. At most `most` replies are guessed at for the same words."""

    def __init__(self, flow: Flow, mind: Mind, most: int, traffic: PathCounts) -> None:
        self._flow = flow
        self._mind = mind
        self._most = most
        self._traffic = traffic
        self._open: list[HeadStart] = []
        self._words: inputs.Heard | None = None  # those of a pause, which the open ones are for
        self._pauses = 0
        self._taken: HeadStart | None = None  # since the last input
        self._tally = HitCount()

    def open(self, line: Line, tasks: asyncio.TaskGroup) -> None:
        self._line, self._tasks = line, tasks

    def take(self, effect: ModelEffect) -> HeadStart | None:
        """The head start on this very request, which is then the taker's to await or cancel."""
        rivals = [early for early in self._open if _is_reply(early.effect) == _is_reply(effect)]
        found = next((early for early in rivals if early.effect == effect and not early.has_failed), None)
        if found:
            self._open.remove(found)
            self._taken = self._taken if _is_reply(effect) else found
            self._tally.hits += found.is_remote
        elif any(early.is_remote for early in rivals):
            self._tally.misses += 1
        return found

    def follow(self, happened: inputs.Input, state: State, wanted: list[effects.Effect]) -> None:
        """After each input: cancel those that it has made useless, and start those that it suggests."""
        if not self._most:
            return
        taken, self._taken = self._taken, None
        if state.talking is None:
            self._words, self._pauses = None, 0
        if request := _awaited(state, wanted):
            if not taken or taken.effect != request:
                self.cancel()
                self._guess_replies(state, request)
            elif not (self._open or taken.task.done()):
                self._guess_replies(state, request)
        elif isinstance(happened, inputs.Talking) and happened.text:
            self._use_the_pause(state, happened.text)
        elif not (state.talking or (state.wait and state.wait.on in ("read", "decision"))):
            self.cancel()

    def cancel(self, but: list[effects.Effect] | None = None) -> None:
        for early in [early for early in self._open if early.effect not in (but or ())]:
            self._tally.tokens += early.tokens
            early.cancel()
            self._open.remove(early)

    def tally(self) -> HitCount:
        """What has been counted since the last time."""
        tally, self._tally = self._tally, HitCount()
        return tally

    def _use_the_pause(self, state: State, text: str) -> None:
        words = self._line.if_it_ended(text)
        if state.is_busy or (self._words and self._words == (words or replace(self._words, text=text))):
            return
        self.cancel()
        self._words = words
        # Half of a card number is sent nowhere.
        if words and self._pauses < PAUSES_READ and unfinished(state, text) == text:
            self._pauses += 1
            self._go_on(state, words)

    def _go_on(self, state: State, supposed: inputs.Input) -> None:
        """All that would follow is known, if the turn is over: so whatever else was started is wrong."""
        after, wanted = self._suppose(state, supposed)
        if isinstance(supposed, inputs.Reading):
            self.cancel(but=[*wanted, *(e.effect for e in self._open if not _is_reply(e.effect))])
        for effect in wanted:
            if isinstance(effect, effects.Speak):
                rehearse = self._line.rehearse(effect.language, fixed=True, is_a_guess=False)
                for piece in (*effect.pieces, None):
                    rehearse(piece)
            elif isinstance(effect, effects.Reply):
                self._write(effect, is_a_guess=False)
        if request := _awaited(after, wanted):
            self._read(after, request)
            if self._pauses <= PAUSES_GUESSED:
                self._guess_replies(after, request)

    def _guess_replies(self, state: State, decide: effects.Understand) -> None:
        """A built-in model's guesses would only take the processor from the request that counts."""
        if not decide.needs_path:
            return
        # A reply that depends on fields can't be foreseen. No path comes first, so a stay never waits.
        paths = [offer.id for offer in decide.offers if not offer.collect]
        paths.sort(key=lambda path: -self._traffic[decide.step, path])
        guesses: list[effects.Reply] = []
        for path in (None, *paths):
            _, wanted = self._suppose(state, inputs.Reading(id=decide.id, choice=inputs.Choice(path=path)))
            for effect in wanted:
                if isinstance(effect, effects.Reply) and self._is_remote(effect) and effect not in guesses:
                    guesses.append(effect)
                    self._write(effect, is_a_guess=True)
            if len(guesses) >= self._most:
                return

    def _suppose(self, state: State, supposed: inputs.Input) -> tuple[State, list[effects.Effect]]:
        try:
            return engine.advance(self._flow, state, replace(supposed, at=time.time()))
        except Exception:  # It ends the call only if it really comes to this.
            logger.exception("The engine failed on a guess in call %s.", state.call.get("id"))
            return state, []

    def _is_remote(self, effect: ModelEffect) -> bool:
        return bool(self._mind.providers.llm_for(effect.model, "reply" if _is_reply(effect) else "decision"))

    def _read(self, state: State, effect: effects.Understand) -> None:
        early = HeadStart(effect, self._is_remote(effect))

        async def ask() -> inputs.Reading:
            reading = await self._mind.understand(effect)
            if early in self._open and not reading.failure:
                self._go_on(state, for_the_engine(replace(reading, id=effect.id)))
            return reading

        early.task = self._tasks.create_task(ask())
        self._open.append(early)

    def _write(self, effect: effects.Reply, *, is_a_guess: bool) -> None:
        rehearse = self._line.rehearse(effect.language, fixed=False, is_a_guess=is_a_guess)
        early = next((early for early in self._open if early.effect == effect), None)
        if not early:
            early = HeadStart(effect, self._is_remote(effect))
            early.task = self._tasks.create_task(self._mind.reply(effect, early.say))
            self._open.append(early)
        early.speak_through(rehearse)
        early.task.add_done_callback(lambda _: self._rehearse_the_end(early, rehearse))

    def _rehearse_the_end(self, early: HeadStart, rehearse: Rehearsal) -> None:
        if early in self._open and not early.task.cancelled() and not early.has_failed:
            rehearse(None)


def _awaited(state: State, wanted: list[effects.Effect]) -> effects.Understand | None:
    """The reading that the call's course hangs on, if it has just been asked for."""
    asked = (effect for effect in wanted if isinstance(effect, effects.Understand))
    return next((effect for effect in asked if state.wait and state.wait.id == effect.id), None)


def _is_reply(effect: ModelEffect) -> bool:
    return isinstance(effect, effects.Reply)
