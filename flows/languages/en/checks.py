from flows.languages.parts.checks import CheckWords

_ROLE = (
    "caller|customer|user|client|patient|guest|tenant|candidate|person|lead|prospect|member|borrower|debtor"
    "|applicant|respondent|recipient|student|contact|subscriber|passenger|buyer|resident|speaker"
)
_CALLER = rf"(?:(?:the|a|this) )?(?:{_ROLE})"
_ADVERB = r"(?:(?:no longer|now|still|also|only|just|never|already|either|\w+ly) )?"
# Those that may open a condition or follow an "or", where they could otherwise be taken for plurals.
_VERBS = (
    "want|wish|need|ask|say|agree|accept|decline|refuse|confirm|give|choose|prefer|change|mention|request"
    "|report|dispute|provide|insist|complain|seem|sound|think|know|tell|express|indicate"
)
_FINITE = (
    rf"(?:is|isn't|has|hasn't|does|doesn't|was|wasn't|can|can't|cannot|will|won't|would|(?:{_VERBS})(?:e?s))"
)
_TASKS = (
    "book|cancel|change|check|pay|order|buy|return|track|speak|talk|reschedule|make|get|open|close|update"
    "|report|renew|reset|schedule|move|end|leave|hear|set|add|remove"
)
_WH = "what|when|where|who|why|which|how|whether|if"
_YOU = rf"(\byou {_ADVERB}|^you\b.*?(?:,|\bor|\band|\bbut) {_ADVERB})"
_AGAIN = 3  # a condition seldom has more verbs

CHECKS = CheckWords(
    question="Just to check, {it}?",
    value="did you say {value}",
    yes="was that a yes",
    no="did you mean no",
    topic="is this about {topic}",
    about_the_caller=rf"^(?:(?:if|when|once) )?(?:{_CALLER}(?:'s)? |(?:they|their|he|she|there|it"
    rf"|the) |{_FINITE} "
    rf"|(?:{_TASKS}) (?:a|an|the|their|to|for)\b)",
    rewrites=(
        (r"^(?:if|when|once) ", ""),
        (rf"^(?={_FINITE} )", "you "),
        (rf"^(?=(?:{_TASKS}) (?:a|an|the|their|to|for)\b)", "you want to "),
        (rf"(?:^{_CALLER}|\bthe (?:caller|customer|user))'s\b", "your"),
        (rf"^{_CALLER} |^(?:he or she|he|she) |\bthe (?:caller|customer|user)\b ?", "you "),
        (r"\b(?:they|he or she)\b", "you"),
        (r"\b(?:their|his or her)\b", "your"),
        (r"\btheirs\b", "yours"),
        (r"\bthemsel(?:f|ves)\b", "yourself"),
        (r"\b(call|ring|contact|text|email|send|tell|help|suits?|for|with|charged?) them\b", r"\1 you"),
        (
            r"^you (?:says|states|indicates|mentions) (?:that |yes, |no, )?(?=(?:you|your|it|the"
            r"|there|an?|this)\b)",
            "",
        ),
        *(
            (
                (rf"{_YOU}is(n't)?\b", r"\1are\2"),
                (rf"{_YOU}was(n't)?\b", r"\1were\2"),
                (rf"{_YOU}has(n't)?\b", r"\1have\2"),
                (rf"{_YOU}does(n't)?\b", r"\1do\2"),
                (rf"{_YOU}({_VERBS})(?:s|(?<=sh)es|(?<=ss)es)\b(?! (?:of|on)\b)", r"\1\2"),
            )
            * _AGAIN
        ),
        (rf"^(you {_ADVERB}\w\w+)ies\b", r"\1y"),
        (rf"^(you {_ADVERB}\w+(?:sh|ch|ss|x|o))es\b", r"\1"),
        (rf"^(you {_ADVERB}(?!always)\w+[^s\W])s\b", r"\1"),
        (rf"^you ask (?=(?:{_WH})\b)", "you'd like to know "),
        (r"^you ask about\b", "you're asking about"),
        (r"^you (?:want|wish|ask|request)(?: for)?\b", "you'd like"),
        (r"^you say (yes|no|goodbye)\b", r"you're saying \1"),
        (r"\bor ask (?:for\b|(?=to\b))\s?", "or would like "),
        (r"\b(or|and) (?:wants|asks)(?: for)?\b", r"\1 you'd like"),
        # To "you don't want it?", a no may mean either.
        (r"^(?=you(?: \w+)? (?:not|no|never|nothing|cannot)\b|you \w+n't|(?!you\b))", "is it right that "),
    ),
)
