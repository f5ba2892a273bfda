import re
from functools import partial

from flows.languages.parts.imports import ImportWords, SampleWriter

_pattern = partial(re.compile, flags=re.IGNORECASE)

HEDGED = r"\b(?:if|when|once|after|unless|never|not|don['’]t|avoid|otherwise|they|says)\b"
CALLER = r"(?:the (?:caller|customer|user|patient|client)|them)"
ASKS = (
    rf"(?:^|[.:\n] *)(?P<greets>(?:start by )?greet(?:ing)? {CALLER}(?: \w+ly)?,? and )?"
    rf"ask(?:ing)?(?: {CALLER})? "
    r"(?P<how>for|to|if|whether|what|which|when|where|how) (?P<rest>[\w ,'’{}-]{3,120})(?=\.(?:\s|$)|$)"
)
CONFIRMS = r"confirm [\"'“]([^\"'”\n]{3,200})[\"'”]"
TELLS = rf"tell {CALLER}(?: about ([\w '’]{{1,60}}))?: ([^\n]{{3,300}}?[.!])(?:\s|$)"
STATES = (
    rf"(?:(?:tell|inform|assure|reassure) {CALLER}|let {CALLER} know|say|explain) "
    r"(?:that |(?=(?:you|we|they|their|your|our|someone)\b))(?P<rest>[\w ,'’{}-]{3,200})[.!]?"
)
# With these the sentence goes on to the agent's own work, or can't be turned to face the caller.
UNTURNABLE = r"\b(?:then|caller|customer|user|patient|client|he|she|his|her|tool|ask|tell|if)\b|, and|_"
TURNED = {
    "they": "you", "them": "you", "their": "your", "theirs": "yours", "themselves": "yourself",
    "you": "I", "your": "my",
}  # fmt: skip


def _statement(instructions: str) -> str:
    """`Tell them that you are checking.` as `I am checking.`"""
    found = _pattern(STATES).fullmatch(instructions.strip())
    # Further on, "they" may be anybody.
    if not found or _is_unturnable(found["rest"]) or " they" in found["rest"]:
        return ""
    words = _turned(found["rest"].strip())
    return f"{words[0].upper()}{words[1:]}."


def _is_unturnable(words: str) -> bool:
    return bool(_pattern(UNTURNABLE).search(re.sub(r"\{\w+\}", "", words)))


def _turned(words: str) -> str:
    words = re.sub(r"(?<!\{)\b\w+", lambda word: TURNED.get(word[0].lower(), word[0]), words)
    return re.sub(r"\bI(['’])re\b", r"I\1m", words).replace("I are", "I am").replace("I were", "I was")


def _spelt_out(instructions: str) -> str:
    """Words that the instructions open by giving in full, to confirm or to tell."""
    if found := _pattern(CONFIRMS).match(instructions):
        return f"Can you confirm {found[1].rstrip('.?')}?"
    found = _pattern(TELLS).match(instructions)
    if (
        not found
        or _pattern(UNTURNABLE).search(found[2])
        or re.search(r"\b(?:they|their|them)\b", found[0], re.I)
    ):
        return ""
    return f"{found[1].capitalize()}: {found[2]}" if found[1] else found[2]


def _question(instructions: str) -> str:
    """`Ask for their name.` as `Please tell me your name.` Only a question: a statement might be untrue."""
    found = _pattern(ASKS).search(instructions[:400])
    if not found or _pattern(HEDGED).search(instructions[: found.start()].rpartition(".")[2]):
        return ""
    rest = re.sub(rf"{CALLER}['’]s", "their", found["rest"].strip(), flags=re.I)
    if _is_unturnable(rest):
        return ""
    rest = _turned(rest)
    how = found["how"].lower()
    lead = {"for": "Please tell me", "to": "Please"}.get(how, f"Please tell me {how}")
    return f"{'Hello. ' if found['greets'] else ''}{lead} {rest}."


IMPORTS = ImportWords(
    farewell=r"bye\b|have a \w+ (?:day|evening)|take care",
    failure=r"\b(?:fail\w*|errors?|unsuccessful|timed? ?out)\b",
    negation=r"\b(?:no|not|without)\b|n['’]t\b",
    ends_call=r"\b(?:end the (?:call|conversation)|end_?call|hang up|say goodbye)\b",
    hedged=HEDGED,
    waits=r"\b(?:ask|offer|answer|help|until|before)\b",
    says="say|ask|greet|tell|respond|reply|start|begin|open",
    email=r"\be ?mail(?: address| id)?$",
    phone=r"\b(?:(?:tele)?phone|mobile|cell)(?: number)?$|\b(?:callback|contact) number$",
    date_part=r"\b(?:dob|birth|date)\b.*\b(?:day|month|year)$|\b(?:day|month|year) of birth$",
    in_figures=r"\bas a number\b|digit",
    writer=SampleWriter(
        sample=lambda instructions: _spelt_out(instructions) or _question(instructions),
        statement=_statement,
        asks_for="Please tell me the {}.",
    ),
)
