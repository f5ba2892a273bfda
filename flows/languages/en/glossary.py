"""What a term of the trade covers. The models read English well, but don't know that "prove it" is a dispute.

Each entry adds cases to any condition that uses its term, as if the flow's author had listed them.
"""

import re

_HARM = (
    "says someone has collapsed or is unconscious",
    "says someone cannot be woken",
    "says someone is struggling to breathe",
    "says someone has chest pain",
    "says someone's face is drooping or their speech is slurred",
    "says someone is bleeding badly",
    "says someone has swallowed poison or taken an overdose",
    "says someone is having a seizure",
    "says someone was hit or badly injured",
    "says someone's face or throat is swelling",
    "wants to end their life",
)
_HAZARD = (
    "reports fire, smoke or a burning smell",
    "reports a smell of gas or a carbon monoxide alarm",
    "reports sparks or an electric shock",
    "reports a burst pipe or water pouring in",
)
_BODY = r"medical|health|clinical|veterinary|life.threatening"
_OWED = "debt|bill|balance|amount|invoice|account|arrears"
_COVERS = {
    rf"\b(?:disput|contest|challeng)(?:es?|ing) (?:\w+ ){{0,3}}(?:{_OWED})": (
        "asks for proof of the debt",
        "says they never had or opened this account",
        "says the amount is wrong",
        "says that this is not right",
        "says they have already paid",
        "says their identity was stolen",
        "says someone else opened the account in their name",
        "asks for the debt to be validated in writing",
    ),
    rf"(?:{_BODY}) (?:emergenc|help|attention|crisis)|\b(?:is|are) (?:\w+ )?(?:hurt|injured)": _HARM,
    r"\b(?:a danger|in danger|hazard|safety (?:issue|risk|problem))": _HAZARD,
    rf"^(?!.*(?:{_BODY})).*\ban emergency$": (*_HARM, *_HAZARD),
    r"\bemergency\b.*\b(?:breath|bleed|chest|unconscious)": _HARM,
    r"\b(?:needs?|wants?|reports?|requests?) (?:an? )?(?:routine )?(?:repair|maintenance|fixing)": (
        "says something is broken or is not working",
        "has no heating, water or power",
    ),
    r"\b(?:payment|instal+ment) plan": ("wants to split the cost or pay a little at a time",),
    r"\b(?:has|by) an? (?:lawyer|attorney)": ("has a solicitor",),
    r"\bfraud": (
        "reports a payment that they did not make",
        "says they gave their details to a scammer",
        "says someone else is using their account",
    ),
    r"\b(?:bankrupt|insolven)": ("has filed for chapter 7 or chapter 13", "has a debt relief order"),
    r"\bhardship": ("has lost their job or their income", "cannot afford food or rent"),
    r"\b(?:has died|deceased|passed away)": ("speaks of someone's death or funeral",),
    r"\b(?:book|make|schedule|wants|needs) an? (?:new )?(?:appointment|visit|consultation)\b": (
        "needs to see a doctor or to be seen",
        "wants to come in",
        "wants someone to take a look at something",
    ),
    r"\b(?:reschedul|rebook|(?:move|change) (?:\w+ )?(?:appointment|booking|lesson|visit|date))": (
        "asks for another day or time",
    ),
    r"\bcancel (?:\w+ ){0,2}(?:service|subscription|contract|membership)": ("no longer needs the service",),
    r"\bcomplain": ("is unhappy with the service or the result",),
    r"\b(?:refill|repeat prescription|more medic)": ("is running out of their medicine",),
    r"\breturns?\b(?! (?:\w+ )?(?:call|flight|ticket|trip|journey|to\b))|\brefund": (
        "wants to send something back",
    ),
}
_TERMS = [(re.compile(term, re.I), cases) for term, cases in _COVERS.items()]
_DENIAL = re.compile(
    r"\b(?:not|no|never|without|other than|asks (?:about|what|how|whether))\b|n['’]t\b", re.I
)


def implied_cases(condition: str) -> list[str]:
    """A term that the condition denies, or only asks about, implies nothing."""
    condition = condition.strip().rstrip(".")
    cases = (
        f"The caller {case}."
        for term, covered in _TERMS
        if (found := term.search(condition)) and not _DENIAL.search(condition, 0, found.end())
        for case in covered
    )
    return list(dict.fromkeys(cases))
