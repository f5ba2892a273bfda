"""English that hints at a request, or bears on one, without making it outright."""

from . import english_opt_out as opt_out
from .english_words import (
    BUSY,
    CALL,
    DAY,
    HUMAN,
    MOMENT,
    MONTH,
    NUMBER,
    STAFF,
    TALK,
    WH,
)
from .shape import any_of

HINTS = {
    "opt_out": opt_out.HINTS,
    "person": [
        rf"(?!people|team|anyone|support)(?<!\d )(?<!one ){HUMAN}|your team|help desk",
        r"(?:ro)?bots?|machine|automated|recording|transfer me|escalate|in charge|higher up",
        r"colleagues|department|pulse|flesh|owner|real|ai",
    ],
    "not_now": [
        BUSY,
        r"later|(?:an)?other (?:time|day)|not now|right now|at the moment|no time|asleep|sleeping",
        r"call|ring|try (?:me|again)|(?:me|talk|this) ~ (?:tomorrow|tonight|evening|in a\w*|when)|middle of|"
        r"convenient",
        r"about to|(?:im|i am|were) (?:just |still )?(?:at|on|in|out|with|heading|running|off)|reschedule|"
        r"in a (?:bit|while)|cant (?:do|deal)|no good|not available|unavailable",
        rf"rushing|sitting down|(?:im|i am) (?:walking|teaching|eating)|it wait|buzz me|after {NUMBER}",
    ],
    "language": [r"languages?"],
    "repeat": [
        r"again|hear|make (?:that|it) out|follow|a word|none of that|crackl\w+|catch|missed|understand|"
        r"signal|louder|slower|too fast|one more time|once more|rephrase",
        r"say|said|cut out|noisy|muffled|static|listening|come across|garbled",
    ],
    "wait": [
        rf"wait(?! time)|hold|hang|let me(?! know| have)|(?:a|one|two) {MOMENT}|"
        rf"(?:im|just) (?:checking|getting)",
        r"stand by|grab\w*|fetch\w*|back in a|sec|tick|stay (?:on|there)",
    ],
    "question": [WH, r"know|wonder\w*|question|robot|bot"],
    "wrong_number": [
        r"wrong|mistake\w*|that name|moved (?:out|away)|dialled|who (?:you|that|this|he|she)|"
        r"(?:youre|you are|be) (?:looking for|after)|dont know any\w*|youve reached|new (?:number|phone)|"
        r"passed away|not me|(?:no ?one|nobody|no \w+) here|(?:this|his|her) (?:number|phone)|mix\w* up|"
        r"never heard|(?:im|i am) not (?:the|mr|mrs|ms|\w+ ,)|this isnt"
    ],
}

ALONE = {
    "person": [STAFF, r"person|rep|customer (?:service|care|support)"],
    "not_now": [
        r"not (?:(?:right |just )?now|at (?:the moment|this time|present))|later|"
        r"(?:some )?(?:an)?other time|busy|driving"
    ],
    "repeat": [
        r"hello+|what|huh|eh|sorry|excuse me|again|one more time|once more|say what|whats that|you what",
        r"(?:are you|is anyone|anyone|anybody|you) (?:still )?there|can you hear me|"
        r"(?:i )?(?:dont|didnt) understand",
    ],
    "question": [r"why|how come|who"],
    "wait": [r"sec|hold up|stand by"],
}

