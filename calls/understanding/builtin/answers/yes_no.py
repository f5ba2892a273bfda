"""Read a reply to a yes-or-no question."""

import itertools
import re
from datetime import datetime

from ..concessions import gives_in
from .indirect import read_indirect
from .mentions import GUESSED, INFERRED, MUDDLED, NOTHING, PLAIN
from .non_answers import aside, declined, is_question, no_answer
from .speech import Speech, quoted
from .statements import last_question
from .types import Reading
from .values import new_values
from .verdicts import MAYBE, NEGATIONS, Verdict, doubt, find_verdicts
from .words import pattern, topics

_SECOND_THOUGHT = re.compile(
    r"(?:(?:,|um|oh|well|sorry|actually|wait|i mean|i meant|matlab|ruko|arre"
    r"|perdon|digo|mejor|bueno|espera|on second thoughts?|make that)(?: |$))*"
)
_GUESS = pattern(r"i (?:think|guess|suppose|believe)(?: so| not|$)|probably|creo que|supongo|lagta|लगता|if")
_CHECKING = pattern(r"correct|right \?|right$|confirm\w*|verify|make sure|correcto|confirm[ao]|sahi")
_OFFER = pattern(
    r"(?:would|do|did|will|can|could|have|are) you|(?:shall|should|can|may) i|quiere|desea|gustaria|kya aap"
)
_COMPARING = pattern(r"than|over|under|least|by|before|after|within|since|until|already|yet|ever")
_ASKS_MORE = pattern(r"tell me|what is|whats|how (?:much|long|far)")
_REQUEST = re.compile(
    r"(?:i want|i need|id like|i would like|please|can you"
    r"|could you) (?:\S+ ){0,5}?(?:on|in|at|from) (?:the |my )?(\S+)"
)
_CANCEL = pattern(r"cancel\w*|anul\w+")
_WANTING = pattern(r"still|keep|confirm\w*|order|pedido|todavia|confirm[ao]|chahiye|chahte|चाहते")
_INSISTING = re.compile(r"(?:no (?:, )?)+(?:i do(?: want it)?|i (?:still )?want it|yes lo quiero)(?: ,)?")
_MINDING = pattern(r"(?:do|would) you mind|le (?:importa|molesta)")
_TROUBLE = pattern(r"(?:any|a) (?:\w+ )?(?:problems?|issues?|trouble|objections?|changes?)|problema|dikkat")
BUT = pattern(
    r"but|except|however|though|although|apart from|lekin|par(?! \w+ hai)|pero|excepto|salvo|aunque"
)
CHANGE = pattern(
    r"instead|chang(?:e|ed|ing)|make (?:it|that)|i meant?"
    r"|should (?:be|have been|say)|rather|switch|wrong|incorrect",
    r"mistake|isnt right|not (?:right|correct)|except|galat"
    r"|badal\w*|बदल\S*|sahi nahi|theek nahi|cambi\w+|mal|mejor",
    r"equivocad[oa]|incorrect[oa]|en (?:vez|lugar) de|no es",
)
_NO_CHANGE = pattern(
    r"(?:no|nothing|not|dont|without|need to|sin|nada) (?:\w+ ){0,2}(?:chang\w+|wrong|mistake|cambi\w+|mal)"
)


def asks_for_change(said: Speech) -> bool:
    return bool(CHANGE.search(_NO_CHANGE.sub(lambda m: m[0] if m[0].startswith("need") else "", said.words)))


def _cancels(said: Speech) -> bool:
    clauses = (clause.strip() for clause in said.words.split(",") if _CANCEL.search(clause))
    return any(
        NEGATIONS.isdisjoint(c.split()) and not is_question(c) and "if" not in c.split() for c in clauses
    )


