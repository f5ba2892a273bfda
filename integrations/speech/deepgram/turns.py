"""One turn of the caller's, put together from Deepgram's messages.

Deepgram may end several turns of its own within one of ours, since it doesn't know that a phone number has
more digits to come. Their words are joined.
"""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import numpy as np

from integrations.speech import hosted
from integrations.speech.audio import to_pcm
from integrations.speech.base import Hint, SpeechFailed, TurnEnd, Words, clean
from integrations.speech.deepgram.stream import CHUNK, CHUNK_SECONDS, DeepgramStream, Message
from integrations.speech.silero import FRAME_SECONDS

LINGER = 0.1  # Our detector hears speech for about so long after the last word.
LONGEST_FILL = 10  # seconds of silence, for a turn that was dropped or is never answered
GRACE = 0.4  # the wait for a message that isn't sure to come


class DeepgramTurn(ABC):
    path: str
    keep_alive = ""

    def __init__(self, stream: DeepgramStream) -> None:
        self._stream = stream
        self._pieces: list[list[str]] = []  # those that are final, each with its other guesses
        self._open = ""  # the words after them, which may still change
        self._ending = TurnEnd.NO
        self._frames = 0
        self._began = self._read_until = stream.seconds
        # On the stream's clock: where the speech ends, and how far the pieces are known to reach.
        self._speech_until = self._final_until = 0.0
        self._ended_after = -1.0  # where the speech ended when Deepgram last ended a turn unasked
        self._flushes: deque[float] = deque()
        self._is_quiet = False
        self._news = asyncio.Event()
        self._partials: asyncio.Queue[Words | SpeechFailed] = asyncio.Queue()
        self._told: tuple[str, TurnEnd] = ("", TurnEnd.NO)
        self._filling: asyncio.TimerHandle | None = None
        stream.on_news = self._take

    @property
    def is_settled(self) -> bool:
        """Whether no more words can come of the sound so far."""
        return not self._open and self._final_until >= self._speech_until

    def add(self, frame: np.ndarray, *, is_speech: bool) -> None:
        self._frames += 1
        self._stream.add(to_pcm(frame))
        self._is_quiet = not is_speech
        if is_speech:
            self._speech_until, self._ending = self._stream.seconds, TurnEnd.NO
        self._fill_soon()

    async def partials(self) -> AsyncIterator[Words]:
        while not isinstance(words := await self._partials.get(), SpeechFailed):
            yield words
        raise words

    async def final(self, hint: Hint) -> Words:
        self._is_quiet = True
        self._fill_soon()
        try:
            async with asyncio.timeout(hosted.deadline()):
                await self._catch_up()
                if not self.is_settled:
                    self._flushes.append(self._speech_until)
                    self._flush()
                    await self._wait_for_the_rest()
        except TimeoutError:
            raise SpeechFailed.late("Deepgram", hosted.deadline()) from None
        return self._words()

    def drop(self) -> None:
        if self._filling:
            self._filling.cancel()

    @abstractmethod
    def _read(self, message: Message) -> None: ...

    @abstractmethod
    def _flush(self) -> None: ...

    @abstractmethod
    async def _catch_up(self) -> None:
        """Returns when a flush would lose nothing."""

    async def _wait_for_the_rest(self) -> None:
        while not await self._comes_true(lambda: self.is_settled):
            # A flush that finds nothing left may get no answer.
            if not self._open and self._ended_after >= self._speech_until:
                self._reach(self._speech_until)

    async def _comes_true(self, test: Callable[[], bool]) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE):
                while not test() and not self._stream.failure:
                    self._news.clear()
                    await self._news.wait()
        if self._stream.failure and not self.is_settled:
            raise self._stream.failure
        return test()

    def _take(self, message: Message) -> None:
        self._news.set()
        if self._stream.failure:
            return self._partials.put_nowait(self._stream.failure)
        self._read(message)
        words = self._words()
        # With no words, it shows a steady noise for what it is.
        if (words.text, words.ending) != self._told or (not words.text and not self.is_settled):
            self._told = words.text, words.ending
            self._partials.put_nowait(words)

    def _close_piece(self, guesses: list[str]) -> None:
        self._open = ""
        if guesses and guesses[0]:
            self._pieces.append(guesses)

    def _reach(self, seconds: float) -> None:
        self._final_until = max(self._final_until, min(seconds, self._speech_until))
        while self._flushes and self._flushes[0] <= self._final_until:
            self._flushes.popleft()

    def _flushed(self) -> None:
        if self._flushes:
            self._reach(self._flushes[0])

    def _words(self) -> Words:
        def guess(rank: int) -> str:
            parts = [piece[rank] if rank < len(piece) else piece[0] for piece in self._pieces]
            return " ".join(filter(None, [*parts, self._open]))

        text, *others = dict.fromkeys(map(guess, range(max(map(len, self._pieces), default=1))))
        ending = self._ending if text else TurnEnd.NO
        seconds = self._frames * FRAME_SECONDS
        if not self.is_settled:
            seconds = min(seconds, max(0, self._read_until - self._began))
        return Words(text, seconds, tuple(filter(None, others)), ending)

    def _fill_soon(self, at: float | None = None) -> None:
        """We are given no frames in a pause, and with no sound Deepgram's turn would stay open."""
        self.drop()
        if self._is_quiet and not self._stream.failure:
            loop = asyncio.get_running_loop()
            self._filling = loop.call_at(at := (at or loop.time()) + CHUNK_SECONDS, self._fill, at)

    def _fill(self, at: float) -> None:
        if not self.is_settled and self._stream.seconds < self._speech_until + LONGEST_FILL:
            self._stream.add(bytes(CHUNK))
            self._fill_soon(at)


