"""Every way to read a reply as letters, digits and signs, each with a cost: how much it strains the words.

A cost is the negative logarithm of a chance, roughly, so the costs of a reading add up.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from anyascii import anyascii

from flows.languages import by_language
from flows.languages.en.letters import LETTERS
from flows.languages.en.pronunciation import EnglishPronunciation
from flows.languages.numbers import JOINERS, REPEATS, SCALES, SHORT_SCALES, TENS, cardinals
from flows.languages.text import FULL_STOPS, fold, straight, tokeniser
from flows.spec.letters import plain_letters
from flows.spec.sounds_like import apart, sounds_of

from ..lexicon import FILLER, NUMERAL, SMALL_WORDS, usual
from ..numerals import in_digits
from ..speech import Speech
from ..words import Token

SURE, LIKELY, SOUND, SLIP, FAR = 0.0, 0.3, 1.2, 2.5, 4.0
MOST_PIECES = 150

_PIECE = tokeniser(sign=r"[@_+#/*&]|(?<=\w)[-.](?=\w)", stop=f"[{FULL_STOPS},;:…—–\n]")
_WORDS = by_language(lambda language: language.letters)
Phrase = tuple[str, ...]


class Piece(NamedTuple):
    kind: str  # word, digits or sign
    text: str  # folded
    raw: str
    start: int
    end: int
    paused: bool  # a pause comes before it
    joined: bool  # it touches the piece before


class Sound(NamedTuple):
    """The pieces up to `end`, as these characters."""

    end: int
    characters: str
    cost: float
    way: (
        str  # letter, word (one that stands for a letter), run (of letters, written together), number or sign
    )


class Lexicon:
    """The words of some languages, as phrases."""

    def __init__(self, codes: frozenset[str]) -> None:
        self.parts = [words for code, words in _WORDS.items() if code in codes]
        self.sounds: dict[Phrase, list[tuple[str, float, str]]] = defaultdict(list)
        for words in self.parts:
            for table, cost in ((words.names, SURE), (words.sounds, SOUND), (words.slips, SLIP)):
                for characters, names in table.items():
                    way = "letter" if characters.isalpha() else "number" if characters.isdecimal() else "sign"
                    for phrase in _phrases(names):
                        self.sounds[phrase].append((characters, cost, way))
            for listed, cost in ((words.alphabet, SURE), (words.examples, SOUND)):
                for phrase in _phrases(listed):
                    self.sounds[phrase].append((phrase[0][0].upper(), cost, "word"))
        self.in_addresses = {
            fold(word): latin for words in self.parts for latin, word in words.in_addresses.items()
        }
        english = " ".join(names for letter, names in LETTERS.names.items() if letter.isalpha())
        self.borrowed = {phrase for phrase in _phrases(english) if phrase[0] in SMALL_WORDS}
        self.listed = cache(self._listed)
        self.near = lru_cache(maxsize=4096)(self._near)

    @cached_property
    def _called(self) -> dict[str, str]:
        """What each letter and digit is called in English."""
        digits = {str(digit): EnglishPronunciation("en", "en").whole(digit) for digit in range(10)}
        return digits | {
            c: names.split()[0] for c, names in (LETTERS.sounds | LETTERS.names).items() if c.isalpha()
        }

    @cached_property
    def _pairs(self) -> dict[str, list[str]]:
        pairs = defaultdict(list)
        for (a, first), (b, second) in product(self._called.items(), repeat=2):
            if (a + b).isalpha():
                pairs[_blurred(sounds_of(first) + sounds_of(second))].append(a + b)
        return pairs

    def _near(self, word: str) -> list[tuple[str, float]]:
        if len(word) > 8:
            return []
        gaps = ((character, apart(word, name)) for character, name in self._called.items())
        found = [(character, SOUND + 2 * gap) for character, gap in gaps if gap <= 1.05]
        return [*found, *((pair, SLIP) for pair in self._pairs.get(_blurred(sounds_of(word)), ()))]

    def _listed(self, name: str) -> frozenset[Phrase]:
        return frozenset(phrase for words in self.parts for phrase in _phrases(getattr(words, name)))


def _blurred(sounds: str) -> str:
    """Run together, two letters lose the first's short vowel."""
    return re.sub(r"(.)\1", r"\1", re.sub("^[ae]", "e", sounds.replace("a", "A", int(sounds[:1] != "a"))))


