"""Turns the caller's sound into words: a few while they still speak, and all of them when their turn ends."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from calls.voice.detector import Detector
from calls.voice.mailbox import Mailbox
from calls.voice.patience import MID_SENTENCE, patience
from flows.engine.digits import mask_digits
from integrations.speech.activity import TAIL_FRAMES, Stretch
from integrations.speech.base import Hint, Listener, Session, SpeechFailed, TurnEnd, Words
from integrations.speech.silero import FRAME_SECONDS

PAUSE = TAIL_FRAMES * FRAME_SECONDS
# Seconds of new speech between two partials: over the agent; when it may be a greeting or a noise again;
# and otherwise, to rule out a steady noise.
OVER_THE_AGENT, IN_DOUBT, OTHERWISE = 0.25, 0.75, 3.0
LONG_TURN, LONGEST_TURN = 6, 60


@dataclass(frozen=True)
class SpokenTurn:
    """A caller's turn, with when it began, when its last word ended, and when the pause ended it."""

    text: str
    began: float
    ended: float
    closed: float
    alternatives: tuple[str, ...] = ()


class Audience(Protocol):
    """Who the words go to, and what they know about the call."""

    hint: Hint
    secret: bool

    @property
    def is_speaking(self) -> bool: ...

    def is_whole(self, text: str) -> bool: ...

    def talking(self, text: str) -> None: ...

    def heard(self, utterance: SpokenTurn) -> None: ...

    def machine(self, ready: bool) -> None: ...

    def failed(self, message: str) -> None: ...


