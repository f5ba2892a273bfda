"""Tells a grudging yes from a no.

In "I'm busy, but go on", what follows "but" is the answer. The objection is longer, and would outweigh it.
"""

import re

# What the decision model reads in its place.
PLAIN_YES = "Yes, go ahead."

# Without Hindi's "par", which also means "on": "WhatsApp par batao".
_BUT = re.compile(r"[ ,.](?:but|pero|lekin|magar|लेकिन|मगर)[ ,.]", re.I)
# These two are matched with no spaces or signs.
_CONSENT = (
    "yes|yeah|yep|sure|ok|okay|fine|allright|alright|goon|goahead|carryon|continue|whynot|tellme|imlistening"
    "|letsdoit|letshearit|s[ií]|vale|bueno|claro|est[aá]bien|deacuerdo|adelante|d[ií]game|dime|cu[eé]nteme"
    "|हाँ|हां|जी|ठीकहै|अच्छा|चलो|चलिए|बोलो|बोलिए|बताओ|बताइए|कहिए"
    "|haan|ji|th(?:ee|i)khai|ac+h+a|chalo|chaliye|bolo|boliye|batao|bataiye|kahiye"
)
_GRUDGING = (
    "oh|well|then|please|anyway|iguess|isuppose|ifyoumust|(?:makeit|be|keepit|ifits)(?:quick|brief|short)"
    "|quickly|whatisit|r[aá]pido|जल्दी|jaldi"
)
_GIVES_IN = re.compile(f"(?:{_GRUDGING})*(?:{_CONSENT})(?:{_CONSENT}|{_GRUDGING})*")
_LONGEST = 40
_QUESTION = 300
# After an outright no, "but okay" may only be politeness.
_REFUSAL = re.compile(
    r"(?:^|[\s,.])(?:no|nope|nah|nahi|nahin|नहीं|not|never) ?(?:[,.!।]|thank|gracias|way\b|\bi\b|$)"
    r"|interest|interesa|(?:n[o'’]?t|no) (?:\w+ )?(?:want|need|quiero|necesito)"
    r"|(?:nahin?|नहीं) (?:chahiye|चाहिए)",
    re.I,
)

# To "Did it come on time?", "it was late but okay" is no yes.
_ASKS_LEAVE = re.compile(
    r"\b(?:(?:good|okay|convenient) (?:time|moment)|(?:have|got|spare) (?:\w+ ){0,3}(?:time|minutes?|moment"
    r"|second)|(?:shall|can|could|may) (?:i|we)|(?:can|could) you (?:talk|speak)|would you like|do you want"
    r"|are you free|(?:ok|okay|all right) (?:if|to)|buen momento|tienes? (?:\w+ ){1,2}(?:minutos?|momento)"
    r"|quieres?|gustaría|puedo|podemos|puede hablar|sakt[aei]|chahenge)\b|सकत[ाीे]|चाहेंगे|(?:समय|मिनट) है",
    re.I,
)
# A yes answers neither an open question nor a choice.
_OPEN = re.compile(
    r"\b(?:what|which|when|where|who|how|or|qué|cuál|cuándo|cómo|o|kab|kaise|ya)\b"
    r"|(?<!\S)(?:कब|कैसे|कौन|या)(?!\S)",
    re.I,
)


def ends_in_consent(reply: str) -> bool:
    """Whether the reply is an objection, a "but", and then consent alone."""
    *objection, rest = _BUT.split(reply)
    rest = re.sub(r"[\s.,!¡;:।'’-]", "", rest.casefold())
    if not objection or any(_REFUSAL.search(part.strip()) for part in objection):
        return False
    return len(rest) <= _LONGEST and bool(_GIVES_IN.fullmatch(rest))


def gives_in(question: str, reply: str) -> bool:
    """The same, when the agent had asked for the caller's time or made an offer."""
    if not ends_in_consent(reply):
        return False
    asked = re.findall(r"[^.!?।]*\?", question[-_QUESTION:])
    return bool(asked and _ASKS_LEAVE.search(asked[-1]) and not _OPEN.search(asked[-1]))