def _phrases(listed: str) -> list[Phrase]:
    return [tuple(map(fold, phrase.split("_"))) for phrase in listed.split()]


_lexicon = lru_cache(maxsize=32)(Lexicon)


class Sounds:
    """`at[i]` holds the readings that start at piece `i`."""

    def __init__(self, said: Speech, *, by_ear: bool = False) -> None:
        """`by_ear` adds far-fetched readings, for a pattern to choose among."""
        self.said = said
        # Letters are said in English in many languages.
        self.lexicon = _lexicon(said.languages | {"en"})
        self.pieces = _pieces(said.raw)
        self.is_whole = len(self.pieces) <= MOST_PIECES
        del self.pieces[MOST_PIECES:]
        self.at: list[list[Sound]] = [[] for _ in range(len(self.pieces) + 1)]
        for place in reversed(range(len(self.pieces))):
            plain = [*self._written(place), *self._named(place), *self._numbers(place)]
            plain = [*plain, *self._by_ear(place, plain)] if by_ear else plain
            self.at[place] = [*plain, *self._explained(place, plain), *self._repeated(place)]

    def word(self, place: int) -> str:
        return self.pieces[place].text if 0 <= place < len(self.pieces) else ""

    def paused(self, place: int) -> bool:
        """Whether a pause, or either end of the reply, comes before this piece."""
        return not 0 < place < len(self.pieces) or self.pieces[place].paused

    def _spans(self, place: int) -> Iterator[tuple[Phrase, int]]:
        for end in range(place + 1, min(place + 4, len(self.pieces)) + 1):
            yield tuple(piece.text for piece in self.pieces[place:end]), end
            if self.paused(end):
                break

    def past(self, name: str, place: int) -> int:
        """Where the longest of a list's phrases that starts here ends, or 0."""
        listed = self.lexicon.listed(name)
        return max((end for phrase, end in self._spans(place) if phrase in listed), default=0)

    def is_listed(self, name: str, place: int) -> bool:
        word = self.word(place)
        return bool({(word,), (usual(word),)} & self.lexicon.listed(name))

    def is_hesitation(self, place: int) -> bool:
        word = self.word(place)
        return (
            usual(word) == "um"
            and (word,) not in self.lexicon.sounds
            and self.pieces[place].raw != word.upper()
        )

    def span(self, first: int, end: int) -> tuple[int, int]:
        """Where these pieces stand in the reply's `text`."""
        start, stop = self.pieces[first].start, self.pieces[end - 1].end
        said = self.said
        inside = [at for at, token in enumerate(said.tokens) if token.end > start and token.start < stop]
        if not inside:
            return 0, 0
        return said.starts[inside[0]], said.starts[inside[-1]] + len(said.tokens[inside[-1]].text)

    def is_common(self, place: int) -> bool:
        """Whether the piece is also a word that any sentence might hold."""
        piece = self.pieces[place]
        if piece.raw == "A" or self.is_compact(place):
            return False
        word = usual(piece.text)
        return word in SMALL_WORDS or word in FILLER or bool(self.past("titles", place))

    def is_compact(self, place: int) -> bool:
        """Whether it is written as part of something longer, as the AB of AB-12."""
        after = self.pieces[place + 1 : place + 2]
        return self.pieces[place].joined or bool(after and after[0].joined)

    def _written(self, place: int) -> Iterator[Sound]:
        piece, end = self.pieces[place], place + 1
        if piece.kind != "word":
            yield Sound(end, piece.text, SURE, "sign" if piece.kind == "sign" else "number")
            if piece.kind == "digits" and len(piece.text) > 1 and piece.text[0] == "0":
                yield Sound(end, "O" + piece.text[1:], SLIP, "number")
            return
        # A letter keeps its mark: Spanish has one more than English.
        letters = piece.raw.upper() if len(piece.raw) == 1 else piece.text.upper()
        if not piece.text.isascii():
            return
        if piece.text in NUMERAL.oh:
            is_letter = len(letters) == 1
            yield Sound(end, "0", (SLIP if self.is_compact(place) else 0.6) if is_letter else 0.2, "number")
            yield Sound(end, "O", SURE if is_letter else 0.4, "letter")
        elif len(letters) == 1:
            yield Sound(end, letters, SURE, "letter")
        elif "'" not in piece.raw:
            if self.is_compact(place) or (piece.raw.isupper() and not self._is_shouted):
                cost = SURE
            elif self.is_common(place) or (piece.text,) in self.lexicon.sounds or piece.text in cardinals():
                cost = SLIP if len(letters) == 2 else FAR + 1
            else:
                cost = (
                    LIKELY if not re.search("[AEIOUY]", letters) else min(FAR, SOUND * (len(letters) - 1.5))
                )
            yield Sound(end, letters, cost, "run")
            if "O" in letters and len(letters) <= 3:
                yield Sound(end, letters.replace("O", "0"), cost + SLIP, "run")

    @cached_property
    def _is_shouted(self) -> bool:
        return self.said.raw.isupper() and any(
            len(token.text) > 1 and token.text in SMALL_WORDS for token in self.said.plain
        )

    def _named(self, place: int) -> Iterator[Sound]:
        for phrase, end in self._spans(place):
            # Written as a code is, it says what it means.
            is_written = self.is_compact(place) or (len(phrase[0]) > 1 and self.pieces[place].raw.isupper())
            # An English letter's name may be the article of the call's language.
            is_written = is_written or (phrase in self.lexicon.borrowed and self.said.language != "en")
            for characters, cost, way in self.lexicon.sounds.get(phrase, ()):
                yield Sound(end, characters, max(cost, SLIP) if is_written else cost, way)

    def _by_ear(self, place: int, plain: list[Sound]) -> Iterator[Sound]:
        """What else a word may have been: "page" an H, "Ellie" L E, or beside "Alpha", "General" a G."""
        word = self.word(place)
        if not (word.isascii() and word.isalpha()) or any(sound.cost <= LIKELY for sound in plain):
            return
        for characters, cost in self.lexicon.near(word):
            yield Sound(place + 1, characters, cost, "letter" if characters.isalpha() else "number")
        if self._spells_with_words and len(word) > 3 and not self.is_common(place):
            yield Sound(place + 1, word[0].upper(), SLIP, "word")

    @cached_property
    def _spells_with_words(self) -> bool:
        return sum(self.is_listed("alphabet", place) for place in range(len(self.pieces))) > 1

    def _numbers(self, place: int) -> Iterator[Sound]:
        tokens: list[Token] = []
        for end, piece in enumerate(self.pieces[place : place + 8], place + 1):
            counts = piece.text in cardinals() or (piece.text in SCALES and piece.text not in SHORT_SCALES)
            if tokens and piece.paused:
                return
            tokens.append(Token(piece.text, 0, 0))
            if not counts:
                if (piece.kind == "digits") if end == place + 1 else (piece.text in JOINERS):
                    continue
                return
            digits = in_digits(tokens, self.said.languages, False)
            if len(digits) == 1 and digits[0].text.isdecimal():
                yield Sound(end, digits[0].text, self._number_cost(place, end), "number")

    def _number_cost(self, place: int, end: int) -> float:
        """ "Twenty one" is 21, and "eight hundred five five" is 800 and then more."""
        following = cardinals().get(self.word(end)) if not self.paused(end) else None
        if self.word(end - 1) in TENS and following in range(1, 10):
            return FAR
        if not self.paused(end) and self.word(end) in SCALES and self.word(end) not in SHORT_SCALES:
            return FAR
        if self.word(end - 1) in SCALES and following:
            return LIKELY if following < 10 and self.word(end + 1) in cardinals() else SLIP
        is_unit = (
            end - place > 1 and self.word(end - 2) in SCALES and cardinals().get(self.word(end - 1), 10) < 10
        )
        return SLIP if is_unit and following is not None else SURE

    def _repeated(self, place: int) -> Iterator[Sound]:
        if (times := REPEATS.get(self.word(place))) and not self.paused(place + 1):
            for sound in self.at[place + 1]:
                if sound.way != "sign" and (sound.way != "run" or sound.cost == SURE):
                    characters = sound.characters[0] * (times - 1) + sound.characters
                    # "Double U" is a W.
                    yield sound._replace(characters=characters, cost=sound.cost + SLIP * (characters == "UU"))

    def _explained(self, place: int, plain: list[Sound]) -> Iterator[Sound]:
        """ "B as in boy". The word is heard better than the letter, so it settles a doubt."""
        letters = {s.characters: s for s in plain if s.way == "letter" and len(s.characters) == 1}
        for after in {sound.end for sound in letters.values()} or {place + 1}:
            is_four = self.word(after) in ("4", "four")  # as a listener may write "for"
            example = self.past("as_in", after) or (after + 1 if is_four else 0)
            if not 0 < example < len(self.pieces) or self.pieces[example].kind != "word":
                continue
            word = self.word(example)
            end = max([example + 1, *(s.end for s in self.at[example] if s.way == "word")])
            spells = any(s.cost <= SOUND and s.way in ("letter", "number") for s in self.at[example])
            initial = anyascii(word)[:1].upper()
            if len(word) < 3 or (spells and (is_four or initial not in letters)):
                continue
            if initial in letters:
                yield Sound(end, initial, -LIKELY, "word")
            elif not is_four and letters and not self.is_common(example):
                said = min(letters.values(), key=lambda sound: sound.cost)
                if said.cost == SURE:
                    # "C for Kite" in another script is no mistake.
                    yield Sound(end, said.characters, SLIP if word.isascii() else SURE, "word")
                    yield Sound(end, initial, LIKELY if word.isascii() else FAR, "word")


