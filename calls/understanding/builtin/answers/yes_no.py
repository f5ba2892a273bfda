"""Read a reply to a yes-or-no question."""

import itertools
import re
from datetime import datetime

from flows.languages.en.statements import after_hesitation, is_inverted

from ..clauses import clauses, joined, last_question
from .concessions import gives_in
from .indirect import contradicts, read_indirect
from .lexicon import DATE, WORDS, YES_NO, pattern
from .mentions import GUESSED, INFERRED, MUDDLED, NOTHING, PLAIN
from .non_answers import aside, declined, is_question, no_answer
from .speech import Speech, quoted
from .types import Parsed
from .values import MENTIONED, find_values, new_values
from .verdicts import Verdict, doubt, find_verdicts, says_more
from .who_answered import read_who
from .words import topics

_SECOND_THOUGHT = re.compile(f"(?:(?:,|{YES_NO.second_thought})(?: |$))*")
_REQUEST = pattern(rf"{YES_NO.request} (\S+)")
_INSISTING = pattern(f"(?:{WORDS.no} (?:, )?)+{YES_NO.insisting}(?: ,)?")
_ALONE = re.compile(rf"$| (?:,|{WORDS.yes}|{WORDS.no})(?!\S)")


def asks_for_change(said: Speech) -> bool:
    return bool(YES_NO.change.search(YES_NO.no_change.whole.sub("", said.words)))


def _cancels(said: Speech) -> bool:
    clauses = (clause.strip() for clause in said.words.split(",") if YES_NO.cancel.search(clause))
    return any(
        WORDS.negations.isdisjoint(c.split()) and not is_question(c) and not WORDS.supposing.search(c)
        for c in clauses
    )


def _forbids_cancelling(said: Speech) -> bool:
    """A bare no is left out, since a listener may write "no cancel it" with no pause."""
    pairs = itertools.pairwise(said.words.split())
    return any(a in WORDS.negations and a not in WORDS.bare_no and b in YES_NO.cancel for a, b in pairs)


def read_outright(said: Speech, asked: Speech) -> Parsed | None:
    """A yes, a no or a doubt in so many words, or None when the reply has none of them."""
    verdicts, unsure = find_verdicts(said), doubt(said)
    outright = [verdict for verdict in verdicts if verdict.outright]
    if unsure and not (outright and _stands_before(outright[0], unsure, said)):
        return declined(said) or Parsed(None, 0.95, "The caller was undecided.")
    if not YES_NO.settled.opens(said.words) and (elsewhere := aside(said)):
        return elsewhere
    if not verdicts:
        return None
    if not outright and YES_NO.minding.search(asked.words):
        return _read_reversed(said, asked)

    verdict = _last_word(outright or verdicts, said)
    # To "Shall I cancel it?", "no, I want it" is all no, and "no, I do" is not.
    keeps = YES_NO.cancel.search(asked.words) and YES_NO.auxiliaries.isdisjoint(said.words.split()[-1:])
    insists = _INSISTING.fullmatch(said.words) and not keeps
    if verdict is None or insists or _contradicted(verdict, verdicts, said, asked):
        return Parsed(None, MUDDLED, "The caller said both yes and no.")
    guessing = YES_NO.guess.search(said.words[: verdict.end + 12])
    confidence = GUESSED if guessing else PLAIN if verdict.outright or len(said.plain) < 8 else 0.95
    did = "agreed" if verdict.value else "said no"
    return Parsed(verdict.value, confidence, f"The caller {did}: {quoted(said.raw)}")


def _stands_before(verdict: Verdict, unsure: re.Match[str], said: Speech) -> bool:
    """Whether the doubt is about something else, as in "Yes, maybe on Friday", and not "Yes, maybe"."""
    if verdict.end > unsure.start():
        return False
    rest = said.words[unsure.end() :].replace(",", "").split()
    if "," not in said.words[: unsure.start()]:
        return len(rest) >= 2
    return bool(rest) or (not verdict.value and unsure.re is YES_NO.maybe.whole)


def _read_reversed(said: Speech, asked: Speech) -> Parsed | None:
    """To "Do you mind?" and "Any problems?", "all fine" is a no."""
    if YES_NO.no_objection.search(said.words) and not YES_NO.objection.search(said.words):
        return Parsed(False, INFERRED, f"The caller has no objection: {quoted(said.raw)}")
    return Parsed(None, MUDDLED, "The reply could mean either yes or no to a question put this way.")