def read_outright(said: Speech, asked: Speech) -> Reading | None:
    """A yes, a no or a doubt in so many words, or None when the reply has none of them."""
    verdicts, unsure = find_verdicts(said), doubt(said)
    outright = [verdict for verdict in verdicts if verdict.outright]
    if unsure and not (outright and _stands_before(outright[0], unsure, said)):
        return declined(said) or Reading(None, 0.95, "The caller was undecided.")
    # A few fillers agree when said alone, and a yes or no stands when a whole sentence follows it.
    answered = said.words.removesuffix(" ,") in ("ji", "bueno", "please", "um huh")
    answered = (
        answered or said.words.startswith("no ,") or (said.words.startswith("yes ,") and len(said.plain) >= 8)
    )
    if not answered and (elsewhere := aside(said)):
        return elsewhere
    if not verdicts:
        return None
    if not outright and (_MINDING.search(asked.words) or _TROUBLE.search(asked.words)):
        return _read_reversed(said, asked)

    verdict = _last_word(outright or verdicts, said)
    if verdict is None or _INSISTING.fullmatch(said.words) or _contradicted(verdict, verdicts, said, asked):
        return Reading(None, MUDDLED, "The caller said both yes and no.")
    guessing = _GUESS.search(said.words[: verdict.end + 12])
    confidence = GUESSED if guessing else PLAIN if verdict.outright or len(said.plain) < 8 else 0.95
    return Reading(
        verdict.value,
        confidence,
        f"The caller {'agreed' if verdict.value else 'said no'}: {quoted(said.raw)}",
    )


def _stands_before(verdict: Verdict, unsure: re.Match[str], said: Speech) -> bool:
    """Whether the doubt is about something else, as in "Yes, maybe on Friday", and not "Yes, maybe"."""
    if verdict.end > unsure.start():
        return False
    rest = said.words[unsure.end() :].replace(",", "").split()
    if "," not in said.words[: unsure.start()]:
        return len(rest) >= 2
    return bool(rest) or (not verdict.value and unsure.re is MAYBE)


def _read_reversed(said: Speech, asked: Speech) -> Reading | None:
    """To "Do you mind?" and "Any problems?", "all fine" is a no."""
    content = re.search(
        r"\b(?:no|not|dont|wouldnt|nahi|ningun|sin|go ahead|fine|good|theek|bien)\b", said.words
    )
    if content and not re.search(r"rather not|not (?:good|fine|ok)", said.words):
        return Reading(False, INFERRED, f"The caller has no objection: {quoted(said.raw)}")
    return Reading(None, MUDDLED, "The reply could mean either yes or no to a question put this way.")


def _last_word(verdicts: list[Verdict], said: Speech) -> Verdict | None:
    standing = verdicts[0]
    for earlier, later in itertools.pairwise(verdicts):
        if later.value == standing.value:
            continue
        between = said.words[earlier.end : later.start].strip()
        alone = bool(re.match(r"$| (?:,|no|nahi|yes|haan)(?!\S)", said.words[later.end : later.end + 6]))
        if not later.outright:
            # "Okay, not now" and "great, but that's wrong": the pleasantry gives way.
            standing = later if not later.value else standing
        elif _SECOND_THOUGHT.fullmatch(between) and (alone or between != ","):
            standing = later
        elif alone and not BUT.search(between) and later.end - later.start <= 4 and between.endswith(","):
            return None
        elif re.search(r"(?:actually|wait|i mean|sorry)(?: ,)?$", between):
            standing = later
        elif between == "," and said.languages & {"es", "hi"} and not later.value:
            return None
    return standing


def _contradicted(verdict: Verdict, verdicts: list[Verdict], said: Speech, asked: Speech) -> bool:
    """As in "yeah, I don't think so", and in "no, that's right" after a read-back."""
    following = next((other for other in verdicts if other.start >= verdict.end), None)
    if not verdict.outright or following is None or following.outright or following.value == verdict.value:
        return False
    if following.start - verdict.end > 3:
        return False
    agrees = re.search(
        r"\b(?:right|correct|go ahead|no problem)\b", said.words[following.start : following.end]
    )
    return verdict.value or bool(agrees and not BUT.search(said.words) and not asks_for_change(said))


