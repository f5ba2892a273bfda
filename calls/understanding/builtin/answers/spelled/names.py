"""A name, with any spelling put in place of what the listener made of it."""

from itertools import pairwise

from flows.languages.numbers import cardinals
from flows.spec.identifiers import PARTICLES

from ..lexicon import CUES, NO_CONTENT, RAW, WORDS, usual
from ..speech import Speech
from .parts import Part, hint_at, hinted, letters_at, respelled
from .sounds import Sounds

LONGEST = 80  # pieces


class Spelling:
    """A reply, parted into what is spoken and what is spelled."""

    def __init__(self, said: Speech) -> None:
        self.sounds = sounds = Sounds(said)
        self.runs: list[tuple[int, list[str]]] = []  # where each starts in the reply, and its words
        self.hints: list[tuple[bool, str]] = []  # "with an H", or without
        cuts, at = [], 0
        while at < min(len(sounds.pieces), LONGEST):
            if end := self._hint(at) or self._run(at) or self._label(at):
                cuts.append((sounds.pieces[at].start, sounds.pieces[end - 1].end))
            at = end or at + 1
        bounds = [0, *(place for cut in cuts for place in cut), len(said.raw)]
        self.spoken = [said.raw[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)]

    @property
    def spoken_words(self) -> str:
        if len(self.spoken) == 1:
            return self.spoken[0]
        return " ".join(filter(None, (words.strip(" ,.;:") for words in self.spoken)))

    def _label(self, at: int) -> int:
        """The "and my last name is" between two names."""
        sounds, start = self.sounds, at
        while start < at + 2 and any(
            sounds.word(start) in words for words in (WORDS.list_and, WORDS.my, WORDS.the)
        ):
            start += 1
        end = sounds.past("name_labels", start)
        return end + (sounds.word(end) in RAW.is_) if end else 0

    def _run(self, at: int) -> int:
        sounds, start = self.sounds, at
        for _ in range(3):
            start = sounds.past("spelled", start) or start
        if not (run := letters_at(sounds, start, "-' ")):
            return 0
        if len(run.text) == 1 and at:  # "Catherine, K as in kite"
            self.hints.append((True, run.text))
            return run.end
        # Initials: "J K Rowling".
        is_followed = not sounds.paused(run.end) and not sounds.is_common(run.end)
        if len(run.text) < 2 or (is_followed and len(run.text) == 2 == run.end - run.first and start == at):
            return 0
        self.runs.append((sounds.pieces[at].start, self._words_of(run)))
        return run.end

    def _words_of(self, run: Part) -> list[str]:
        """One pause in a long run parts the first name from the last."""
        sounds = self.sounds
        pauses = [at for at in range(run.first + 1, run.end) if sounds.paused(at)]
        # So does the one space among letters that are written with hyphens.
        pauses = pauses or [
            at
            for at in range(run.first + 1, run.end)
            if sounds.said.raw[sounds.pieces[at].start - 1].isspace()
        ]
        last = letters_at(sounds, pauses[0], "-' ") if len(pauses) == 1 else None
        if last and min(len(last.text), len(run.text) - len(last.text)) >= 3 and run.text.endswith(last.text):
            return f"{run.text.removesuffix(last.text)} {last.text}".split()
        return run.text.split()

    def _hint(self, at: int) -> int:
        if not (hint := hint_at(self.sounds, at)):
            return 0
        self.hints.append((hint.kind == "with_", hint.text))
        return hint.end

    def applied(self, words: list[str]) -> list[str] | None:
        """The spoken words with the spelling in them, in capitals. None if a hint fits none of them."""
        for place, (_, run) in enumerate(self.runs):
            for letters in run:
                if better := respelled(words, letters):
                    words = better
                elif words and self.is_corrected(place):
                    words = [*words[:-1], letters]
                elif place == 0 and not self.spoken[0].strip(" ,.") and len(run) == 1:
                    words = [letters, *words]
                else:
                    words = [*words, letters]
        for wanted, letters in self.hints:
            if not (better := hinted(words, letters.lower(), wanted)):
                return None
            words = better
        return words

    def is_corrected(self, place: int) -> bool:
        """Whether the run says again what came before it, however unlike the two are."""
        sounds, (start, _) = self.sounds, self.runs[place]
        at = next(at for at, piece in enumerate(sounds.pieces) if piece.start == start)
        before = Speech(sounds.said.raw[:start]).words.rstrip(" ,")
        return bool(sounds.past("spelled", at) or CUES.correction.closes(before))


def name_in(words: str, language: str, *, titles: bool) -> list[str]:
    """The name at the start of some words, without a title or the talk that follows it."""
    sounds = Sounds(Speech(words, language))
    starts = [at for at, piece in enumerate(sounds.pieces) if not piece.joined]
    first = 0
    while first + 1 < len(sounds.pieces) and sounds.is_listed("lead_in", first) and not words[:1].isupper():
        first += 1
    titled = first
    while (past := sounds.past("titles", first)) and past < len(sounds.pieces):
        first = past
    kept: list[str] = []
    for at, end in pairwise([*(at for at in starts if at >= first), len(sounds.pieces)]):
        is_particle = sounds.word(at) in PARTICLES and end < len(sounds.pieces)
        is_initial = len(sounds.word(at)) == 1 and end < len(sounds.pieces) and sounds.word(at) != "i"
        if kept and not (is_particle or is_initial):
            if sounds.past("after_name", at) or sounds.past("titles", at) or sounds.past("spelled", at):
                break
            is_talk = usual(sounds.word(at)) in NO_CONTENT or sounds.word(at) in cardinals()
            if sounds.paused(at) and (len(kept) > 1 or is_talk):
                break
            if sounds.paused(at) and sounds.word(at - 1) in map(sounds.word, range(at, at + 3)):
                kept = []  # "Bond, James Bond"
        kept.append(words[sounds.pieces[at].start : sounds.pieces[end - 1].end])
    title = words[sounds.pieces[titled].start : sounds.pieces[first].start].split() if titles and kept else []
    return [*title, *kept]
