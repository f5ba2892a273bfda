"""A line as sentences, each knowing both its written words and its spoken ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from flows.languages import in_all
from flows.languages.text import either
from flows.spec.text import Piece
from integrations.speech.saying.markdown import plain
from integrations.speech.saying.values import values_in

ENDING = re.compile(r"""[.!?…।॥。！？؟]["'”’)]*\s+$|\n\s*$""")
_SHORTENED = either(words.abbreviations for words in in_all(lambda language: language.pronunciation))
ABBREVIATION = re.compile(rf"\W*(?:{_SHORTENED}|(?:\w\.)*[^\W\d])\.\s+", re.I)
CLAUSE = re.compile(r"[,;:—]\s+$")
# The caller waits for the whole of the first sentence to be made, so a long one is cut at a comma.
FIRST_CLAUSE, CLAUSE_LENGTH, LONGEST = 30, 120, 250
# They wait for a model to write it too. This much lasts about as long as the next takes to write and make.
FIRST_STREAMED_CLAUSE = 10
MAY_BREAK = re.compile(r"[.!?…।॥。！？؟,;:—\n]|^.{100}")


class Word(NamedTuple):
    """With the space after it. A value counts as one word, however many it takes to say."""

    written: str
    said: str


@dataclass(frozen=True)
class Sentence:
    words: tuple[Word, ...]

    @property
    def written(self) -> str:
        return "".join(word.written for word in self.words)

    @property
    def said(self) -> str:
        text = plain("".join(word.said for word in self.words))
        return text if re.search(r"\w", text) else ""

    def up_to(self, share: float) -> str:
        """The written words that are over once this share of the sound has played, going by their length."""
        ends = list(accumulate(len(word.said) for word in self.words))
        return "".join(w.written for w, end in zip(self.words, ends, strict=True) if end <= share * ends[-1])


def sentences(pieces: Sequence[Piece], language: str, today: date | None = None) -> list[Sentence]:
    return _group(list(_words(pieces, language, today or date.today())), FIRST_CLAUSE)


class Splitter:
    """Gives a reply's sentences while it is still being written."""

    def __init__(self, language: str, *, is_streamed: bool = False) -> None:
        self._language = language
        self._pieces: list[Piece] = []
        self._first = FIRST_STREAMED_CLAUSE if is_streamed else FIRST_CLAUSE

    def feed(self, piece: Piece) -> list[Sentence]:
        self._pieces.append(piece)
        may_break = re.search(r"\s", piece.text) and MAY_BREAK.search("".join(p.text for p in self._pieces))
        found = self._split() if may_break else []
        if found and not _ends(found[-1].words[-1]):
            found.pop()
        used = sum(len(sentence.written) for sentence in found)
        while used:
            text, kind, _ = self._pieces.pop(0)
            if len(text) > used:
                self._pieces.insert(0, Piece(text[used:], kind))
            used = max(0, used - len(text))
        self._first = CLAUSE_LENGTH if found else self._first
        return found

    def finish(self) -> list[Sentence]:
        found, self._pieces = self._split(), []
        return found

    def _split(self) -> list[Sentence]:
        return _group(list(_words(self._pieces, self._language, date.today())), self._first)


def _words(pieces: Sequence[Piece], language: str, today: date) -> Iterator[Word]:
    text = "".join(piece.text for piece in pieces)
    values = {span.start: span for span in values_in(pieces, language, today)}
    start, at, said = 0, 0, ""
    while at < len(text):
        _, at, part, _ = values.get(at) or (at, at + 1, text[at], "")
        said += part
        if at == len(text) or (text[at - 1].isspace() and not text[at].isspace()):
            yield Word(text[start:at], said)
            start, said = at, ""


def _ends(word: Word) -> bool:
    last = re.sub(r"^.*\s(?=\S)", "", word.written)  # A value may be several, as "5 p.m." is.
    return bool(ENDING.search(word.written)) and not ABBREVIATION.fullmatch(last)


def _group(words: list[Word], first: int) -> list[Sentence]:
    """`first` is how long the first clause must be to stand alone."""
    found: list[Sentence] = []
    start, length = 0, 0
    for end, word in enumerate(words, 1):
        length += len(word.said)
        enough = CLAUSE_LENGTH if found else first
        at_clause = length >= enough and CLAUSE.search(word.written)
        if _ends(word) or at_clause or length >= LONGEST or end == len(words):
            found.append(Sentence(tuple(words[start:end])))
            start, length = end, 0
    return found
