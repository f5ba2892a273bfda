"""Which choice a reply picks: by its words, its sound, its place in the list or its meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from anyascii import anyascii
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from flows.languages.dates import MONTHS, WEEKDAYS
from flows.languages.stems import stem

from .by_meaning import read_by_meaning
from .lexicon import CHOICE, DATE, FORM, NO_CONTENT, SMALL_WORDS, TIME, WORDS, YES_NO, any_in, pattern
from .mentions import GUESSED, INFERRED, NOTHING, PLAIN, Mention, apart, settle
from .non_answers import is_question, no_answer
from .offers import by_traits
from .speech import Speech, quoted
from .types import Parsed
from .verdicts import find_verdicts

_PLACE = pattern(
    rf"(?:(?P<ordinal>\d)th|{CHOICE.option} (?P<number>\d)|^(?P<bare>\d)(?= ,$|$)"
    rf"|{CHOICE.former}|(?P<last>{CHOICE.last}))(?= ,|$| {CHOICE.after_place}\b)"
)
_NO_PART = NO_CONTENT | WORDS.negations
_AROUND_A_CHOICE = _NO_PART | FORM.idle | YES_NO.glue | YES_NO.agrees | {*MONTHS, *WEEKDAYS}
_NEAR_DAY = pattern(f"{any_in(DATE.near)}|{any_in(DATE.either_way)}|{DATE.next}|{FORM.new_clause}")
_GREETING = pattern(f"{TIME.greeting} {any_in(FORM.day_parts)}")
_MOST_WORDS = 200


def find_choices(choices: Sequence[str], said: Speech, now: datetime) -> list[Mention]:
    """The choices that the reply names. A longer name goes before one within it: "iced tea", then "tea"."""
    options = {choice: Speech(choice, said.language) for choice in choices}
    described = list(by_traits(choices, said, now))
    if named := list(_by_name(options, said)):
        longer = {choice: option for choice, option in options.items() if " " in option.text}
        near = [m for m in _by_sound(longer, said) if all(m.value != exact.value for exact in named)]
        named = sorted([*named, *near, *described], key=lambda mention: mention.start - mention.end)
        found = apart([*named, *_by_part(options, said, rank=0)])
    else:
        found = apart([*described, *_by_part(options, said, rank=1), *_by_sound(options, said)])
    greetings = {match.end() for match in _GREETING.finditer(said.text)}
    return [mention for mention in found if mention.end not in greetings]


def read_choice(
    choices: Sequence[str],
    said: Speech,
    asked: Speech,
    now: datetime,
    *,
    guess: bool = True,
    offered: Sequence[str] = (),
) -> Parsed:
    """`offered` are those of a longer list that were said last. The reply is held against them first."""
    if exact := [
        choice for choice in choices if choice.strip().casefold() == said.raw.strip(" .!").casefold()
    ]:
        return Parsed(exact[0], PLAIN, f"The caller said {quoted(said.raw)}.")
    mentions = find_choices(offered, said, now) if offered else []
    if not any(mention.value and mention.rank > 1 for mention in mentions):
        among_all = find_choices(choices, said, now)
        mentions = mentions if any(m.value for m in mentions) and len(among_all) < 2 else among_all
    asking = is_question(said.words) and CHOICE.comparing.search(said.words) and "," not in said.words
    if mentions and asking and not WORDS.my.search(said.words):
        return Parsed(None, INFERRED, "The caller asked about a choice instead of making one.")
    if not mentions and guess:
        mentions = list(_by_place(offered or choices, said, asked)) or list(_by_verdict(choices, said))
    if mentions:
        return settle(mentions, said, asked, "choice")
    if (reading := no_answer(said)) and not CHOICE.requesting.opens(said.words):
        return reading
    if CHOICE.no_pick.search(said.words) and len(said.plain) <= 6:
        return Parsed(None, INFERRED, "The caller didn't pick one of the choices.")
    guessed = guess and (_by_one_letter(choices, said) or read_by_meaning(choices, said))
    return guessed or Parsed(None, NOTHING, "None of the choices was heard.")


def _by_one_letter(choices: Sequence[str], said: Speech) -> Parsed | None:
    """A reply of one word, which a recogniser spelt a letter differently from just one choice."""
    heard = [token.text for token in said.plain if token.text not in NO_CONTENT]
    if len(heard) != 1 or len(heard[0]) < 6 or not heard[0].isalpha():
        return None
    near = [choice for choice in choices if Levenshtein.distance(Speech(choice).words, heard[0]) == 1]
    if len(near) != 1:
        return None
    return Parsed(
        near[0], GUESSED, f"The caller said {quoted(said.raw)}, which sounds like {quoted(near[0])}."
    )


def _words(speech: Speech) -> list[tuple[str, int, int]]:
    places = zip(speech.tokens, speech.starts, strict=True)
    return [(stem(token.text), at, at + len(token.text)) for token, at in places if token.text not in ",?"]


def _by_name(options: dict[str, Speech], said: Speech) -> Iterator[Mention]:
    heard = _words(said)
    places: dict[str, list[int]] = {}
    for place, (word, _, _) in enumerate(heard):
        places.setdefault(word, []).append(place)
    names = {choice: [word for word, _, _ in _words(option)] for choice, option in options.items()}
    last_words = Counter(name[-1] for name in names.values() if name)
    for choice, option in options.items():
        name = names[choice]
        for place in places.get(name[0], ())[:20] if name else ():
            run = heard[place : place + len(name)]
            if [word for word, _, _ in run] != name:
                # A last word that several choices share, such as "Hotel", may be left out.
                run = heard[place : place + len(name) - 1]
                if len(name) < 3 or last_words[name[-1]] < 2 or [word for word, _, _ in run] != name[:-1]:
                    continue
                if sum(other[:-1] == name[:-1] or other == name[:-1] for other in names.values()) > 1:
                    continue
            start, end = run[0][1], run[-1][2]
            # "Plan A" is picked by "A", but not by "a moment"; nor is "1" by "that one".
            loose = option.text in SMALL_WORDS or said.quote(start, end).lower() in CHOICE.one
            before, after = said.before(start), said.after(end)
            if loose and ((after and after not in CHOICE.please) or CHOICE.pointing.closes(before)):
                continue
            if not WORDS.bare_no.closes(before) or (before in WORDS.bare_no and len(heard) > 2):
                # "Check" stands for "checking" only when nothing is named in full.
                yield Mention(choice, start, end, rank=2 if said.text[start:end] == option.text else 1)


def _by_part(options: dict[str, Speech], said: Speech, rank: int) -> Iterator[Mention]:
    """A word that only one choice has: "kitchen" for "Kitchen speaker"."""
    words = {
        choice: {stem(token.text) for token in option.tokens if token.text not in _NO_PART}
        for choice, option in options.items()
    }
    uses = Counter(word for own in words.values() for word in own)
    owners = {word: choice for choice, own in words.items() for word in own if uses[word] == 1}
    for word, start, end in _words(said):
        if uses[word] > 1:
            yield Mention(None, start, end, rank=-1, note="which fits more than one choice")
        elif word in owners:
            choice, lead = owners[word], said.before(start).rpartition(" ")[2]
            is_foreign = (
                lead and lead not in NO_CONTENT and stem(lead) not in words[choice] and lead not in FORM.title
            )
            if is_foreign and not options[choice].text.startswith(word):
                continue  # "Medium size" is no part of "Full size".
            if _goes_on_otherwise(options[choice], word, said.after(end), uses):
                yield Mention(None, start, end, rank=-1, note="which is only like one of the choices")
                continue
            is_number, note = word[0].isdecimal(), f"which is part of {quoted(choice)}"
            if not (is_number and said.quote(start, end).lower() in CHOICE.one):
                yield Mention(choice, start, end, INFERRED, 0 if is_number else rank, note)


def _goes_on_otherwise(option: Speech, word: str, after: str, uses: Counter[str]) -> bool:
    """As "San Antonio" does for "San Diego", and "Kitchen tonight" doesn't for "Kitchen speaker"."""
    name = [stem(token.text) for token in option.tokens]
    own, heard = "".join(name[name.index(word) + 1 :][:1]), after.partition(" ")[0]
    if not (uses[own] == 1 and heard.isalpha()) or fuzz.ratio(own, stem(heard)) >= 60:
        return False
    is_talk = heard in _AROUND_A_CHOICE or FORM.offering.opens(after) or _NEAR_DAY.match(after)
    return not is_talk


