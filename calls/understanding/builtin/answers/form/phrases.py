"""A place, an identifier or a free text within a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from flows.languages.dates import MONTHS, WEEKDAYS

from ..clauses import lead, tail
from ..identifiers import find_identifiers
from ..lexicon import DATE, FORM, NO_CONTENT, RAW, WORDS, any_in, form_words, pattern
from ..mentions import GUESSED, INFERRED, Mention
from ..non_answers import is_question
from ..speech import Speech
from ..stated import find_stated
from ..words import topics
from .judge import fit_as_text, is_place
from .slots import BARE, EDGE, PLAIN_ENOUGH, WORDING, Claim, Slot

_A_DAY = pattern(f"{any_in(DATE.near)}|{any_in(DATE.either_way)}|{DATE.next}|{DATE.this}")
_MOST = 6
# Log-odds. Words that merely share a topic with the field reach about 0.
_SUPPORTED = 1.5


def _located(said: Speech, words: str) -> tuple[int, int] | None:
    at = said.raw.rfind(words)
    places = [n for n, token in enumerate(said.tokens) if at <= token.start and token.end <= at + len(words)]
    if at < 0 or not places:
        return None
    return said.starts[places[0]], said.starts[places[-1]] + len(said.tokens[places[-1]].text)


def identifier_claims(slot: Slot, said: Speech) -> Iterator[Claim]:
    """A code with no pattern could be any number, so it needs its label."""
    has_shape = slot.kind != "code" or slot.wanted.pattern
    for mention in find_identifiers(slot.wanted, said):
        yield Claim(slot, mention, WORDING if has_shape else BARE if slot.is_open else -2 * EDGE)


def stated_claims(slot: Slot, said: Speech) -> Iterator[Claim]:
    if (value := find_stated(slot.wanted, said)) and (span := _located(said, value)):
        yield Claim(slot, Mention(value, *span, INFERRED), PLAIN_ENOUGH + WORDING)


def _phrase(said: Speech, start: int) -> str:
    """The words from a place up to whatever starts the next thing said."""
    words = form_words(said.languages)
    after = tail(said, start).split()
    whole = said.after(start).split()
    if after and whole[len(after) : len(after) + 1] and whole[len(after)] in WORDS.and_:
        # A corner: "Forbes and Murray".
        other = start + len(" ".join(whole[: len(after) + 1])) + 2
        more = tail(said, other).split()
        if more and len(more[0]) > 3 and said.quote(other, other + 1).istitle():
            after = whole[: len(after) + 1] + more
    spoken = iter(" ".join(after[at:]) for at in range(len(after)))
    kept = takewhile(
        lambda rest: (
            not (words.ends_phrase.opens(rest) or _A_DAY.match(rest) or rest.partition(" ")[0] in WEEKDAYS)
        ),
        spoken,
    )
    phrase = after[: len(list(kept))]
    # A number may open an address, but later it starts a time or a count.
    end = next((at for at, word in enumerate(phrase) if at > 1 and word[0].isdecimal()), len(phrase))
    if any(word in MONTHS for word in phrase[1:end]) and end < len(phrase):
        end -= 1
    return " ".join(phrase[:end])


def place_claims(slot: Slot, said: Speech) -> Iterator[Claim]:
    if slot.roles.isdisjoint(("start", "end")) and (stated := list(stated_claims(slot, said))):
        yield from stated
        return
    words = form_words(said.languages)
    spans: list[tuple[int, int]] = []
    for cue in (words.before_start, words.towards, words.before_place, FORM.it_is):
        for match in cue.whole.finditer(said.text):
            phrase = _phrase(said, match.end())
            is_led = cue is not words.towards or bool(words.going.closes(lead(said, match.start())))
            is_led = is_led or any(end == match.start() - 1 for _, end in spans)
            start, end = match.end() + 1, match.end() + 1 + len(phrase)
            is_led = is_led or not lead(said, match.start())
            if phrase and (is_led or not said.quote(start, end).islower()):
                spans.append((start, end))
    for cue in (words.towards, words.after_start, words.after_end, words.after_place):
        for match in cue.whole.finditer(said.text):
            before = lead(said, match.start()).split()[-3:]
            span = _proper_end(said, match.start() - 1, before, cue is words.towards)
            if span and not any(start < span[1] and span[0] < end for start, end in spans):
                spans.append(span)
    for start, end in sorted(set(spans))[:_MOST]:
        text, quote = said.text[start:end], said.quote(start, end)
        if all(word in NO_CONTENT or word in MONTHS or not word.isalpha() for word in text.split()) and (
            text.isascii()
        ):
            continue
        is_address = bool(RAW.street.search(text)) and text not in RAW.street
        if slot.sort == "address" and not (is_address or slot.roles):
            continue
        verdict = is_address or is_place(quote)
        if verdict or (verdict is None and (quote[0].isupper() or (not quote.isascii() and len(spans) > 1))):
            plain = is_address or slot.sort != "place" or not WORDS.the.opens(text)
            yield Claim(slot, Mention(quote, start, end, INFERRED), PLAIN_ENOUGH if plain else BARE)


def _proper_end(said: Speech, end: int, before: Sequence[str], needs_capital: bool) -> tuple[int, int] | None:
    """The name that a clause's words end with: the "Boston" of "Boston to Denver"."""
    start = end + 1
    for word in reversed(before):
        at = start - len(word) - 1
        is_proper = said.quote(at, start - 1)[0].isupper()
        if word in NO_CONTENT or word in WEEKDAYS or not word[0].isalpha() or _A_DAY.match(word):
            break
        if not is_proper and (needs_capital or start <= end):
            break
        start = at
    return (start, end) if start <= end else None


def free_text_claims(slot: Slot, said: Speech, taken: Sequence[Claim]) -> Iterator[Claim]:
    """Of the words that no other field took, those that the model reads as this one's value."""
    words = form_words(said.languages)
    starts = [at for at in said.starts if not lead(said, at) and not words.new_clause.opens(said.text, at)]
    starts = [at for at in starts if not words.offering.search(tail(said, at))]
    starts += [match.start() for match in words.before_subject.whole.finditer(said.text)]
    spans = [(at, at + len(tail(said, at))) for at in starts]
    for found in re.finditer(r"(?<=[a-z] )(?:[A-Z][\w-]+ ?)+", said.raw):
        spans += filter(None, [_located(said, found[0].strip())])
    pieces = []
    for start, end in spans:
        end = min([end, *(claim.mention.start - 1 for claim in taken if claim.mention.end > start)])
        text = said.text[start : max(start, end)].split()
        while text and (text[-1] in NO_CONTENT or text[-1] in FORM.idle):
            text.pop()
        is_new = topics(" ".join(text)) - slot.topics - FORM.idle  # "I have a special request" is none.
        if is_new and not is_question(" ".join(text)) and text[-1] not in FORM.ends_phrase:
            pieces.append((start, start + len(" ".join(text))))
    pieces = list(dict.fromkeys(pieces))[:_MOST]
    odds = fit_as_text([said.quote(*piece) for piece in pieces], slot) if said.is_english else []
    if odds and max(odds) >= _SUPPORTED:
        start, end = pieces[odds.index(max(odds))]
        if (opening := words.before_subject.opens(said.text, start)) and opening.end() < end:
            start = opening.end() + 1
        yield Claim(slot, Mention(said.quote(start, end), start, end, GUESSED), max(odds))