def _last_word(verdicts: list[Verdict], said: Speech) -> Verdict | None:
    standing = verdicts[0]
    for earlier, later in itertools.pairwise(verdicts):
        if later.value == standing.value:
            continue
        between = said.words[earlier.end : later.start].strip()
        alone = bool(_ALONE.match(said.words, later.end))
        if _is_between_numbers(between, said.words[later.end :], said.language):
            continue  # "Yes. At three, no, four" corrects the time.
        if not later.outright:
            # "Okay, not now" and "great, but that's wrong": the pleasantry gives way.
            standing = later if not later.value else standing
        elif _SECOND_THOUGHT.fullmatch(between) and (alone or between != ","):
            standing = later
        elif (
            alone
            and not YES_NO.reservation.search(between)
            and later.end - later.start <= 4
            and between.endswith(",")
        ):
            return None
        elif YES_NO.retraction.closes(between.removesuffix(" ,")):
            standing = later
        elif between == "," and said.no_negates and not later.value:
            return None
    return standing


def _is_between_numbers(before: str, after: str, language: str) -> bool:
    ends_in_one = re.search(r"\d\S*(?: \w+)?(?: ,)?$", Speech(before, language).text)
    return bool(ends_in_one and after.startswith(" ,") and Speech(after[2:], language).text[:1].isdecimal())


def _contradicted(verdict: Verdict, verdicts: list[Verdict], said: Speech, asked: Speech) -> bool:
    """As in "yeah, I don't think so", and in "no, that's right" after a read-back."""
    later = [other for other in verdicts if other.start >= verdict.end]
    while later and later[0].outright and later[0].value == verdict.value:
        verdict = later.pop(0)  # Said twice, it is still one no.
    following = later[0] if later else None
    if not verdict.outright or following is None or following.outright or following.value == verdict.value:
        return False
    if following.start - verdict.end > 3:
        return False
    agrees = YES_NO.affirming.search(said.words[following.start : following.end])
    return verdict.value or bool(
        agrees and not YES_NO.reservation.search(said.words) and not asks_for_change(said)
    )


def read_yes_no(said: Speech, asked: Speech, now: datetime) -> Parsed:
    if who := read_who(said, asked):
        return who
    reading = read_outright(said, asked)
    is_about_keeping = YES_NO.keeping.search(asked.words) and not YES_NO.cancel.search(asked.words)
    if is_about_keeping and reading and reading.value is False and _forbids_cancelling(said):
        return Parsed(None, MUDDLED, "The caller said no, and also asked not to cancel.")
    if is_about_keeping and _cancels(said):
        if reading is None or (reading.value and not WORDS.yes.opens(said.words)):
            return Parsed(False, INFERRED, f"The caller asked to cancel: {quoted(said.raw)}")
        if reading.value:
            return Parsed(None, MUDDLED, "The caller said yes, and also asked to cancel.")
    if gives_in(asked.raw, said.raw) and not YES_NO.checking.search(asked.words):
        return Parsed(True, INFERRED, f"The caller objected and then agreed: {quoted(said.raw)}")
    if reading and reading.value is False and _is_taken_back(said, asked, False):
        return Parsed(None, MUDDLED, f"The caller said no, but the rest says yes: {quoted(said.raw)}")
    if reading and reading.value is not True:
        return reading
    checking = bool(YES_NO.checking.search(asked.words)) or not YES_NO.offering.search(asked.words)
    # Only a read-back's yes can be undone by what follows, and not by a question about something else.
    reserved = (
        YES_NO.reservation.search(said.words) or asks_for_change(said)
    ) and not YES_NO.asks_more.search(said.words)
    if reading and _is_taken_back(said, asked, True):
        return Parsed(None, MUDDLED, f"The caller said yes, but the rest says no: {quoted(said.raw)}")
    if reading and not (reserved and YES_NO.checking.search(asked.words)):
        return reading
    if correction := _correction(said, asked, now, checking):
        return correction
    if reading or (reading := no_answer(said)):
        return reading
    if not said.words.endswith("?") and not is_question(said.words):
        if said.is_english or (said.raw.isascii() and YES_NO.english.search(said.words)):
            if asked.is_english and asked.words:
                return read_indirect(asked.raw, said.raw)
        elif echo := _echo(said, asked):
            return echo
    return Parsed(None, NOTHING, "Neither a yes nor a no was heard.")


