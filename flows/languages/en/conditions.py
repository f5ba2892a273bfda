"""An English condition, restated as each of the cases that it lists, and as what it rules out."""

import re
from itertools import accumulate

MOST = 6

_SUBJECT = r"(?:the )?\w+"
_LISTS = re.compile(r"(.+?)(?::|,? (?:such as|for example|e\.g\.|including),?| \() ?(.+?)\)?$", re.I)
_EXCEPTS = re.compile(r"(.+?)(?:,? (?:and|but) not|, not| rather than| instead of) (.+)", re.I)
_BETWEEN = re.compile(r",? or |[,;] ", re.I)
_OPENS_CLAUSE = re.compile(
    r"(?:it|they|he|she|there) \w|(?:the|their) \w+ (?:is|are|was|were|has|have)\b", re.I
)
_ARTICLE = re.compile(r"\ban? ")
_FINITE = re.compile(r"(?:is|are|was|has|have|will|can|cannot|\w+n['’]t|(?!its )\w+[^su]s(?= \w))\b", re.I)
_LEADS_TO_OBJECT = re.compile(r".*\b(?:to|about|is|are|has|have|for|another|with|of|an?|says|asks) ", re.I)


def cases(condition: str) -> list[str]:
    """ "The caller has sold it or moved" gives "The caller has sold it." and "The caller has moved."

    A condition that lists nothing has none. The wording is rough, which the models forgive.
    """
    condition = condition.strip().rstrip(".")
    if listed := _LISTS.fullmatch(condition):
        head, items = listed[1], _BETWEEN.split(listed[2])
        found = [head, *(_as_case(head, item) for item in items)]
    elif " or " in condition and not re.search(r"\b(?:whether|either|not|neither)\b.* or ", condition):
        found = list(accumulate(_BETWEEN.split(condition), _in_place))
    else:
        return []
    # "Asks about its status" means nothing alone, and so is near to everything.
    return [f"{case[:1].upper()}{case[1:]}." for case in found[:MOST] if case and " its " not in case]


def gives_examples(condition: str) -> bool:
    return bool(_LISTS.fullmatch(condition))


def exception(condition: str) -> str | None:
    """ "The caller wants to cancel and not rebook" gives "The caller wants to rebook."."""
    found = _EXCEPTS.fullmatch(condition.strip().rstrip("."))
    return f"{_in_place(found[1], found[2])}." if found else None


def _as_case(head: str, item: str) -> str:
    subject = re.match(_SUBJECT, head, re.I)
    if not subject or subject[0].lower() == "there":
        return f"There is {item}"
    return f"{subject[0]} says {item}" if _OPENS_CLAUSE.match(item) else f"{subject[0]} reports {item}"


def _in_place(first: str, other: str) -> str:
    """The condition with another of its endings."""
    subject = re.match(_SUBJECT, first, re.I)
    if _OPENS_CLAUSE.match(other) or not subject:
        return other
    # A lone "withdraws" is a verb, but for after a plural: "reviews or ratings".
    if _FINITE.match(other) or (re.fullmatch(r"\w+[^su]s", other) and not first.endswith("s")):
        return f"{subject[0]} {other}"
    other = other.removeprefix("to ")
    if _ARTICLE.match(other) and (articles := list(_ARTICLE.finditer(first))):
        return first[: articles[-1].start()] + other
    lead = _LEADS_TO_OBJECT.match(first)
    return f"{lead[0] if lead else first.rpartition(' ')[0] + ' '}{other}"
