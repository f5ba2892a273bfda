"""Read all the values in one turn: the open question's answer, early answers and changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from flows.languages.stems import stem
from flows.languages.text import unmarked

from ..clauses import lead, tail
from ..confidence import fitted
from ..dates import names_only_a_month, on_or_after
from ..lexicon import CUES, FORM, NO_CONTENT, RAW, READ_BACK, TIME, WORDS, YES_NO
from ..mentions import GUESSED, INFERRED, NOTHING, Mention, settle
from ..readers import read_answer, read_words
from ..speech import Speech, quoted
from ..spelled.names import Spelling
from ..times import both_ways, minutes_from
from ..types import Parsed
from ..verdicts import find_verdicts
from .judge import is_name, is_talk
from .shares import Shares, share_out
from .slots import COUNTS, IDENTIFIERS, OPEN, PLAIN_ENOUGH, WORDED, WORDING, Claim, Slot, sides

# Nobody says a booking in more, and the work grows with the square of the values in it.
_LONGEST = 1_500
# Single letters in a row, or a letter and its word: "B as in boy".
_LETTERS = r"(?<![\w'’])(?:(?:[^\W\d][ ,.-]+){2,}[^\W\d](?![\w'’])|[B-HJ-Z] \w{2,4} \w)"
_SPELLING = re.compile(rf"{_LETTERS}|\b{RAW.spelled}")
_GREETING = re.compile(rf"{TIME.greeting} \S+")
_DAY_OR_TIME = re.compile(r"^(?:\d{4}-\d\d-\d\d|\d\d:\d\d)$")
_LOOSE_ENDS = re.compile(rf"^(?:{WORDS.and_}|{WORDS.but}) | (?:{WORDS.and_}|{FORM.ends_phrase})$", re.I)


@dataclass(frozen=True)
class TurnValues:
    answer: Parsed | None = None
    others: dict[str, Parsed] = field(default_factory=dict)
    # The fields that the words speak of and don't settle, as "not Friday" does.
    unclear: dict[str, Parsed] = field(default_factory=dict)


def read_turn(
    slots: Sequence[Slot],
    reply: str,
    *,
    language: str,
    now: datetime,
    so_far: str = "",
    alternatives: Sequence[str] = (),
) -> TurnValues:
    """`slots` are in the order that the flow asks for them, but for the open one, if there is one."""
    turn = _Turn(list(slots), Speech(reply, language), now, alternatives)
    found = {slot: turn.settled(slot) for slot in turn.shares.won if not slot.is_open}
    others = {slot.key: reading for slot, reading in found.items() if _is_new(reading, slot)}
    unclear = {slot.key: reading for slot, reading in found.items() if reading.value is None}
    asked = next((slot for slot in slots if slot.is_open), None)
    if not asked:
        return TurnValues(None, others, unclear)
    answer = turn.answer(asked)
    # After "seven thirty", "eight pm" is a new time, and not 7:38.
    if so_far and not (asked.wanted.type == "time" and (answer.value is not None or answer.either_half)):
        guesses = [f"{so_far} {words}" for words in alternatives if not turn.shares.elsewhere]
        whole = f"{so_far} {turn.rest(asked)}"
        joined = read_answer(asked.wanted, whole, language=language, now=now, alternatives=guesses)
        if joined.value is not None or (joined.partial and answer.value is None):
            answer = joined
        if answer.value is None and turn.shares.won:
            # The rest of an answer may look like another field's: "June 12th", then "seventy-five".
            joined = read_answer(asked.wanted, f"{so_far} {reply}", language=language, now=now)
            if joined.value is not None:
                return TurnValues(joined)
    if answer.value is None and asked.wanted.type == "date" and names_only_a_month(turn.said):
        answer = Parsed(None, INFERRED, f"The caller said {quoted(reply)}, with no day.", partial=True)
    if answer.value is None and asked in turn.shares.won:
        unclear[asked.key] = answer
    return TurnValues(answer, others, unclear)


def _is_new(reading: Parsed, slot: Slot) -> bool:
    is_same = reading.value == slot.stored or str(reading.value).casefold() == str(slot.stored).casefold()
    return reading.value is not None and not is_same


def corrected_words(slot: Slot, reply: str, *, language: str, now: datetime) -> Parsed | None:
    """The wording that a caller gives in place of one read back: "No, it's Mill Lane"."""
    said = Speech(reply, language)
    cues = [*READ_BACK.offers_words.whole.finditer(said.text), *FORM.changing.whole.finditer(said.text)]
    opening = re.match(rf"(?:(?:{WORDS.no}|{FORM.mending}|,) )+", said.text)
    start = max([cue.end() + 1 for cue in cues] + [opening.end() if opening else 0])
    if not 0 < start < len(said.text):
        return None
    rest = Speech(said.quote(start, len(said.text)), language)
    complains = YES_NO.change.search(rest.words) or not WORDS.negations.isdisjoint(rest.words.split())
    if complains or find_verdicts(rest) or (slot.kind == "text" and not cues):
        return None
    reading = read_answer(slot.wanted, rest.raw, language=language, now=now)
    if slot.kind in ("name", "person") and is_name(str(reading.value).split()[0]) is False:
        return None
    return reading if reading.value not in (None, slot.stored) else None


class _Turn:
    def __init__(self, slots: list[Slot], said: Speech, now: datetime, alternatives: Sequence[str]) -> None:
        self.slots, self.said, self.now, self.alternatives = slots, said, now, alternatives
        self.sides = sides(slots)
        self.shares = share_out(slots, said, now) if len(said.raw) <= _LONGEST else Shares()

    def _read(self, slot: Slot, words: str) -> Parsed:
        alternatives = self.alternatives if words == self.said.raw else ()
        return read_answer(
            slot.wanted, words, language=self.said.language, now=self.now, alternatives=alternatives
        )

    def settled(self, slot: Slot) -> Parsed:
        said, claims = self.said, self.shares.won[slot]
        mentions = [self._in_context(claim) for claim in claims]
        if slot.stored is not None:  # "Change it from Tuesday to Thursday".
            mentions = [mention for mention in mentions if mention.value != slot.stored] or mentions
        if slot.kind == "yes_no":
            reading = Parsed(mentions[0].value, GUESSED, f"The caller said {quoted(said.raw)}.")
        else:
            reading = settle(mentions, said, slot.asked, "choice" if slot.kind in WORDED else slot.kind)
        if reading.value is None:
            return reading
        chosen = [mention for mention in mentions if mention.value == reading.value][-1]
        words = said.quote(chosen.start, chosen.end)
        # Their own readers know how easily each is misheard.
        if slot.kind in ("name", "person"):
            return self._read(slot, self._with_spelling(chosen))
        if slot.kind in IDENTIFIERS or "birth" in slot.roles:
            return self._read(slot, words)
        if slot.kind in ("date", "time") and slot.wanted.type == "text":
            reading = replace(reading, value=words)
        return fitted([reading], typed=slot.wanted.typed)

    def _with_spelling(self, name: Mention) -> str:
        start, end = self.said.raw_span(name.start, name.end)
        if not (spelling := _SPELLING.search(self.said.raw, end)) or spelling.start() - end > 20:
            return self.said.raw[start:end]
        later = [claim.mention for claims in self.shares.won.values() for claim in claims]
        starts = [m.start - len(lead(self.said, m.start)) - 1 for m in later if m.start > name.end]
        stop = self.said.raw_span(name.start, max(name.end, min(starts, default=len(self.said.text))))[1]
        return self.said.raw[start:stop]

    def _start_of(self, slot: Slot) -> str:
        """The value of the field that starts the stretch that this one ends."""
        for other, side in self.sides.items():
            if self.sides.get(slot) == "end" and side == "start" and other.wanted.type == slot.wanted.type:
                values = [claim.mention.value for claim in self.shares.won.get(other, ())]
                start = str([other.stored, *values][-1] or "")
                # A private answer comes masked.
                return start if _DAY_OR_TIME.fullmatch(start) else ""
        return ""

    def _in_context(self, claim: Claim) -> Mention:
        """A day or an hour that could be either of two, by what the call knows already."""
        slot, mention = claim.slot, replace(claim.mention, rank=int(claim.weight >= 1))
        if slot.kind in ("choice", *COUNTS):
            mention = replace(mention, rank=claim.mention.rank)
        start = self._start_of(slot)
        if slot.wanted.type == "date" and start:
            return replace(on_or_after(start, mention, self.said, self.now), rank=mention.rank)
        known = start or "".join(_DAY_OR_TIME.findall(str(slot.stored)))
        if slot.wanted.type != "time" or not known or len(times := both_ways(self.said, mention)) < 2:
            return mention
        time = min(
            times, key=lambda t: min(minutes_from(known, t), 1440 if start else minutes_from(t, known))
        )
        return replace(mention, value=time, confidence=INFERRED, note=f"taken as {time}, from {known}")

    def rest(self, slot: Slot) -> str:
        """The reply without what it says for other fields."""
        said, own = self.said, self.shares.won.get(slot, [])
        spans = [claim.span for claim in self.shares.elsewhere]
        left = said.text
        for start, end in spans:
            left = left[:start] + " " * (end - start) + left[end:]
        raw = said.raw
        for start, end in spans:
            before, after = lead(said, start), tail(said, end)
            first, last = start - len(before) - bool(before), end + len(after) + bool(after)
            is_theirs = _says_nothing(left[first:last], self.slots)
            if slot.kind == "text" and not is_theirs:
                continue
            if is_theirs and slot.kind in WORDED and not any(first <= mine.span[0] < last for mine in own):
                start, end = first, last
            start, end = said.raw_span(start, end)
            raw = raw[:start] + "," + " " * (end - start - 1) + raw[end:]
        if raw == said.raw:
            return raw
        pieces = (_LOOSE_ENDS.sub("", piece.strip(" .!")) for piece in raw.split(","))
        return ", ".join(piece for piece in pieces if not _says_nothing(Speech(piece).words, []))

    def answer(self, slot: Slot) -> Parsed:
        said, shares = self.said, self.shares
        own = shares.won.get(slot, [])
        if slot.kind == "yes_no":
            return self._read(slot, said.raw)
        if own and slot.kind in ("name", "person", "place") and self._is_all_of(slot, own):
            found = self.settled(slot)
            whole = read_words(slot.wanted, said.raw, language=said.language, now=self.now)
            # The listener's other guesses are of the whole reply.
            is_hinted = not shares.elsewhere and whole.value and Spelling(said).hints
            return self._read(slot, said.raw) if is_hinted or found.value in (None, whole.value) else found
        if slot.wanted.type == "date" and not own and (start := self._start_of(slot)):
            for days, cue in enumerate((FORM.same_day, FORM.day_after)):
                if cue.search(said.words) and WORDS.negations.isdisjoint(said.words.split()):
                    day = date.fromisoformat(start) + timedelta(days)
                    reading = Parsed(
                        str(day), INFERRED, f"The caller said {quoted(said.raw)}, which is {day}."
                    )
                    return fitted([reading], typed=slot.wanted.typed)
        keeps_words = slot.wanted.type == "text" and not slot.wanted.choices
        if own and slot.kind not in (*WORDED, *IDENTIFIERS) and not keeps_words:
            moved = [claim for claim in own if self._in_context(claim).value != claim.mention.value]
            return self.settled(slot) if shares.lost or moved else self._read(slot, said.raw)
        rest, is_named = self.rest(slot), slot.kind in ("name", "person")
        if shares.elsewhere and (not rest or (is_named and not (rest.istitle() and len(rest.split()) <= 3))):
            return Parsed(None, INFERRED, "The caller spoke only of other things.")
        reading = self._read(slot, rest)
        if is_named and reading.value and not own and self._is_no_name(str(reading.value)):
            return Parsed(None, NOTHING, "No name was heard.")
        return reading

    def _is_no_name(self, name: str) -> bool:
        """Of what a name's reader made of words that nothing marks as one. A lone word may be any name."""
        said, words = self.said, Speech(name).words
        if _GREETING.fullmatch(words) or (" " in words and FORM.someone_elses.opens(words)):
            return True
        is_long = len(said.plain) > 2 and not _SPELLING.search(said.raw)
        is_cut = (
            words.rpartition(" ")[2] in NO_CONTENT
            and len(words.rpartition(" ")[2]) > 1
            and name not in said.raw
        )
        if is_long and (is_cut or (len(words.split()) > 2 and is_talk(unmarked(name)))):
            return True
        if not said.is_english or len(said.words.strip(" ,?").split()) == 1 or _SPELLING.search(said.raw):
            return False
        before = said.words.partition(words)[0].strip(" ,")
        if FORM.before_other.closes(FORM.title.whole.sub("", before).strip()) and not FORM.i_am.search(
            before
        ):
            return True
        if FORM.i_am.closes(before) and name in said.raw:
            return False  # With its capital.
        is_picked_out = len(said.plain) > len(name.split()) + 3
        return is_name(name) is False if is_picked_out else is_talk(name)

    def _is_all_of(self, slot: Slot, own: list[Claim]) -> bool:
        """Whether its claim is the whole answer, as "Leeds" isn't of "12 Park Road, in Leeds"."""
        said, (start, end) = self.said, own[-1].span
        if slot.kind == "place":
            left = Speech(self.rest(slot).replace(said.quote(start, end), "")).words
            return own[-1].weight >= PLAIN_ENOUGH + WORDING + OPEN or _says_nothing(left, self.slots)
        following = said.text[end:].strip(" ,")
        goes_on = CUES.correction.opens(following) or (
            own[-1].weight <= OPEN and said.raw.istitle() and following.replace(" ", "").isalpha()
        )
        return bool(self.shares.elsewhere or not goes_on)


def _says_nothing(words: str, slots: Sequence[Slot]) -> bool:
    for cue in (FORM.my_name, FORM.i_am, FORM.offering, FORM.changing, FORM.going, *FORM.roles.values()):
        words = cue.whole.sub("", words)
    about = frozenset().union(*(slot.topics for slot in slots))
    return all(word in NO_CONTENT or word in FORM.idle or stem(word) in about for word in words.split())