def read_yes_no(said: Speech, asked: Speech, now: datetime, *, guess: bool = True) -> Reading:
    """`guess` allows a reply that only implies its answer."""
    reading = read_outright(said, asked)
    if _cancels(said) and _WANTING.search(asked.words) and not _CANCEL.search(asked.words):
        if reading is None or (reading.value and not said.words.startswith(("yes", "haan", "si "))):
            return Reading(False, INFERRED, f"The caller asked to cancel: {quoted(said.raw)}")
        if reading.value:
            return Reading(None, MUDDLED, "The caller said yes, and also asked to cancel.")
    if gives_in(asked.raw, said.raw) and not _CHECKING.search(asked.words):
        return Reading(True, INFERRED, f"The caller objected and then agreed: {quoted(said.raw)}")
    if reading and reading.value is not True:
        return reading
    checking = bool(_CHECKING.search(asked.words)) or not _OFFER.search(asked.words)
    # Only a read-back's yes can be undone by what follows, and not by a question about something else.
    reserved = (BUT.search(said.words) or asks_for_change(said)) and not _ASKS_MORE.search(said.words)
    if reading and not (reserved and _CHECKING.search(asked.words)):
        return reading
    if correction := _correction(said, asked, now, checking):
        return correction
    if reading or (reading := no_answer(said)):
        return reading
    if guess and not said.words.endswith("?") and not is_question(said.words):
        if said.languages == {"en"} or (said.raw.isascii() and _ENGLISH.search(said.words)):
            if asked.languages == {"en"} and asked.words:
                return read_indirect(asked.raw, said.raw)
        elif echo := _echo(said, asked):
            return echo
    return Reading(None, NOTHING, "Neither a yes nor a no was heard.")


_ENGLISH = pattern(r"i|im|ive|the|it|its|we|my")


def _correction(said: Speech, asked: Speech, now: datetime, checking: bool) -> Reading | None:
    """Another date, time or number than the question's is a no."""
    question = asked if checking else Speech(last_question(asked.raw), asked.language)
    if not _COMPARING.search(question.words) or _CHECKING.search(asked.words):
        for kind in ("date", "time", "number"):
            if others := new_values(kind, said, question, now):
                words = quoted(said.quote(others[0].start, others[0].end))
                return Reading(False, INFERRED, f"The caller gave a different {kind}: {words}.")
    read_back = _CHECKING.search(asked.words) or not is_question(Speech(last_question(asked.raw), "en").words)
    changing = asks_for_change(said) or re.match(r"(?:sorry|actually) (?:\S+ ){3}", said.words)
    elsewhere = (request := _REQUEST.match(said.words)) and not topics(request[1]) <= topics(asked.raw)
    if checking and read_back and (changing or elsewhere):
        return Reading(False, INFERRED, f"The caller asked for a change: {quoted(said.raw)}")
    return None


def _echo(said: Speech, asked: Speech) -> Reading | None:
    """Hindi and Spanish answer by repeating the verb: "mil gaya" to "kya parcel mila?"."""
    verbs = {word[:4] if word.isascii() else word[:3] for word in topics(asked.raw) if len(word) > 2}
    verbs |= {"mil", "मिल"} if "mila" in asked.words.split() else set()
    words = [token.text for token in said.plain if token.text != ","]
    if words[:1] in (["si"], ["agar"], ["अगर"]):  # "If".
        return None
    repeated = [word for word in words if any(word.startswith(verb) for verb in verbs)]
    wanting = re.search(
        r"\b(?:chahiye|lo quiero|la quiero|me interesa|me encantaria|me gustaria)$", " ".join(words)
    )
    done = re.search(r"\b(?:ya|gaya|diya|liya|chuka)\b", said.words)
    if not NEGATIONS.isdisjoint(words) and repeated:
        return Reading(False, GUESSED, f"The caller implied a no: {quoted(said.raw)}")
    affirmed = (repeated and len(words) <= (5 if done else 2)) or (wanting and len(words) <= 3)
    if affirmed and ("cancel" not in said.words or "cancel" in asked.words):
        return Reading(True, GUESSED, f"The caller implied a yes: {quoted(said.raw)}")
    return None
