"""A name within a sentence, and whether it is the caller's: "I'm Ben, and it's for my friend Mark"."""

from collections.abc import Iterator

from flows.languages.dates import WEEKDAYS
from flows.spec.identifiers import PARTICLES

from ..clauses import lead
from ..lexicon import FORM, NO_CONTENT, NUMBER, WORDS, YES_NO, Phrases, form_words
from ..mentions import INFERRED, Mention
from ..speech import Speech
from ..spelled.names import Spelling
from ..spelled.parts import respelled
from .judge import is_name, is_talk
from .slots import BARE, PLAIN_ENOUGH, WORDING, Claim, Slot

_NO_NAME = NO_CONTENT | FORM.idle | WORDS.negations | YES_NO.glue | frozenset(WEEKDAYS)
_LONGEST = 5
_MOST = 6


def name_claims(slot: Slot, said: Speech) -> Iterator[Claim]:
    words = form_words(said.languages)
    # Each cue, whether the name follows it, whether anything there is a name, and its weight.
    cues: list[tuple[Phrases, bool, bool, float]] = [
        (words.their_name, True, True, PLAIN_ENOUGH + WORDING),
        (words.before_other, True, False, PLAIN_ENOUGH),
        (words.after_other, False, False, PLAIN_ENOUGH),
        (words.title, True, False, PLAIN_ENOUGH),
        (NUMBER.partner, True, False, PLAIN_ENOUGH),
    ]
    if slot.kind == "name":
        cues = [
            (words.my_name, True, True, 2 * WORDING),
            (words.my_name_after, False, True, 2 * WORDING),
            (words.i_am, True, False, PLAIN_ENOUGH + WORDING),
            (words.i_am_after, False, False, PLAIN_ENOUGH + WORDING),
            (words.it_is, True, False, PLAIN_ENOUGH),
        ]
    if slot.kind == "name" and slot.is_open:
        cues.append((words.booked_for, True, False, BARE))
    found: dict[int, Claim] = {}
    for cue, follows, is_sure, weight in cues:
        for match in list(cue.whole.finditer(said.text))[:_MOST]:
            if cue is words.my_name and words.someone_elses.opens(
                lead(said, match.start()).rpartition(" ")[2]
            ):
                continue
            places = _run(said, match.end() + 1 if follows else match.start() - 1, follows, is_sure)
            # The model can't tell a name from a word in another language, where "I am" leads to many things.
            is_foreign = places and not said.is_english and not _raw(said, places[0])[0].isupper()
            if is_foreign and cue is words.i_am and not slot.is_open:
                continue
            sure = is_sure or bool(is_foreign and cue is words.i_am_after)
            sure = sure or bool(places and _mends(slot, said, places[0]))
            if places and places[0] not in found and (places := _named(said, places, sure)):
                found[places[0]] = Claim(slot, _mention(said, places, slot), weight)
    if not found and (slot.is_open or slot.kind == "name"):
        yield from _standing_alone(slot, said)
    yield from (claim for claim in found.values() if claim.mention.value)


def _mends(slot: Slot, said: Speech, place: int) -> bool:
    """Whether it respells a word of the name that was read back: "It's Browne with an E"."""
    is_alike = slot.read_back and respelled(str(slot.stored).split(), _raw(said, place).upper())
    return bool(is_alike and Spelling(said).hints)


def _standing_alone(slot: Slot, said: Speech) -> Iterator[Claim]:
    """ "John. I'd like Friday", where a clause is a name and nothing else."""
    starts = [
        at for at in said.starts if not lead(said, at) and not FORM.title.closes(said.text[:at].rstrip(" ,"))
    ]
    for at in starts[: _MOST if slot.is_open else 1]:
        places = _run(said, at, True, False)
        ends = places and (_ends_clause(said, places[-1]) or (slot.is_open and _leads_on(said, places[-1])))
        if ends and _named(said, places, bool(FORM.title.opens(said.text, at))) == places:
            end = said.starts[places[-1]] + len(said.tokens[places[-1]].text)
            start = said.starts[places[0]]
            yield Claim(slot, Mention(said.quote(start, end), start, end, INFERRED), BARE)
            return