class FluxTurn(DeepgramTurn):
    path = "/v2/listen"
    # The sound after the speech that Flux needs: to finish a word, and to notice a short one at all.
    TO_FINISH, TO_NOTICE = 0.1, 0.5

    def _read(self, message: Message) -> None:
        if message.get("code") == "FORCE_END_TURN_NO_ACTIVE_TURN":
            self._flushed()
        if message.get("type") != "TurnInfo":
            return
        event, text = message.get("event"), clean(message.get("transcript") or "")
        self._read_until = at = float(message.get("audio_window_end") or 0)
        has_all = at + LINGER >= self._speech_until
        if event == "EndOfTurn":
            self._close_piece([text])
            if message.get("trigger") == "manual":
                return self._flushed()
            self._ended_after = self._speech_until
            self._reach(at + LINGER)
            self._ending = TurnEnd.SURE if has_all else TurnEnd.NO
            return
        if event == "EagerEndOfTurn" and has_all:
            self._ending = TurnEnd.LIKELY
        elif event == "TurnResumed" or text != self._open:
            self._ending = TurnEnd.NO
        self._open = text
        if not text and at >= self._speech_until + self.TO_NOTICE:
            self._reach(at)

    async def _catch_up(self) -> None:
        """A forced end keeps only the words that Flux has written by then."""

        def is_ready() -> bool:
            needed = self._speech_until + (self.TO_FINISH if self._open else self.TO_NOTICE)
            return self.is_settled or self._ending > TurnEnd.NO or self._read_until >= needed

        before = -1.0
        while before != self._read_until or not self._stream.settled.is_set():
            before = self._read_until
            if await self._comes_true(is_ready):
                return

    def _flush(self) -> None:
        self._stream.command("ForceEndTurn")


class NovaTurn(DeepgramTurn):
    path, keep_alive = "/v1/listen", "KeepAlive"

    def _read(self, message: Message) -> None:
        ends = message.get("type") == "UtteranceEnd" or message.get("speech_final")
        if message.get("type") == "Results":
            guesses = [clean(each.get("transcript") or "") for each in message["channel"]["alternatives"]]
            self._read_until = float(message.get("start") or 0) + float(message.get("duration") or 0)
            if not message.get("is_final"):
                self._open = guesses[0] if guesses else ""
                self._ending = TurnEnd.NO if self._open else self._ending
                return
            self._close_piece(guesses)
            self._reach(self._read_until)
            if message.get("from_finalize"):
                return self._flushed()
        if ends and not self._open:
            self._ended_after = self._speech_until
            # It goes by the pause alone, as we do.
            self._ending = TurnEnd.LIKELY if self.is_settled else TurnEnd.NO

    async def _catch_up(self) -> None:
        """`Finalize` reads all that came before it."""

    def _flush(self) -> None:
        self._stream.command("Finalize")
