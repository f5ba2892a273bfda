"""A call's line, in sound: what joins its loop to a transport."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from django.conf import settings

from calls.live.line import Line, Rehearsal
from calls.voice import fixed_lines, whole_answers
from calls.voice.detector import NO_FRAMES
from calls.voice.early_sound import EarlySound
from calls.voice.listening_in import BEHIND, Earpiece
from calls.voice.mailbox import Mailbox
from calls.voice.playback import OutgoingSpeech, Playback
from calls.voice.recording import Recording
from calls.voice.timings import Stopwatch
from calls.voice.turn_taker import SpokenTurn, TurnTaker
from flows.engine import State, inputs
from flows.engine.effects import Ended, Expect, Transfer
from flows.engine.secrets import hides_digits
from flows.engine.veil import asked_privately
from flows.spec import Flow
from flows.spec.text import Piece
from integrations.speech import transport as wire
from integrations.speech.accounts import NO_ACCOUNTS, Accounts
from integrations.speech.base import Hint, Listener, SpeechFailed, Urgency
from integrations.speech.fallbacks import Ledger
from integrations.speech.listeners import Listeners
from integrations.speech.saying import Splitter
from integrations.speech.voices import Voices

logger = logging.getLogger(__name__)

KEYS = frozenset("0123456789*#")
# More than any finger or dialler presses. Each key is work for the engine, so a flood would stall the server.
MOST_KEYS, KEY_SECONDS = 100, 10
LAST_WORDS_SECONDS = 20
NOTICED_WITHIN = 1.0  # seconds of speech before a turn is known to have begun
LOOK_AHEAD_AFTER = 1.0  # seconds on a step, so that its own line is made first
TRANSFER_SECONDS = 480  # more than the longest brief takes


class VoiceLine(Line):
    """It is the loop's `Line` and the turn taker's `Audience`. `close` ends every task that it starts."""

    def __init__(
        self,
        flow: Flow,
        state: State,
        transport: wire.Transport,
        *,
        may_be_mailbox: bool,
        accounts: Accounts = NO_ACCOUNTS,
    ) -> None:
        self.hint = Hint(state.language)
        self.secret = hides_digits(flow, state)
        self._last_words_began = self._unread_since = math.inf
        self.hung_up = False
        self.recording = Recording(transport.rate) if flow.settings.record else None
        self._flow, self._first_state, self._transport = flow, state, transport
        self._accounts, self._ledger = accounts, Ledger()
        self._voices = Voices(flow, transport.rate, accounts, self._ledger)
        self._early_sound = EarlySound(self._voices, self._start)
        is_private = flow.has_private and bool(asked_privately(flow, state.step))
        self._expected = Expect(None, (), state.language, secret=False, private=is_private)
        self._listeners: dict[bool, Listener] = {}
        self._mailbox = Mailbox(may_be_mailbox and flow.settings.voicemail != "off")
        self._turns = TurnTaker(
            self, self._listener, self._mailbox, transport.rate, settings.CALLPATH_END_OF_TURN
        )
        self._playback = Playback(transport, self.recording)
        self._earpiece: Earpiece | None = None
        self._last_heard_at = -math.inf
        self._stopwatch = Stopwatch()
        self._keys_at: deque[float] = deque(maxlen=MOST_KEYS)
        self._tasks: set[asyncio.Task[None]] = set()
        self._speech: OutgoingSpeech | None = None  # the latest, which may be over
        self._speaking: asyncio.Task[None] | None = None
        self._clearing: asyncio.Task[None] | None = None
        self._looking_ahead: asyncio.Task[None] | None = None
        self._voice_failed = self._owes_an_answer = False
        self._early: list[inputs.Input] = []
        self._to_loop: Callable[[inputs.Input], None] = self._early.append

    async def prepare(self) -> None:
        """The listener loads meanwhile, and may take until the welcome is over."""
        self._start(self._load_listener())
        self._start(self._receive())
        await fixed_lines.prepare_opening(self._voices, self._flow, self._first_state)

    def keep_recording(self, keep_up: Callable[[Callable[[], float]], Coroutine[Any, Any, None]]) -> None:
        self._start(keep_up(lambda: min(self._open_since, time.monotonic() - NOTICED_WITHIN)))

    @property
    def _open_since(self) -> float:
        """When the words began that may yet be masked."""
        return min(self._unread_since, self._turns.began or math.inf)

    async def close(self) -> None:
        if self.recording and not self.hung_up and self._open_since < math.inf:
            self.recording.erase_caller(self._open_since)  # Whoever carries the call on never reads them.
        self._pass_sound_to(None)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._voices.close()
        for listener in self._listeners.values():
            await listener.close()
        # These hold the line in turn, and would keep the whole call until the next search for garbage.
        del self._turns, self._early_sound, self._listeners, self._to_loop
        self._speech = None

    # What the loop asks for.

    def open(self, post: Callable[[inputs.Input], None]) -> None:
        self._to_loop = post
        for happened in self._early:
            post(happened)
        if self.recording:
            self.recording.begin(time.time() - (self._first_state.started_at or time.time()))
        self._start(fixed_lines.prepare_the_rest(self._voices, self._flow, self._first_state))

    def begin(self, speech: int, language: str, *, fixed: bool) -> None:
        if self._speech:
            self.drop(self._speech.id)
        stand_in, self._voice_failed, self._owes_an_answer = self._voice_failed, False, False

        def synthesise(text: str, urgency: Urgency, is_private: bool) -> AsyncIterator[np.ndarray]:
            if urgency == Urgency.NOW and (made := self._early_sound.take(text, language)):
                return made
            if stand_in:
                return self._voices.say_without_provider(text, language)
            return self._voices.say(text, language, keep=fixed and not is_private, urgency=urgency)

        self._speech = OutgoingSpeech(speech, Splitter(language, is_streamed=not fixed), synthesise)
        self._speaking = self._start(self._speak(self._speech))

    def say(self, speech: int, piece: Piece) -> None:
        if self._speech and self._speech.id == speech:
            self._speech.add(piece)
            if not piece.private:
                self.hint = replace(self.hint, question=(self.hint.question + piece.text)[-300:])

    def finish(self, speech: int) -> None:
        if self._speech and self._speech.id == speech:
            self._speech.add(None)
            self.hint = replace(self.hint, question=f"{self.hint.question} ")

    def drop(self, speech: int) -> None:
        if self._speech and self._speech.id == speech and self._speaking and self.is_speaking:
            self._speaking.cancel()
            self._speaking = None
            self._speech.ends, self._speech.cut = time.monotonic(), True
            if self._speech.sent:
                self._clearing = self._start(self._playback.clear())

    def played(self) -> str:
        return self._speech.heard_by(min(time.monotonic(), self._speech.ends)) if self._speech else ""

    def timings(self, speech: int) -> dict[str, int]:
        return self._stopwatch.take(speech)

    def expect(self, expected: Expect) -> None:
        self.hint = Hint(expected.language, expected.type, expected.choices)
        self._expected, self.secret = expected, expected.secret
        if self.secret and self._turns.began:
            for copy in self._playback.copies:
                copy.erase_caller(self._turns.began)

    def erase_sound(self, seconds: float) -> None:
        for copy in self._playback.copies:
            copy.erase_caller(min(self._last_words_began, time.monotonic() - seconds))

    def listen_in(self) -> None:
        if not self._earpiece:
            self._earpiece = Earpiece(self._transport.rate)
            self._playback.copies.append(self._earpiece)
            self._start(self._be_heard(self._earpiece))
        self._earpiece.asked_at = time.monotonic()

    def settle_sound(self, *, is_all_read: bool) -> list[tuple[float, float]]:
        if is_all_read:
            self._unread_since = math.inf
        return self.recording.take_silences() if self.recording else []

    def if_it_ended(self, text: str) -> inputs.Heard | None:
        paused = self._turns.paused
        return self._as_heard(paused) if paused and paused.text == text else None

    def rehearse(self, language: str, *, fixed: bool, is_a_guess: bool) -> Rehearsal:
        with suppress(SpeechFailed):  # It is told when the speech is said.
            # On this machine, a wrong guess would take the processor from the right one.
            if not (is_a_guess and self._voices.is_local(language)):
                return self._early_sound.rehearse(language, fixed=fixed)
        return super().rehearse(language, fixed=fixed, is_a_guess=is_a_guess)

    def look_ahead(self, state: State) -> None:
        if self._looking_ahead:
            self._looking_ahead.cancel()
        self._looking_ahead = self._start(self._prepare_the_next(state))

    def transfer(self, transfer: Transfer) -> None:
        self._start(self._transfer(transfer))

    async def hang_up(self, ended: Ended | None = None) -> None:
        if not self.hung_up:
            self.hung_up = True
            try:
                await self._transport.hang_up()
            except Exception:  # The outcome is stored, and nothing is left to try.
                logger.exception("Call %s could not be hung up.", self._first_state.call.get("id"))

    # What the turn taker finds.

    @property
    def is_speaking(self) -> bool:
        return bool(self._speaking and not self._speaking.done())

    def is_whole(self, text: str) -> bool:
        wanted = self._expected
        return whole_answers.is_whole(text, wanted.language, wanted.type, wanted.pattern, wanted.region)

    def talking(self, text: str) -> None:
        self._post(inputs.Talking(text=text))

    def heard(self, utterance: SpokenTurn) -> None:
        speech, heard = self._speech, self._as_heard(utterance)
        self._last_words_began, self._last_heard_at = utterance.began, time.monotonic()
        if utterance.text:
            self._unread_since = min(self._unread_since, utterance.began)
        if (
            utterance.text
            and not self.is_speaking
            and (heard.timing in (None, "end") or (speech and speech.cut))
        ):
            self._stopwatch.turn(utterance.ended, utterance.closed, time.monotonic())
        self._owes_an_answer = self._owes_an_answer or bool(utterance.text)
        self._post(heard)

    def _as_heard(self, utterance: SpokenTurn) -> inputs.Heard:
        speech, timing = self._speech, None
        if speech and (utterance.began < speech.ends or self.is_speaking):
            timing = speech.timing_of(utterance.began, utterance.ended)
        return inputs.Heard(text=utterance.text, timing=timing, alternatives=utterance.alternatives)

    def machine(self, ready: bool) -> None:
        self._post(inputs.MachineAnswered(ready=ready))

    def failed(self, message: str) -> None:
        self._post(inputs.Faulted(message=message))

    # Its tasks.

    def _post(self, happened: inputs.Input) -> None:
        if isinstance(happened, inputs.FromTheLine):
            ledger = self._ledger
            happened = replace(happened, stood_in=ledger.take_notes(), speech_used=ledger.take_use())
        self._to_loop(happened)

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("The line of call %s failed.", self._first_state.call.get("id"), exc_info=error)
            cause = str(error) if isinstance(error, SpeechFailed) else "An internal error."
            self._post(inputs.Faulted(message=f"The call's sound stopped. {cause}", fatal=True))

    def _listener(self, secret: bool) -> Listener:
        if secret not in self._listeners:
            self._listeners[secret] = Listeners(
                self._flow, self._accounts, self._ledger, lambda: secret or self._expected.private
            )
        return self._listeners[secret]

    async def _load_listener(self) -> None:
        with suppress(SpeechFailed):  # It fails again, and is recorded, when the caller speaks.
            await self._listener(False).load()

    async def _prepare_the_next(self, state: State) -> None:
        await asyncio.sleep(LOOK_AHEAD_AFTER)
        await fixed_lines.prepare_the_next(self._voices, self._flow, state, settings.CALLPATH_DRAFTS)

    async def _receive(self) -> None:
        listening = self._start(self._turns.run())
        self._pass_sound_to(self._hear)
        while not isinstance(incoming := await self._transport.receive(), wire.Closed):
            self._take(incoming)
        if self._speech and self.is_speaking:
            self.drop(self._speech.id)
        self._turns.finish()
        await asyncio.wait([listening], timeout=LAST_WORDS_SECONDS)
        self._post(inputs.Faulted(message=incoming.fault, fatal=True) if incoming.fault else inputs.HungUp())

    def _take(self, incoming: wire.Incoming) -> None:
        now = time.monotonic()
        match incoming:
            case wire.Audio(samples):
                self._hear(samples)
            case wire.Key(key) if key in KEYS:
                if len(self._keys_at) == MOST_KEYS and now - self._keys_at[0] < KEY_SECONDS:
                    return
                self._keys_at.append(now)
                self._stopwatch.turn(now, now, now)
                self._post(inputs.Pressed(key=key))
            case wire.Marked(name) if self._speech and name == str(self._speech.id):
                self._speech.marked.set()
            case wire.Dropped(heard_out):
                self._start(self._hear_out(heard_out))

    async def _be_heard(self, earpiece: Earpiece) -> None:
        def unscreened_since() -> float:
            is_fresh = time.monotonic() < self._last_heard_at + BEHIND
            return self._last_words_began if is_fresh else self._turns.began or math.inf

        await earpiece.send(self._first_state.call["id"], unscreened_since)
        self._playback.copies.remove(earpiece)
        self._earpiece = None

    async def _hear_out(self, heard_out: asyncio.Event) -> None:
        while not heard_out.is_set():
            await asyncio.sleep(NO_FRAMES)
            if self._turns.began is None and not self._owes_an_answer:
                heard_out.set()

    def _pass_sound_to(self, hear: Callable[[np.ndarray], None] | None) -> None:
        if isinstance(arrivals := getattr(self._transport, "incoming", None), wire.Arrivals):
            arrivals.on_sound = hear

    def _hear(self, samples: np.ndarray) -> None:
        self._turns.feed(samples)
        for copy in self._playback.copies:
            copy.caller(samples, time.monotonic(), secret=self.secret or self._turns.secret)

    async def _speak(self, speech: OutgoingSpeech) -> None:
        if self._clearing:
            await asyncio.wait([self._clearing])
        try:
            await self._playback.play(
                speech, lambda: self._stopwatch.first_sound(speech.id, speech.written, speech.begins)
            )
        except SpeechFailed as failure:
            self._voice_failed, speech.ends = True, time.monotonic()
            self.failed(f"Speaking failed: {failure}")
        else:
            self._post(inputs.Played(id=speech.id))

    async def _transfer(self, transfer: Transfer) -> None:
        failure = dialled = ""
        try:
            async with asyncio.timeout(TRANSFER_SECONDS):
                dialled = await self._transport.transfer(transfer) or ""
        except wire.TransferFailed as error:
            failure = str(error) or "Nobody answered."
        except TimeoutError:
            failure = f"The carrier gave no result within {TRANSFER_SECONDS} s."
        self._post(inputs.TransferEnded(failure=failure, dialled=dialled))
