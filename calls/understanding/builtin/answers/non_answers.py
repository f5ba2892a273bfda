"""Replies that are no answer, whatever was asked."""

import re

from .mentions import INFERRED
from .speech import Speech
from .types import Reading
from .words import pattern, vocabulary

_REALLY = (
    r"(?:(?:really|even|quite|exactly|actually|honestly|entirely"
    r"|too|so|totally|completely|very|all that|100 %) )*"
)
DOESNT_KNOW = pattern(
    rf"(?:dont|wouldnt|didnt|dnt) {_REALLY}know|dunno|idk|who knows|god knows|beats me|couldnt tell you",
    r"(?:no|any|a|the|not a) (?:\w+ )?(?:idea|clue)(?<!good idea)(?<!great idea)(?<!bad idea)(?<!nice idea)",
    rf"(?:not|cant be) {_REALLY}(?:sure|certain|positive)|unsure|uncertain|i (?:forget|forgot)(?= ,|$)",
    rf"(?:cant|dont|couldnt) {_REALLY}(?:remember|recall)"
    rf"|(?:cant|couldnt) {_REALLY}(?:say|tell)(?! (?:no|i)\b)",
    r"(?:cant|unable to|dont have) (?:\w+ ){0,3}answer|your guess is|havent the (?:faintest|foggiest)",
    r"(?:pata|maloom|yaad|idea|pakka) (?:hi |bhi )?nahi"
    r"|nahi (?:pata|maloom|yaad|janta|janti|जानता|जानती)|kya pata",
    r"(?:keh|bata) nahi sakta|nahi (?:keh|bata) sakta",
    r"no (?:lo )?se(?= ,| \?|$| (?:si|que|cual|cuant\w+|cuando"
    r"|la|el|todavia|aun|bien|decir\w*|exactamente)\b)|no lo se",
    r"ni idea|no tengo (?:ni )?idea|no (?:me acuerdo|(?:lo )?recuerdo|sabria)"
    r"|no estoy (?:muy )?segur[oa]|quien sabe",
)
WONT_SAY = pattern(
    r"(?:rather|prefer) not (?:to )?(?:say|tell|share|answer|give|disclose)|no comment|none of your",
    r"(?:dont (?:want|wish) to|dont wanna|not going(?: to)?|wont"
    r"|refuse to) (?:say|tell|share|answer|disclose|give (?:you|that|it))",
    r"not telling|(?:not|dont feel) comfortable (?:shar|giv|say|tell|answer)ing"
    r"|(?:thats|its|that is) (?:private|personal)$",
    r"^(?:pass|skip(?: it| that| this)?(?: one| question)?)(?: ,)?$",
    r"nahi (?:batana|bataunga|bataungi)|batana nahi",
    r"(?:prefiero no|no (?:quiero|voy a)) (?:decir|contestar|responder|dar|compartir)\w*|sin comentarios",
)
_AGAIN = pattern(
    r"pardon|come again|say (?:that |it )?again|repeat (?:that|it|the|please)"
    r"|(?:you|please) repeat|^repeat|again please",
    r"(?:didnt|cant|couldnt|dont) (?:quite )?(?:hear|catch|understand)"
    r"|what do you mean|^(?:sorry|excuse me) \?|1 more time",
    r"didnt (?:quite )?get (?:that|it|you)(?= ,|$)",
    r"one more time|phir se (?:bol|bata)\w*|dobara (?:bol|bata)\w*"
    r"|samajh nahi|nahi samjha|samjha nahi|(?:sunai|सुनाई) nahi",
    r"repetir\w*|repita|no (?:le |te |lo )?(?:entiendo|entendi"
    r"|oigo|escucho|escuche)|^mande|^(?:como|perdon) \?",
)
_HOLD_ON = pattern(
    r"hold on|hang on|(?:one|a|1) (?:moment|sec|second|minute)"
    r"|let me (?:check|see|look|think|ask|find|get)|wait",
    r"ruko|(?:ek|एक) (?:minute|second|सेकंड)"
    r"|un (?:momento|momentito|segundo|minuto)|esper[ae]|dej[ae]me (?:ver|pensar)",
)
_SOMEONE_ELSE = pattern(
    r"(?:speak|talk) (?:to|with) (?:\w+ ){0,2}(?:human|person"
    r"|manager|agent|someone|somebody|supervisor|operator)",
    r"hablar con (?:una persona|alguien|un agente)",
)
FILLER = vocabulary(
    """um oh well so like hello hi hey huh what sorry please thanks thank
    you anyone there are , ? lets let me see
    hola bueno pues este oiga diga gracias namaste ji arre matlab woh toh dhanyavad bye goodbye"""
)
_ASKING = re.compile(
    r"(?:(?:um|oh|so|well|but|and|ok|sorry|wait|hello|y|pero|lekin|,) )*"
    r"(?:(?:what|whats|why|who|whos|when|whens|where|wheres|which|how|hows)(?! about| i | we | it )"
    r"|(?:can|could|do|does|did|is|are|will|would|should|may|am) (?:you|i|we|it|this|that|there|they)"
    r"|por que|quien|cuando|donde|cuanto|cual|kya|kyun|kaun|kab)(?!\S)"
)
_ASKING_WITHIN = pattern(r"kyun|kaun|kab|kahan|kitna|kya (?:hai|hoga)")


def is_question(words: str) -> bool:
    return bool(_ASKING.match(words) or (len(words) < 60 and _ASKING_WITHIN.search(words)))


def declined(said: Speech) -> Reading | None:
    if WONT_SAY.search(said.words):
        return Reading(None, 0.97, "The caller would rather not say.", declined=True)
    if DOESNT_KNOW.search(said.words):
        # A caller who is finding out, or asks something back, hasn't given up.
        asks = any(is_question(clause.strip()) for clause in said.words.split(",")[1:3])
        if asks or _HOLD_ON.search(said.words) or _AGAIN.search(said.words):
            return None
        return Reading(None, 0.97, "The caller doesn't know.", declined=True)
    return None


def aside(said: Speech) -> Reading | None:
    """The caller spoke about the conversation, not the question."""
    if all(token.text in FILLER for token in said.plain):
        return Reading(None, 0.97, "The caller said nothing that could be an answer.")
    if _AGAIN.search(said.words):
        return Reading(None, 0.97, "The caller didn't hear or follow the question.")
    if _SOMEONE_ELSE.search(said.words):
        return Reading(None, 0.97, "The caller asked for a person.")
    if (
        len(said.plain) <= 10
        and _HOLD_ON.search(said.words)
        and len(_HOLD_ON.sub("", said.words).split()) <= 5
    ):
        rest = set(_HOLD_ON.sub("", said.words).split()) - FILLER
        if rest <= _WHILE_WAITING:
            return Reading(None, INFERRED, "The caller asked for a moment.")
    return None


_WHILE_WAITING = vocabulary(
    "ok just give i it that about my the a for up out yes sure"
    " right calendar diary dont know por favor deme dame haan"
)


def no_answer(said: Speech) -> Reading | None:
    if reading := declined(said) or aside(said):
        return reading
    if is_question(said.words):
        return Reading(None, INFERRED, "The caller asked a question instead of answering.")
    return None