def _is_taken_back(said: Speech, asked: Speech, spoken: bool) -> bool:
    """Whether what follows a yes or a no gives the other answer: "Yes, I sold it", to "Do you own it?"."""
    first, *later = clauses(said.raw)
    opening = Speech(first, said.language)
    later = list(itertools.dropwhile(lambda each: Speech(each).words == opening.words, later))
    stated = [each for each in later if "?" not in each and not is_question(Speech(each).words)]
    rest = Speech(joined(stated), said.language)
    if len(rest.plain) < 2 or not find_verdicts(opening):
        return False
    if any(verdict.value == spoken and verdict.outright for verdict in find_verdicts(rest)):
        return False
    if YES_NO.checking.search(asked.words) or YES_NO.minding.search(asked.words) or _only_agrees(rest):
        return False
    # "Is that okay?" makes no claim that could be denied.
    if _only_agrees(Speech(last_question(asked.raw))):
        return False
    if said.is_english and asked.is_english:
        return contradicts(asked.raw, rest.raw, spoken)
    echo = _echo(rest, Speech(last_question(asked.raw), asked.language)) if spoken else None
    return bool(echo and echo.value is False)


def _only_agrees(said: Speech) -> bool:
    words = said.words.split()
    return WORDS.negations.isdisjoint(words) and not any(map(says_more, words))


def _correction(said: Speech, asked: Speech, now: datetime, checking: bool) -> Parsed | None:
    """Another date, time or number than the question's is a no."""
    question = asked if checking else Speech(last_question(asked.raw), asked.language)
    wants_another = DATE.other.search(said.words) and not DATE.other.search(question.words)
    if wants_another and any(
        find_values(k, question, question, now, expected=False) for k in ("date", "time")
    ):
        return Parsed(False, INFERRED, f"The caller asked for another day or time: {quoted(said.raw)}")
    if not YES_NO.comparing.search(question.words) or YES_NO.checking.search(asked.words):
        for kind in MENTIONED:
            if others := new_values(kind, said, question, now):
                words = quoted(said.quote(others[0].start, others[0].end))
                return Parsed(False, INFERRED, f"The caller gave a different {kind}: {words}.")
    read_back = YES_NO.checking.search(asked.words) or not is_question(Speech(last_question(asked.raw)).words)
    # "Actually, ..." amends what was read back, but to a fresh question it only leads up to the answer.
    is_fresh = is_inverted(last_question(asked.raw)) and not YES_NO.checking.search(asked.words)
    meant = Speech(after_hesitation(said.raw), said.language) if is_fresh else said
    changing = asks_for_change(meant) or YES_NO.amending.opens(meant.words)
    elsewhere = (request := _REQUEST.match(said.words)) and not topics(request[1]) <= topics(asked.raw)
    if checking and read_back and (changing or elsewhere):
        return Parsed(False, INFERRED, f"The caller asked for a change: {quoted(said.raw)}")
    return None


def _echo(said: Speech, asked: Speech) -> Parsed | None:
    """Some languages answer by repeating the question's verb."""
    verbs = {word[:4] if word.isascii() else word[:3] for word in topics(asked.raw) if len(word) > 2}
    echoes = [echo for verb, echo in YES_NO.echoes.items() if verb in asked.words.split()]
    words = [token.text for token in said.plain if token.text != ","]
    if not YES_NO.if_.isdisjoint(words[:1]):
        return None
    repeated = any(word.startswith(tuple(verbs)) or any(word in echo for echo in echoes) for word in words)
    wanting, done = YES_NO.wants_it.closes(" ".join(words)), YES_NO.done.search(said.words)
    if not WORDS.negations.isdisjoint(words) and repeated:
        return Parsed(False, GUESSED, f"The caller implied a no: {quoted(said.raw)}")
    affirmed = (repeated and len(words) <= (5 if done else 2)) or (wanting and len(words) <= 3)
    if affirmed and (not YES_NO.cancel.search(said.words) or YES_NO.cancel.search(asked.words)):
        return Parsed(True, GUESSED, f"The caller implied a yes: {quoted(said.raw)}")
    return None
