"""E-mail addresses as people say them: "maya dot ortiz at example dot com"."""

from collections.abc import Iterator

from flows.languages.numbers import foreign_cardinals
from flows.spec import identifiers

from ..lexicon import CUES, usual
from ..mentions import INFERRED, NOTHING, PLAIN, Mention, settle
from ..speech import Speech, quoted
from ..types import Evidence, Parsed
from .parts import Part, hint_at, hinted, letters_at, respelled
from .sounds import Sounds

_SIGNS = "@._-+"


class _Address:
    def __init__(self, said: Speech) -> None:
        self.sounds = Sounds(said)
        self.parts = list(self._parts())

    def _parts(self) -> Iterator[Part]:
        sounds, at = self.sounds, 0
        while at < len(sounds.pieces):
            if (past := sounds.past("asides", at)) > at + 1:
                at = past
                continue
            part = (
                self._written(at)
                or self._sign(at)
                or hint_at(sounds, at)
                or self._digits(at)
                or letters_at(sounds, at)
            )
            if not part and (past := sounds.past("asides", at) or (at + 1) * sounds.is_hesitation(at)):
                at = past
                continue
            word = sounds.word(at)
            part = part or Part("word", sounds.lexicon.in_addresses.get(word, word), at, at + 1)
            yield part
            at = part.end

    def _written(self, at: int) -> Part | None:
        piece = self.sounds.pieces[at]
        if piece.kind == "word" and not self.sounds.is_compact(at):
            return None
        return Part(piece.kind, piece.raw.lower() if piece.kind == "word" else piece.text, at, at + 1)

    def _sign(self, at: int) -> Part | None:
        signs = [s for s in self.sounds.at[at] if s.way == "sign" and s.characters in _SIGNS]
        return Part("sign", max(signs).characters, at, max(signs).end) if signs else None

    def _digits(self, at: int) -> Part | None:
        sounds = self.sounds
        word, said = sounds.word(at), sounds.said
        # Another language's number may be a name, as Das is.
        if word.isascii() and len(word) > 1 and word in foreign_cardinals(said.language):
            return None
        numbers = [
            s for s in sounds.at[at] if s.way == "number" and s.cost < 0.5 and s.characters.isdecimal()
        ]
        if not numbers:
            return None
        best = min(numbers, key=lambda sound: (sound.cost, -sound.end))
        beside = (*sounds.at[best.end], *(sounds.at[at - 1] if at else ()))
        if (
            best.end == at + 1
            and sounds.is_common(at)
            and not any(s.way == "number" and s.cost < 0.5 for s in beside)
        ):
            return None
        return Part("digits", best.characters, at, best.end)

    def mentions(self) -> Iterator[tuple[Mention, Evidence]]:
        done = 0
        for at, part in enumerate(self.parts):
            if part.text != "@" or at < done or not (end := self._domain_end(at + 1)):
                continue
            if self._is_sign(end, "@") and self._domain_end(end + 1):
                continue  # "Reach me at jo dot lee at example dot com".
            first = self._start(at, done)
            local, domain = self._joined(self.parts[first:at]), self._joined(self.parts[at + 1 : end])
            words, done = self._amended([*local, "@", *domain], end)
            if first < at and (address := identifiers.email("".join(words))):
                used = self.parts[first:done]
                pieces = range(used[0].first, used[-1].end)
                is_written = all(self.sounds.pieces[place].joined for place in pieces[1:])
                span = self.sounds.span(pieces.start, pieces.stop)
                # Each word that isn't spelled may have another spelling, as a name may.
                spoken = sum(each.kind == "word" and len(each.text) > 1 for each in self.parts[first:at])
                letters = "".join(each.text for each in used if each.kind == "letters")
                evidence = Evidence(
                    letters=letters,
                    names=min(spoken, 2) * (not letters),
                    rivalry=0.7 * self._may_start_sooner(first),
                )
                yield Mention(address, *span, PLAIN if is_written or done == end else INFERRED), evidence

    def is_begun(self) -> bool:
        """Whether there is the start of an address, and not its end."""
        parts = self.parts
        if any(self._domain_end(at + 1) for at, part in enumerate(parts) if part.text == "@"):
            return False
        return len(parts) <= 12 and any(
            part.kind == "letters" or (self._is_sign(at + 1, "@._") and not self.sounds.is_common(part.first))
            for at, part in enumerate(parts)
        )

    def _is_sign(self, at: int, signs: str = "._-+") -> bool:
        return 0 <= at < len(self.parts) and self.parts[at].kind == "sign" and self.parts[at].text in signs

    def _domain_end(self, start: int) -> int:
        """After the part that follows its last dot, or 0 when it has none."""
        end, plain = 0, 0
        for at, part in enumerate(self.parts[start:], start):
            if self._is_sign(at, ".-"):
                plain = 0
            elif part.kind == "sign" or (plain := plain + 1) > 4:
                break
            elif self._is_sign(at - 1, ".") or (end == at and self.sounds.pieces[part.first].joined):
                end = at + 1
            elif (end and not self._is_sign(at - 1, "-") and not self._is_sign(at + 1, ".-")) or (
                self.sounds.paused(part.first) and (end or self.sounds.is_common(part.first))
            ):
                break
        return end

    def _start(self, sign: int, earliest: int) -> int:
        """Back from the @, as far as the words could be part of an address."""
        sounds, first = self.sounds, sign
        while first > earliest:
            part, following = self.parts[first - 1], self.parts[first]
            is_tied = self._is_sign(first) or self._is_sign(first - 2) or first == sign
            if part.text == "@" or (part.kind == "sign" and part.text not in _SIGNS):
                break
            if not (is_tied or part.kind == "sign" or sounds.pieces[following.first].joined):
                is_lead = part.kind == "word" and sounds.is_listed("lead_in", part.first)
                spelled = following.kind == "letters" and sounds.past("spelled", part.first)
                if (
                    spelled
                    and first - 2 >= earliest
                    and respelled([self.parts[first - 2].text], following.text)
                ):
                    first -= 2
                    continue
                # What is written as a whole address is one.
                is_written = all(sounds.pieces[p.first].joined for p in self.parts[first + 1 : sign + 2])
                if is_lead or (is_written and part.kind == "word" and not self._opens(first - 1)):
                    break
                if part.kind == "word" and sounds.paused(following.first):
                    is_spelled = following.kind == "letters" and respelled([part.text], following.text[:40])
                    if not (is_spelled or following.kind == "digits" or len(part.text) == 1):
                        break
            first -= 1
        return first

    def _may_start_sooner(self, first: int) -> bool:
        """A listener may write "maya ortiz@example.com" for one address."""
        before, sounds = self.parts[first - 1], self.sounds
        is_talk = sounds.is_common(before.first) or sounds.is_listed("lead_in", before.first)
        return first > 0 and not (is_talk or sounds.paused(self.parts[first].first))

    def _opens(self, at: int) -> bool:
        """Whether it is an initial that a listener has parted from the rest: "J smith@example.com"."""
        sounds, part = self.sounds, self.parts[at]
        is_first = at == 0 or sounds.is_listed("lead_in", self.parts[at - 1].first)
        return is_first and len(part.text) == 1 and not sounds.is_common(part.first)

    def _joined(self, parts: list[Part]) -> list[str]:
        words: list[str] = []
        for at, part in enumerate(parts):
            if part.kind in ("with_", "without"):
                words[-1:] = hinted(words[-1:], part.text.lower(), part.kind == "with_") or words[-1:]
                continue
            is_next_spelled = at + 1 < len(parts) and parts[at + 1].kind == "letters"
            if words and is_next_spelled and self.sounds.past("spelled", part.first):
                continue
            spoken = at and parts[at - 1].kind == "word" and part.kind == "letters" and len(part.text) > 2
            words = (spoken and _respelled(words, part.text, at_end=True)) or [*words, part.text]
        return words

    def _amended(self, words: list[str], end: int) -> tuple[list[str], int]:
        """What follows an address may spell a word of it, or give it another ending."""
        corrects = False
        for at, part in enumerate(self.parts[end : end + 8], end):
            is_cue = part.kind == "word" and bool(CUES.correction.search(usual(part.text)))
            if self._is_sign(at + 1, _SIGNS) and not is_cue:
                break  # Another address begins.
            corrects = corrects or is_cue
            if part.kind == "letters" and (better := _respelled(words, part.text, at_end=False)):
                words, end = better, at + 1
            elif corrects and self._is_sign(at, "@.") and (last := self._domain_end(at + (part.text == "@"))):
                kept = words.index(part.text, words.index("@"))
                return [*words[:kept], *self._joined(self.parts[at:last])], last
        return words, end


def _respelled(words: list[str], letters: str, *, at_end: bool) -> list[str] | None:
    plain = [at for at, word in enumerate(words) if word.isalpha()]
    better = respelled([words[at] for at in plain], letters)
    if not better or len(better) != len(plain) or (at_end and better[-1] == words[plain[-1]]):
        return None
    return [better[plain.index(at)] if at in plain else word for at, word in enumerate(words)]


def find_emails(said: Speech) -> list[Mention]:
    return [mention for mention, _ in _Address(said).mentions()]


def read_email(said: Speech) -> Parsed:
    address = _Address(said)
    if found := list(address.mentions()):
        reading = settle([mention for mention, _ in found], said, Speech(""), "e-mail address")
        evidence = next((each for mention, each in found if mention.value == reading.value), Evidence())
        return Parsed(reading.value, reading.confidence, reading.reason, evidence=evidence)
    if address.is_begun():
        return Parsed(
            None, NOTHING, f"The caller said {quoted(said.raw)}, the start of an address.", partial=True
        )
    return Parsed(None, NOTHING, "No whole e-mail address was heard.")