def _pieces(raw: str) -> list[Piece]:
    pieces: list[Piece] = []
    paused = False
    found = [match for match, _ in zip(_PIECE.finditer(straight(raw)), range(3 * MOST_PIECES), strict=False)]
    separators = {at for chain in re.finditer(r"\b\w++(?:[-.]\w++)+", raw) for at in _separators(chain)}
    for match in found:
        if match.lastgroup == "stop":
            # The full stop of "B. D." is none.
            paused = paused or not (match[0] == "." and pieces and len(pieces[-1].text) == 1)
        elif match.start() not in separators:
            joined = bool(pieces) and pieces[-1].end == match.start()
            text = plain_letters(match[0]) if match.lastgroup == "digits" else fold(match[0])
            if text:
                pieces.append(Piece(match.lastgroup or "", text, match[0], *match.span(), paused, joined))
                paused = False
    return pieces


def _separators(chain: re.Match[str]) -> Iterator[int]:
    """The hyphens of B-O-Y and of "fifty-two" aren't said, and that of AB-12 is."""
    parts = re.split("[-.]", chain[0].lower())
    spelled = any(len(a) == len(b) == 1 for a, b in pairwise(parts))
    if (
        (spelled and (len(parts) > 2 or "".join(parts).isalpha()))
        or parts == ["x", "ray"]
        or all(
            part in cardinals() or part in SCALES or part in NUMERAL.oh or part in REPEATS for part in parts
        )
    ):
        yield from (chain.start() + at for at, sign in enumerate(chain[0]) if sign in "-.")