def _sound(word: str) -> str:
    """The consonants, which a word keeps from one script to another."""
    word = anyascii(word.replace("\N{DEVANAGARI SIGN ANUSVARA}", "n")).lower()
    for spelling, sound in (("ph", "f"), ("c(?=[eiy])|z|j", "s"), ("ck|q|c", "k"), ("w", "v"), ("m", "n")):
        word = re.sub(spelling, sound, word)
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouyh\W]", "", word))


def _by_sound(options: dict[str, Speech], said: Speech) -> Iterator[Mention]:
    """A choice misspelt, run together, or written in the other script."""
    tokens = list(zip(said.tokens, said.starts, strict=True))[:_MOST_WORDS]
    runs = [
        ("".join(token.text for token, _ in run), run[0][1], run[-1][1] + len(run[-1][0].text))
        for length in (3, 2, 1)
        for run in (tokens[at : at + length] for at in range(len(tokens) - length + 1))
        if run[0][0].text not in SMALL_WORDS and run[-1][0].text not in SMALL_WORDS
    ]
    sounds = (
        {} if said.raw.isascii() and "".join(options).isascii() else {run[0]: _sound(run[0]) for run in runs}
    )
    found = []
    for choice, option in options.items():
        name = option.text.replace(" ", "")
        sound = _sound(name) if sounds else ""
        for heard, start, end in runs:
            likeness = fuzz.ratio(name, heard) if len(name) >= 5 and heard[0] == name[0] else 0
            if (
                heard.isascii() != name.isascii()
                and len(sound) >= 2
                and sounds[heard] in (sound, sound.rstrip("s"))
            ):
                likeness = 90
            if likeness >= 84 and re.findall(r"\d+", heard) == re.findall(r"\d+", name):
                found.append((likeness, choice, start, end))
    for _, choice, start, end in sorted(found, key=lambda each: -each[0]):
        yield Mention(choice, start, end, INFERRED, 1, f"which sounds like {quoted(choice)}")


