"""An English yes-or-no question and its reply, restated as claims for a model to compare."""

import re

_AUXILIARY = "do|does|did|are|is|was|were|have|has|had|will|would|can|could|should|shall|may"
_SUBJECT = r"you|i|we|it|he|she|they|there|this|that|(?:your|the|my|our|this|that|an?) \S+|\S+"
_INVERTED = re.compile(rf"(?:.*, |(?:so|and|ok|okay|well) )?({_AUXILIARY}) ({_SUBJECT}) (.+)", re.I)
_SWAPPED = {"you": "I", "your": "my", "yours": "mine", "yourself": "myself", "i": "you", "me": "you"}
_SWAPPED |= {"my": "your", "any": "some", "anything": "something", "anyone": "someone", "ever": "", "yet": ""}
_NEGATIVE = re.compile(r"n['’]t\b|\b(?:not|never|no|nothing|too|rather|prefer|instead|only)\b", re.I)
# With no pause after them, these may be the reply itself: "well worth it", "I mean it".
_HESITATION = re.compile(
    r"^(?:(?:um+|uh+|erm?|oh)[\s,.…]+|(?:well|actually|sorry|i mean|you know)[,.…][\s,.…]*"
    r"|(?:well|actually) (?=(?:i|we|it|he|she|they|my|the)\b))+(?=\w)",
    re.I,
)


def after_hesitation(reply: str) -> str:
    """A model takes an opening "well" as a lean towards yes, and "sorry" as one towards no."""
    return _HESITATION.sub("", reply)


def is_negative(reply: str) -> bool:
    return bool(_NEGATIVE.search(reply))


def is_inverted(question: str) -> bool:
    """Whether it asks afresh, as "Is the area safe?" does, and "That's two, for Friday?" doesn't."""
    return bool(_INVERTED.fullmatch(_in_full(question)))


def _in_full(question: str) -> str:
    question = question.rstrip("?.! ")
    question = re.sub(r"^(?:you )?(want|wanna|need|like|fancy|got)\b", r"Do you \1", question, flags=re.I)
    return re.sub(r"^(ready|up for|interested|going|feeling)\b", r"Are you \1", question, flags=re.I)


def claims(question: str) -> tuple[str, str]:
    """ "Do you own it?" gives "I own it." and "I do not own it." """
    question = _in_full(question)
    found = _INVERTED.fullmatch(question)
    if not found:
        return f"Yes, {_swap(question)}.", f"No, not {_swap(question)}."
    verb, subject, rest = found[1].lower(), _swap(found[2]), _swap(found[3])
    if subject == "I":
        verb = {"are": "am", "were": "was"}.get(verb, verb)
        rest = re.sub(r"(?<=\w )I\b(?= to\b|$)", "me", rest)
    subject = subject[:1].upper() + subject[1:]
    verb = {"shall": "should"}.get(verb, verb)
    affirmed = f"{subject} {rest}." if verb == "do" else f"{subject} {verb} {rest}."
    return affirmed, f"{subject} {verb} not {rest}."


def _swap(words: str) -> str:
    return " ".join(filter(None, (_SWAPPED.get(word.lower(), word) for word in words.split())))