SIGNS = {
    "filler": [any_of("um+ uh+ er+ hm+ oh ah please sorry just now well a an im sir maam maybe thanks")],
    "answer": [
        NUMBER,
        DAY,
        MONTH,
        r"tomorrow|today|tonight|noon|morning|afternoon|evening|weekend|next week",
    ],
    "verdict": [
        r"yes|yeah|yep|no|nope|sure|correct|cancel|i meant?|make (?:it|that)|actually",
        r"never mind",
    ],
    "errand": [
        r"let me|ill|im|i (?:need|have|want|gotta|just|think)|ive|while|someone\w*|somebody\w*|door|my|"
        r"somewhere",
        r"here|there|to think|pen|glasses|wallet|card|calendar|diary|that|it ,|with|the \w+",
    ],
    "proposal": [
        r"(?:can|could|shall|would|will) (?:you|we|i|it) (?:please |just |maybe )?"
        r"(?:do|make|come|say|try|book|go|have|get|be|move|change|take|put|schedule|set)",
        r"(?:is|would|does|will|hows) ~~ (?:ok|okay|alright|fine|work|possible|available|free|suit|good|do|"
        r"sound)",
        r"(?:do you have|have you got|is there|got) (?:anything|any|something|a slot|space|room|a table)",
    ],
    "instruction": [
        r"(?:can|could|would|will) (?:you|we|i) "
        r"(?:please |just )?(?:cancel|confirm (?:it|that)|go ahead|book|keep it|make (?:it|that))"
    ],
    "about_agent": [r"(?:ro)?bot|machine|computer|ai|human|real|recording|automated|who (?:is this|are you)"],
    "switch": [
        r"speak\w*|talk\w*|switch|change|continue|prefer|use|respond|reply|answer|explain|"
        r"say (?:it|that|this)|language|understand|do this|only|know",
        r"comfortable|easier|better|option|carry on|go on|rather|repeat|proceed|conversation|"
        r"(?:not|isnt) (?:very |so |that )?good",
    ],
    "switch_filler": [
        r"in|do|you|can|we|could|have|me|for|is|better|would|be|ok|okay|i|want|need|it|yes|no",
        r"if|available|possible",
    ],
    "other_language": [r"(?:change|switch|another|different|other) ~ language|language ~ (?:switch|change)"],
    "not_a_switch": [
        r"how (?:do|would|to) (?:you |i )?say|translate|word for|(?:my \w+|he|she) speaks|teacher|class|"
        r"lessons?|course|learning",
        r"how to say|book|books|edition|version|subtitles|manual|food|restaurant|cuisine|movies?|songs?|"
        r"\w+book",
    ],
    "refusal_before": [
        r"(?:dont|cant|not|no|stop|barely|hardly|instead of|rather than|"
        r"from)(?: (?:really|speak|speaking|understand|know|talk|in|good|at|with|much|any|want|to|very|"
        r"comfortable|switch|use|need)){0,5} @"
    ],
    "refusal_after": [r"@ (?:is not|isnt|is (?:very |too )?(?:bad|poor|weak|hard|difficult)|not good)"],
    "invites": [
        r"(?:how|what) (?:else )?(?:can|may) i (?:help|do|assist)|(?:calling|call) about|anything else|"
        r"reason for|what do you need",
        r"(?:seems to be|whats|what is|describe) the (?:problem|issue|matter)|what brings you|"
        r"what would you like",
    ],
    "asks_when": [
        r"when|(?:what|which) (?:\w+ )?(?:time|day|date)",
        r"how many|(?:what|which) (?:days|dates)",
    ],
    "asks_number": [r"number|\d{3,}"],
    "asks_language": [r"(?:what|which|preferred) language"],
    "asks_job": [r"job|role|occupation|position|title|for a living"],
    "callback_from": [r"before|until|till"],
    "offers": [
        r"would you like|(?:how|what) about|interested in|(?:do you|you) want|(?:shall|should) (?:i|we)|"
        r"anything else|care (?:for|to)"
    ],
    "about_calling": [rf"{CALL}|{TALK}|callback"],
    "cannot_talk": [r"(?:right now|at the moment|driving|in a meeting|middle of|bad moment|hands full)"],
    "asks_which": [r"(?:what|which|how (?:many|much)|where|who)"],
    "interruption": [r"stop|wait|no|ok|okay|yes|enough|cancel|it|that|i|dont|know|thank you"],
    "refusal": [r"no|nope|nah|thanks|thank you|maybe"],
}