class TurnTaker:
    """Pauses are measured on the stream's clock, so a busy machine doesn't mistake its delay for one."""

    began: float | None  # when the turn under way began
    secret: bool  # whether any of it was spoken on a secret step
    paused: SpokenTurn | None  # the turn, if this pause proves to be its end

    def __init__(
        self,
        audience: Audience,
        listener: Callable[[bool], Listener],
        mailbox: Mailbox,
        rate: int,
        usual_pause: float,
    ) -> None:
        self._audience = audience
        self._listener = listener  # given whether the sound is secret
        self._mailbox = mailbox
        self._usual_pause = usual_pause
        self._detector = Detector(rate)
        self._stretch = Stretch()
        self._session: Session | SpeechFailed | None = None
        self._follows_turns = False  # Its partials say when the words are all in.
        self._passed_on = 0  # the frames that it has had
        self._partials: asyncio.Task[None] | None = None
        self._whole: asyncio.Task[Words | SpeechFailed] | None = None
        self._noisy = False  # The last sound had no words, so the next must show some before it counts.
        self._forget()

    def feed(self, samples: np.ndarray) -> None:
        self._detector.feed(samples)

    def finish(self) -> None:
        """No more sound will come. `run` returns once the last words are known."""
        self._detector.finish()

    async def run(self) -> None:
        try:
            while frame := await self._detector.read(urgent=self._stretch.begun or self._mailbox.found):
                await self._step(*frame)
            if self._stretch.begun:  # "Stop calling me", and a click.
                await self._all_words()
        finally:
            self._detector.finish()
            self._forget()

    async def _step(self, frame: np.ndarray, chance: float, at: float) -> None:
        stretch = self._stretch
        stretch.add(frame, chance)
        if self._mailbox.greeting_ends(frame, speaking=not stretch.quiet):
            self._audience.machine(ready=True)
        if not stretch.begun:
            return
        self._pass_on(frame)
        if self.began is None:
            self.began = at - FRAME_SECONDS
            if not self._noisy:
                self._audience.talking("")

        if not stretch.quiet:
            self._ended, self.paused, self._is_over = at, None, False
            self._drop_whole()
        if stretch.seconds >= LONGEST_TURN or self._only_noise or self._is_over:
            self._end_turn(await self._all_words(), at)
        elif stretch.quiet >= self._usual_pause:
            words = await self._all_words()
            if isinstance(words, SpeechFailed) or stretch.quiet >= self._usual_pause * self._patience(
                words.text
            ):
                self._end_turn(words, at)
        elif not self._follows_turns and stretch.quiet >= PAUSE * (1 if stretch.seconds < LONG_TURN else 2):
            # So the words are usually known by the time the pause proves to be the end.
            self._all_words()

    def _pass_on(self, frame: np.ndarray) -> None:
        """A turn that runs into a secret step begins again with the local listener."""
        if self._session is None or (self._audience.secret and not self.secret):
            self._drop_session()
            self.secret = self._audience.secret
            try:
                listener = self._listener(self.secret)
                self._session = listener.listen(self._audience.hint, self._pace)
                self._follows_turns = listener.follows_turns
                self._partials = asyncio.create_task(self._follow(self._session))
            except SpeechFailed as failure:  # It is told when the turn ends.
                self._session = failure
        if not isinstance(self._session, SpeechFailed):
            for kept in self._stretch.frames[self._passed_on :]:
                self._session.add(kept, is_speech=kept is frame and not self._stretch.quiet)
            self._passed_on = len(self._stretch.frames)

    def _patience(self, words: str) -> float:
        usual = patience(words, self._audience.hint, is_whole=self._audience.is_whole(words))
        return max(usual, MID_SENTENCE if self._mailbox.suspects(words) else 0)

    def _pace(self) -> float:
        if self._audience.is_speaking and not self._mailbox.found:
            return OVER_THE_AGENT
        return IN_DOUBT if self._mailbox.is_listening or self._noisy else OTHERWISE

    async def _follow(self, session: Session) -> None:
        with suppress(SpeechFailed):  # The final words say so, if they fail too.
            async for words in session.partials():
                if not (self._whole and self._whole.done()):
                    self._only_noise = not words.text and words.seconds > OTHERWISE
                    has_caught_up = words.seconds > self._stretch.seconds
                    told = self._tell(words, are_all=bool(words.ending) or has_caught_up)
                    is_sure = bool(self.paused) and words.ending == TurnEnd.SURE
                    self._is_over = is_sure and self._patience(told.text) == 1

    def _all_words(self) -> asyncio.Task[Words | SpeechFailed]:
        async def listen(session: Session | SpeechFailed) -> Words | SpeechFailed:
            if isinstance(session, SpeechFailed):
                return session
            try:
                return self._tell(await session.final(self._audience.hint), are_all=True)
            except SpeechFailed as failure:
                return failure

        assert self._session
        self._whole = self._whole or asyncio.create_task(listen(self._session))
        return self._whole

    def _tell(self, words: Words, *, are_all: bool) -> Words:
        # The call may have left the secret step by the time these words reach it. Another guess may hold
        # the same digits as words that no mask would find, so there are none.
        words = Words(mask_digits(words.text), words.seconds) if self.secret else words
        text = words.text
        if self._mailbox.recognises(text, whole=False):
            self._audience.machine(ready=False)
        self.paused = (
            self._utterance(words, self._ended) if text and are_all and self._stretch.quiet else None
        )
        if text:
            self._noisy = False
            self._audience.talking(text)
        return words

    def _end_turn(self, words: Words | SpeechFailed, at: float) -> None:
        if isinstance(words, SpeechFailed):
            self._audience.failed(f"Listening failed: {words}")
        else:
            if self._mailbox.recognises(words.text, whole=True):
                self._audience.machine(ready=False)
            self._noisy = not words.text
            self._audience.heard(self._utterance(words, at))
        self._forget()

    def _utterance(self, words: Words, at: float) -> SpokenTurn:
        return SpokenTurn(words.text, self.began or at, self._ended, at, words.alternatives)

    def _drop_whole(self) -> None:
        if self._whole:
            self._whole.cancel()
        self._whole = None

    def _drop_session(self) -> None:
        if self._partials:
            self._partials.cancel()
        self._session, self._passed_on = None, 0

    def _forget(self) -> None:
        self._drop_session()
        self._drop_whole()
        self._stretch.reset()
        self.began, self.secret, self.paused = None, False, None
        self._ended = 0.0
        self._only_noise = self._is_over = False
