"""The caller's end of a call, as its loop sees it."""

import asyncio
from collections.abc import Callable, Sequence

from flows.engine import State
from flows.engine.effects import Ended, Expect, Transfer
from flows.engine.inputs import Heard, Input, Played, TransferEnded
from flows.spec.text import Piece

# Takes the pieces of a speech that may come next, and then None.
Rehearsal = Callable[[Piece | None], None]


class Line:
    """Only `hang_up` may wait. One speech is under way at a time, named by its id. Each does nothing here."""

    def open(self, post: Callable[[Input], None]) -> None:
        """From now on, `post` whatever the caller does. The loop itself sends `Connected`."""

    def begin(self, speech: int, language: str, *, fixed: bool) -> None:
        """A fixed line's pieces all follow at once. A model's come as it writes them."""

    def say(self, speech: int, piece: Piece) -> None: ...

    def show_unstored(self, speech: int, text: str) -> None:
        """A fixed line whose write will be late. A chat otherwise shows one from the database."""

    def finish(self, speech: int) -> None:
        """There are no more pieces. Post `Played` when the caller has heard the last."""

    def drop(self, speech: int) -> None:
        """Fall silent at once, and post nothing for it. The id may be one that isn't under way."""

    def played(self) -> str:
        """What the caller has heard so far of the speech under way."""
        return ""

    def timings(self, speech: int) -> dict[str, int]:
        """Where the wait before this speech went, in ms. Asked once, when it is over."""
        return {}

    def expect(self, expected: Expect) -> None: ...

    def transfer(self, transfer: Transfer) -> None:
        """Post `TransferEnded` when the person has picked up, or hasn't."""

    async def hang_up(self, ended: Ended) -> None:
        """The outcome is stored by now."""

    def if_it_ended(self, text: str) -> Heard | None:
        """What would be posted if these words so far proved to be all. None while more are being said."""
        return Heard(text=text)

    def rehearse(self, language: str, *, fixed: bool, is_a_guess: bool) -> Rehearsal:
        """Get ready for a speech, in silence. A guess is one of several."""
        return lambda piece: None

    def look_ahead(self, state: State) -> None:
        """The call has come to another step."""

    def listen_in(self) -> None:
        """Staff want the call's sound for the next few seconds."""

    def erase_sound(self, seconds: float) -> None:
        """Silence the caller's latest words, and their side of the last `seconds`: they held a secret."""

    def settle_sound(self, *, is_all_read: bool) -> Sequence[tuple[float, float]]:
        """The call is about to be written. Gives the seconds of stored sound to silence along with that."""
        return ()


class ChatLine(Line):
    """Text is heard the moment it is whole. `on_writing` sees a model's reply as it streams."""

    def __init__(self, on_writing: Callable[[int, str], None] | None = None) -> None:
        self._on_writing = on_writing
        self._streaming = False
        self.wants_a_person = asyncio.Event()

    def open(self, post: Callable[[Input], None]) -> None:
        self._post = post

    def begin(self, speech: int, language: str, *, fixed: bool) -> None:
        self._streaming = not fixed

    def say(self, speech: int, piece: Piece) -> None:
        if self._streaming and self._on_writing:
            self._on_writing(speech, piece.text)

    def show_unstored(self, speech: int, text: str) -> None:
        if self._on_writing:
            self._on_writing(speech, text)

    def finish(self, speech: int) -> None:
        self._post(Played(id=speech))

    def transfer(self, transfer: Transfer) -> None:
        self.wants_a_person.set()

    def answer_transfer(self, somebody_may_come: bool) -> None:
        self.wants_a_person.clear()
        self._post(TransferEnded(failure="" if somebody_may_come else "Nobody is available."))