def _raw(said: Speech, place: int) -> str:
    return said.raw[said.tokens[place].start : said.tokens[place].end]


def _ends_clause(said: Speech, place: int) -> bool:
    following = "".join(token.text for token in said.tokens[place + 1 : place + 2])
    return following in ",?" or following in form_words(said.languages).new_clause


def _leads_on(said: Speech, place: int) -> bool:
    """A listener may write no pause in "John I'd like Friday"."""
    return said.tokens[place + 1].text in FORM.ends_phrase


def _run(said: Speech, at: int, forward: bool, is_sure: bool) -> list[int]:
    """The tokens from a place in `text` that could be one name."""
    words, step = form_words(said.languages), 1 if forward else -1
    place = sum(start <= at for start in said.starts) - 1 if 0 <= at < len(said.text) else -1
    places: list[int] = []
    while 0 <= place < len(said.tokens) and len(places) < _LONGEST:
        word, raw = said.tokens[place].text, _raw(said, place)
        after_title = place > 0 and said.tokens[place - 1].text in words.title
        if forward and not places and (word in words.title or (word == "," and (after_title or is_sure))):
            place += 1
            continue
        # "Will" and "May" are names too.
        is_proper = raw.istitle() and len(raw) > 2 and "'" not in raw and place > 0 and word not in WEEKDAYS
        is_word = word in _NO_NAME and not (is_proper and forward and not places) and word not in PARTICLES
        ends = (words.new_clause, words.mending, words.changing, words.i_am_after, words.offering)
        is_word = is_word or (not is_proper and any(cue.opens(said.text, said.starts[place]) for cue in ends))
        if is_word or not word[0].isalpha():
            break
        if raw.lower().endswith(("'s", "’s")):
            return []  # "I'm John's wife".
        places.append(place)
        place += step
    places.sort()
    while places and said.tokens[places[-1]].text in PARTICLES and _raw(said, places[-1]).islower():
        places.pop()
    return places


def _named(said: Speech, places: list[int], is_sure: bool) -> list[int]:
    """As much of a run as is a name. Capitals show where it ends, and with none the model does."""
    if not _raw(said, places[0]).isascii() and not _raw(said, places[0])[0].isupper():
        return places if is_sure or is_name(" ".join(_raw(said, place) for place in places)) else []
    is_proper = _raw(said, places[0])[0].isupper()
    is_sure = is_sure or (is_proper and _is_surname(said, places[0]))
    if not is_sure and not ((verdict := is_name(_raw(said, places[0]))) or (verdict is None and is_proper)):
        return []
    if not is_proper and is_sure and len(places) <= 3 and _ends_clause(said, places[-1]):
        return places
    for count, place in enumerate(places[1:], 1):
        raw = _raw(said, place)
        if not (raw in PARTICLES or (raw[0].isupper() if is_proper else is_name(raw))):
            return places[:count]
    return places


def _is_surname(said: Speech, place: int) -> bool:
    """With no given name, the model doubts "Garcia" and "Williams". What leads up to them tells."""
    before = said.before(said.starts[place])
    is_led_to = FORM.before_surname.closes(before) or FORM.title.closes(before)
    return bool(is_led_to) and not is_talk(_raw(said, place))


def _mention(said: Speech, places: list[int], slot: Slot) -> Mention:
    """A form may ask for the given name and the family name apart."""
    given, family = (cue.search(slot.asked.words) for cue in (FORM.given_name, FORM.family_name))
    first, last = places[0], places[-1]
    if given and not family:
        last = first
    elif family and not given:
        labelled = FORM.family_name.search(lead(said, said.starts[first]))
        first = min(first + (not labelled and not (slot.is_open and first == last)), last + 1)
    if first > last or (not family and FORM.family_name.search(lead(said, said.starts[first]))):
        return Mention(None, 0, 0)
    start, end = said.starts[first], said.starts[last] + len(said.tokens[last].text)
    return Mention(said.quote(start, end), start, end, INFERRED)
