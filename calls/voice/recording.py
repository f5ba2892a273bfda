"""A call's recording: the caller on the left and the agent on the right, on the call's own clock."""

import math
import time
from dataclasses import dataclass

import numpy as np

from integrations.speech.audio import to_pcm, to_wav

LONGEST_SECONDS = 2 * 60 * 60
JITTER = 0.25
MOST_AHEAD = 30
# A key's tone outlasts the key, and a caller may press one too many.
SECRET_TAIL = 2


@dataclass(frozen=True)
class RecordingPart:
    start: int  # in frames
    frames: np.ndarray  # each a 16-bit sample of the caller, and one of the agent
    rate: int

    @property
    def end(self) -> int:
        return self.start + len(self.frames)

    def wav(self) -> bytes:
        return to_wav(self.frames.tobytes(), self.rate, channels=2)


class Recording:
    """Its times are those of the monotonic clock."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._began = math.inf
        self._caller = bytearray()
        self._agent = bytearray()
        self._gap = range(0)
        # Where this process's sound begins, its next part does, and any part may reach.
        self._taken_over = self._unstored = self._parted = 0
        self._silences: list[tuple[float, float]] = []
        self._secret_until = -math.inf

    @property
    def has_begun(self) -> bool:
        return self._began < math.inf

    def begin(self, seconds_ago: float) -> None:
        """A call that another process began has silence in place of that part."""
        self._began = time.monotonic() - seconds_ago
        self._taken_over = self._unstored = self._parted = self._place(time.monotonic())

    def caller(self, samples: np.ndarray, now: float, *, secret: bool) -> None:
        """Frames follow each other, unless the line has sent nothing for a while."""
        if secret:
            self._secret_until = now + SECRET_TAIL
        if not self.has_begun or len(self._caller) > self._place(now + MOST_AHEAD):
            return
        due = self._place(now - len(samples) / self._rate)
        behind = due - len(self._caller)
        if behind > 2 * JITTER * self._rate:
            self._gap = range(len(self._caller), due)
        elif behind < 0 and self._gap:
            # The frames were only held up, so they take back the gap that was left for them.
            taken = self._gap[behind:]
            del self._caller[taken.start : taken.stop]
            self._gap = self._gap[:behind]
        data = bytes(2 * len(samples)) if now <= self._secret_until else to_pcm(samples)
        self._write(self._caller, max(len(self._caller), self._gap.stop), data)

    def erase_caller(self, since: float) -> None:
        if not self.has_begun:
            return
        start = min(self._place(since - JITTER), len(self._caller))
        self._caller[start:] = bytes(len(self._caller) - start)
        if (first := self._place(since - JITTER)) < self._parted:
            self._silences.append((first / 2 / self._rate, self._parted / 2 / self._rate + JITTER))

    def take_silences(self) -> list[tuple[float, float]]:
        """The seconds that were erased after they had gone into a part, this process's or another's."""
        taken, self._silences = self._silences, []
        return taken

    def agent(self, samples: np.ndarray, plays_at: float) -> None:
        self._write(self._agent, self._place(plays_at), to_pcm(samples))

    def agent_stops(self, now: float) -> None:
        del self._agent[self._place(now) :]

    def next_part(self, until: float = math.inf) -> RecordingPart | None:
        if not self.has_begun:
            return None
        start, end = (
            self._unstored,
            min(self._length, self._place(min(until - JITTER, time.monotonic() + MOST_AHEAD))),
        )
        if end <= start:
            return None
        self._unstored, self._parted = end, max(end, self._parted)
        return self._part(start, end)

    def take_back(self, part: RecordingPart) -> None:
        """It couldn't be stored, so the next has its sound too."""
        self._unstored = 2 * part.start

    def whole(self) -> RecordingPart:
        return self._part(self._taken_over, max(self._length, self._taken_over))

    def forget(self) -> None:
        """Frees its megabytes now, though its socket may stay open."""
        self._caller, self._agent, self._began = bytearray(), bytearray(), math.inf

    @property
    def _length(self) -> int:
        return max(len(self._caller), len(self._agent))

    def _part(self, start: int, end: int) -> RecordingPart:
        sides = [side[start:end].ljust(end - start, b"\0") for side in (self._caller, self._agent)]
        return RecordingPart(
            start // 2, np.stack([np.frombuffer(side, "<i2") for side in sides], axis=1), self._rate
        )

    def _place(self, moment: float) -> int:
        return 2 * max(0, round((moment - self._began) * self._rate))

    def _write(self, side: bytearray, place: int, data: bytes) -> None:
        if place < 2 * LONGEST_SECONDS * self._rate:
            side += bytes(max(0, place - len(side)))
            side[place:] = data
