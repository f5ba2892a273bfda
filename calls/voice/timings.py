"""Where the time went, from a caller's last word to the agent's first sound."""

from itertools import pairwise

PARTS = ("end_of_turn", "listening", "thinking", "speaking")


class Stopwatch:
    def __init__(self) -> None:
        self._turn: tuple[float, ...] = ()
        self._found: dict[int, dict[str, int]] = {}

    def turn(self, last_word: float, paused_enough: float, words_known: float) -> None:
        self._turn = (last_word, paused_enough, words_known)

    def first_sound(self, speech: int, first_sentence: float, now: float) -> None:
        """A speech that answers no turn, such as the welcome, has only `speaking`."""
        moments, self._turn = sorted((*self._turn, first_sentence, now)), ()
        spans = [round((end - start) * 1000) for start, end in pairwise(moments)]
        self._found[speech] = dict(zip(PARTS[-len(spans) :], spans, strict=True)) | {"total": sum(spans)}

    def take(self, speech: int) -> dict[str, int]:
        return self._found.pop(speech, {})
