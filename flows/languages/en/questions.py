from flows.languages.parts.questions import QuestionWords

_OFFER = (
    r"(?:shall|should|can|may) (?:i|we)|(?:would you like|do you (?:want|wish))(?: me| us)? to"
    r"|(?:ready|happy|ok|okay) to|want (?:me|us) to"
)
_ACT = (
    "book|rebook|schedule|reschedule|reserve|arrange|confirm|go ahead|go on|carry on|proceed|continue|start"
    "|begin|cancel|order|pay|charge|renew|take part|transfer|connect|put (?:you|it|that)|sign you|set up"
    "|(?:make|place) (?:an?|the|this|that|your) |ask (?:you )?(?:a few|some)"
)

QUESTIONS = QuestionWords(
    go_ahead=rf"\b(?:(?:{_OFFER}) (?:\w+ )?(?:{_ACT})"
    r"|(?:would you like|do you want) (?:an?|the|this|that) (?:\w+ )?"
    "(?:appointment|booking|reservation|table|slot)"
    r"|(?:good|convenient) (?:time|moment) to|is (?:now|this) a good (?:time|moment)"
    r"|(?:have|got|spare) (?:an?|a few|a couple of|two|five) (?:minutes?|moment)"
    r"|am i (?:speaking|talking) (?:to|with)|is (?:all )?(?:that|this|everything) (?:all )?(?:right|correct)"
    r"|(?:do you|you) (?:agree|accept|consent)"
    r"|(?:is|would) (?:that|this) (?:be )?(?:ok|all ?right|fine|acceptable)"
    r"|are you (?:happy|ok|okay) with (?:that|this)\W*$"
    r"|(?:does|would|will) (?:that|this) (?:\w+ )?(?:work|suit))",
    open=r"^(?:(?:and|so|now|\w+,) )?(?:(?:at|on|for) )?(?:what|which|when|where|who|why|how)\b(?! about| if)"
    r"(?!.*(?:,|\bsound|\bdoes that))",
    farewell=r"\b(?:good)?bye(?: for now)?\W*$",
    date=r"\b(?:what|which)\b.{0,20}\b(?:day|date)\b(?! of the)",
    time=r"\b(?:what|which)\b(?: day| date)?(?: and| or)?(?: what)? time\b",
    number=r"\bhow (?:many|old)\b",
    phone=r"\b(?:phone|mobile|cell|telephone) number\b",
    many=r"^(?!.*\bnot?\b).*\b(?:big|large|too (?:many|much|late|high|long|old)"
    r"|(?:over|above|more than) (?:\d|the|limit))",
    few=r"^(?!.*\bnot?\b).*\b(?:small\b|too (?:few|little|early|low|short|young)"
    r"|(?:under|below|less than) (?:\d|the|limit))",
    refusal=r"\b(?:declin|refus|cancel|not interested|no thanks|said no)",
    success=r"\b(?:booked|reserved|scheduled|ordered|success)\b",
    failure=r"\b(?:fail|error|sorry|not |unable)",
)
