"""Yes and no as people say them outright: "yes", "that's not right", "go on then", "bilkul", "ni hablar"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .non_answers import DOESNT_KNOW, WONT_SAY, is_question
from .speech import Speech
from .words import STOPS, pattern, vocabulary


class Verdict(NamedTuple):
    value: bool
    start: int
    end: int
    # "Yes" and "no" themselves outrank "fine" and "not really".
    outright: bool


_MEANS_YES = (
    r"(?:thats|that is) (?:it|the one|(?:exactly |just )?what i (?:want|wanted|need|said|meant))(?= ,|$)",
    r"checks out|nailed it|^(?:exactly|just) what i \w+",
    r"(?:no|not a) (?:problem|problems|objections?|doubt|probs)"
    r"|no worries|why not|dont see why not|(?:dont|wouldnt) mind",
    r"cant wait|without a doubt|(?:cant|wouldnt|wont) say no"
    r"|couldnt agree more|not bad|no changes?|nothing to change",
    r"go (?:ahead|for it)|go on then|by all means|of course(?! not)"
    r"|you bet|sure thing|for sure(?! not)|count me in",
    r"(?:please|lets|just) do(?: it| that)?(?= ,|$)|uh huh"
    r"|um huh|mhm+|spot on|you got it|fire away|10-4|roger that",
    r"(?:id|i would|wed) (?:love|like|be happy|be glad) (?:to|that)(?= ,|$)|sign me up|will do|thumbs up",
    r"kyun nahi|koi (?:dikkat|problem|aitraaz|ऐतराज|आपत्ति) nahi|(?:kar|bhej) (?:do|दो|dijiye)(?= ,|$)",
    r"como no|por que no(?= ,| \?|$)|(?:no hay|sin|ningun) problema"
    r"|por supuesto(?! que no)|desde luego(?! que no)",
    r"de acuerdo(?<!no estoy de acuerdo)|sin duda|asi es|eso es(?= ,|$)|con gusto|adelante",
)
_MEANS_NO = (
    r"(?:not|isnt) what i \w+|you (?:misunderstood|misheard)|^(?:nada|nay)(?= ,|$)",
    r"^mat \S+(?= ,|$)",
    r"i dont (?:want|need) (?:it|that|to|one)(?= ,|$)",
    r"no way|by no means|not (?:a chance|at all|really|yet"
    r"|now|today|quite|exactly|anymore|interested|necessary)",
    r"(?:maybe|perhaps) (?:later|(?:some ?)?(?:another|other|next) (?:time|day))"
    r"|(?:ill|i will) pass|forget (?:it|about it)",
    r"never ?mind|uh uh|rather not(?! (?:say|tell|share|answer))|afraid not"
    r"|far from it|no need|count me out|(?:some other|another) time(?= ,|$)",
    r"^not (?:right now|at|for|just|this|that i|in|any)|rehne (?:do|दो|dijiye)",
    r"ni hablar|para nada|de ninguna manera|en absoluto|ni loc[oa]|que va(?= ,|$)|tampoco|nunca|jamas",
)
_IDIOM = pattern(f"(?P<yes>{'|'.join(_MEANS_YES)})", f"(?P<no>{'|'.join(_MEANS_NO)})")
_OUTRIGHT = pattern(r"(?P<yes>y+e+s+|haan|affirmative|sip|si)", r"(?P<no>no+|nahi|negative)")
# "No" is a plain answer where it opens or closes a clause; in "I said no onions" it is not.
_OPENING = vocabulary(
    "um oh well sorry actually but ok so then wait mean meant"
    " no yes thanks please just and or hell is say ji haan"
)
_WANTING = pattern(
    r"chahiye|chahta|sakta|lagta|लगता|karna|करना|zaroorat|जरूरत|sahi|theek|quiero|puedo|interesa|creo"
)
_SI_AS_IF = re.compile(r"si (?:no|usted|hay|fuera|acaso|puede|pudiera|es que)\b")

_AGREES = vocabulary(
    """ok alright sure right correct true exactly absolutely definitely
    certainly indeed totally perfect perfectly
    great good fine awesome excellent wonderful lovely brilliant fantastic
    cool nice super works work agreed agree
    confirm confirmed accept approve approved accurate truth factual facts fact
    positive gladly proceed ideal acceptable valid ya
    obviously naturally deal yeh suits interested happy surely precisely
    theek sahi bilkul zaroor accha badhiya pakka beshak avashya sach chalega chalo manzoor sehmat
    claro vale correcto exacto exactamente perfecto bien dale cierto verdad
    verdadero genial seguro confirmo acepto
    listo obvio venga excelente efectivamente afirmativo sale okis estupendo"""
)
_DISAGREES = vocabulary(
    """wrong false incorrect untrue inaccurate mistake mistaken error disagree decline invalid erroneous lie
    galat jhooth asehmat mal incorrecto incorrecta falso equivocado equivocada negativo"""
)
NEGATIONS = vocabulary(
    """not dont doesnt didnt isnt arent wasnt werent wont wouldnt cant
    couldnt shouldnt havent hasnt aint never
    no nahi mat nunca"""
)
_AUXILIARIES = vocabulary("am is are was do does did have has will would can so")
_GLUE = _AUXILIARIES | vocabulary(
    """i im id ill we you youre your it its itll that thats thatll thatd this
    they theyre he she those these all a an
    the be been to for me us with by of as and then very really quite pretty just most much too everything
    everythings sounds sound seems seem looks look think believe guess suppose say said should got get one now
    um oh well please thanks thank sir madam maam actually completely
    entirely answer statement information details
    course idea plan like way thing sorry right yes 100 % percent hundred
    ji hai ho hoon yeh woh sab ekdum एकदम bahut बहुत toh main mujhe aap hi bhi baat dhanyavad kuch abhi
    es esta estoy eso esto todo muy me parece suena que si asi creo lo por
    favor gracias senor senora pues la va"""
)
# These mean something else beside other words.
_ALONE = dict.fromkeys(["ji", "bueno", "ha", "please", "por favor", "y"], True)
_ALONE |= dict.fromkeys(["na", "ji na", "na ji", "n", "know"], False)
# These agree even when more follows without a pause, as a recogniser often writes it.
_LEADING = pattern(
    r"^(?:(?:um|oh|well|ok|ji) )*(?:(?:thats|that is|that|it|its"
    r"|this is|all|everything is|would be|will be|sounds?|looks) )*"
    r"(?P<word>sure|absolutely|definitely|certainly|correct|exactly"
    r"|perfect|confirmed|alright|ok|bilkul|zaroor|claro|vale"
    r"|perfecto|theek hai|sahi hai|esta bien|(?<=s )(?:right|good|fine|great)|works)(?= )"
)

MAYBE = pattern(
    r"maybe|perhaps|possibly|probably(?! not)|(?:it |that )?depends|might"
    r"|(?:could|may) be(?= ,|$| (?:either|both|true|or|right|yes|that))",
    r"either(?= ,|$| way| one| or)(?<!t either)|both(?= ,|$)|undecided"
    r"|(?:cant|havent|not) (?:yet )?decided?|hard to (?:say|tell)",
    r"yes (?:and|or) no|(?:well|we will|ill) see|(?:sort|kind) of(?= ,|$)|so so|50 50|on the fence|only if",
    r"(?:think|sleep) (?:about|on) it|think it over|made? up my mind|get back to you",
    r"shayad|ho sakta|dekhte|देखते|dekhenge|देखेंगे|soch\w*"
    r"|सोच\S+|quizas?|tal vez|a lo mejor|depende|puede (?:ser|que)",
    r"mas o menos|ya veremos|pensarlo|solo si",
)


def doubt(said: Speech) -> re.Match[str] | None:
    """The first words of doubt, other than in a phrase such as "maybe later"."""
    words = _IDIOM.sub(lambda idiom: "_" * len(idiom[0]), said.words)
    found = (found for cue in (MAYBE, DOESNT_KNOW, WONT_SAY) if (found := cue.search(words)))
    return min(found, key=lambda found: found.start(), default=None)


def find_verdicts(said: Speech) -> list[Verdict]:
    verdicts: list[Verdict] = []
    # Blanked, so that the "no" of "no idea" or "no problem" isn't read again.
    words = said.words
    for cue in (DOESNT_KNOW, WONT_SAY):
        words = cue.sub(lambda found: "_" * len(found[0]), words)
    for idiom in _IDIOM.finditer(words):
        lead = words[max(0, idiom.start() - 25) : idiom.start()].rpartition(",")[2].split()
        negated = bool(idiom["yes"]) and not NEGATIONS.isdisjoint(lead[-2:]) and lead != ["no"]
        verdicts.append(Verdict(bool(idiom["yes"]) and not negated, *idiom.span(), outright=False))
    words = _IDIOM.sub(lambda found: "," * len(found[0]), words)
    for clause in re.finditer(r"[^,? ][^,?]*", words):
        verdicts += _in_clause(clause[0].strip(), clause.start(), said, asks=words[clause.end() :][:1] == "?")
    return sorted(verdicts, key=lambda verdict: verdict.start)


def _in_clause(clause: str, start: int, said: Speech, asks: bool) -> Iterator[Verdict]:
    outright = [found for found in _OUTRIGHT.finditer(clause) if _is_outright(found, clause, said)]
    for found in outright:
        yield Verdict(bool(found["yes"]), start + found.start(), start + found.end(), outright=True)
    skip = outright[-1].end() + 1 if outright else 0
    if outright and outright[-1]["no"] and (skip > len(clause) or said.languages & {"es", "hi"}):
        return
    for part in re.finditer(r"(?:(?! (?:but|lekin|pero) ).)+", clause[skip:]):
        words = re.sub(r"^ ?(?:but|lekin|pero|are you sure) ", "", part[0])
        # A recogniser may leave out the pause before a new question: "that's right what's the address".
        words = re.split(
            r"(?<! so) (?:what|whats|where|when|how) (?:is|are|do|does|much|long|the|their)\b", words
        )[0]
        if is_question(words) or (asks and len(words.split()) > 2):
            continue
        if (value := _judge(words)) is not None:
            yield Verdict(value, start + skip + part.start(), start + skip + part.end(), outright=False)


def _is_outright(found: re.Match[str], clause: str, said: Speech) -> bool:
    before, after = (
        clause[max(0, found.start() - 20) : found.start()].split(),
        clause[found.end() :][:20].split(),
    )
    opens = not before or before[-1] in _OPENING
    if found[0] == "si":
        return (opens or not after) and not _SI_AS_IF.match(clause, found.start())
    # Within a longer clause, "no" and "nahi" deny that clause, which may be about something else.
    brief = len(clause) < 60 and (len(clause.split()) <= 3 or bool(_WANTING.search(clause)))
    if found[0] == "no":
        spanish = said.language == "es" and brief and before[-1:] != ["si"]
        return not after or (opens and before[-1:] not in (["is"], ["and"])) or spanish
    if found[0] == "nahi":
        return opens or brief
    return True


def says_more(word: str) -> bool:
    """Whether a word does more than help to agree or disagree."""
    return not any(word in known for known in (_GLUE, _AGREES, _DISAGREES, NEGATIONS, STOPS))


def _judge(clause: str) -> bool | None:
    """What a clause says when it does nothing but agree or disagree."""
    words = clause.replace("right now", "now").split()
    if clause in _ALONE:
        return _ALONE[clause]
    negated = not NEGATIONS.isdisjoint(words)
    other = list(filter(says_more, words))
    if not _DISAGREES.isdisjoint(words) and len(other) <= 2:
        return None if negated and other else negated
    if not other or (len(other) == 1 and not {"correct", "true", "sahi", "correcto"}.isdisjoint(words)):
        if negated:
            return False
        if not _AGREES.isdisjoint(words):
            # "I'm good" turns an offer down as often as it takes one up.
            return (
                None
                if re.match(r"(?:im|i am|we are|estoy) (?:all )?(?:good|fine|ok|alright|bien)$", clause)
                else True
            )
        if words and words[-1] in _AUXILIARIES and len(words) > 1:
            return True
    leading = _LEADING.match(clause)
    if leading and not (negated or re.search(r"\b(?:cancel|so|what|who|why|wait)\b", clause)):
        return True
    return None