def _by_place(choices: Sequence[str], said: Speech, asked: Speech) -> Iterator[Mention]:
    """ "The second one", counted in the order that the caller heard them."""
    options = {choice: Speech(choice, said.language) for choice in choices}
    spoken = apart(sorted(_by_name(options, asked), key=lambda mention: mention.start - mention.end))
    heard = list(dict.fromkeys(str(mention.value) for mention in spoken))
    order, confidence = (heard, INFERRED) if len(heard) > 1 else (list(choices), GUESSED)
    for found in _PLACE.finditer(said.text):
        place = (
            len(order) if found["last"] else int(found["ordinal"] or found["number"] or found["bare"] or 1)
        )
        if 1 <= place <= len(order) and not (found["bare"] and re.search(r"\d", "".join(choices))):
            choice = order[place - 1]
            yield Mention(choice, *found.span(), confidence, note=f"which is {quoted(choice)}")


def _by_verdict(choices: Sequence[str], said: Speech) -> Iterator[Mention]:
    """ "Go ahead", when the choices are themselves yes and no."""
    values = {verdict.value for verdict in find_verdicts(said)}
    if len(values) == 1 and not YES_NO.maybe.search(said.words):
        names = WORDS.yes if values.pop() else WORDS.no
        for choice in choices:
            if Speech(choice, said.language).words in names:
                yield Mention(choice, 0, len(said.text), INFERRED, note=f"which means {quoted(choice)}")
