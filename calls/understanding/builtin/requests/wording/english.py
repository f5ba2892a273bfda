"""Requests in English. `plain()` has dropped apostrophes and joined "do not" into "dont"."""

from . import english_opt_out as opt_out
from .shape import Wording, any_of

HUMAN = any_of(
    "humans? person people agents? operator representatives? rep advis[eo]r manager supervisor boss "
    "someone somebody anyone anybody staff colleague employee receptionist reception executive associate "
    "assistant specialist customer_(?:service|care|support)s? support front_desk team"
)
STAFF = any_of(
    "human(?:_being)? (?:real|live|actual)_(?:live_)?(?:person|human|agent|people) operator representative "
    "agent supervisor manager"
)
TALK = any_of("talk speak chat talking speaking deal discuss_(?:this|it) have_a_word")
CALL = any_of("call ring phone try contact reach catch calling ringing phoning")
DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
NUMBER = any_of(
    r"\d\w* zero one two three four five six seven eight nine ten eleven twelve \w+teen twenty thirty forty "
    "fifty sixty seventy eighty ninety hundred thousand"
)
MONTH = any_of("january february march april june july august september october november december")
LATER = any_of(
    rf"later tomorrow tonight (?:an)?other_(?:time|day) next_\w+ (?:on_)?{DAY} after_\w+ (?:at|around)_{NUMBER} "
    rf"this_(?:afternoon|evening) in_(?:a|an|half|about|{NUMBER}) in_the_(?:morning|afternoon|evening) "
    "(?:at|on|over)_the_weekend (?:a_)?(?:better|different)_time"
)
MOMENT = any_of("sec secs seconds? moments? minutes? mins? mo tick jiffy")
BUSY = any_of(
    "busy driving cooking tied_up swamped in_(?:a|the)_(?:meeting|class|lecture|car|shower|rush|hurry|cinema) in_class "
    "at_work in_the_middle_of on_(?:another|the_other)_(?:call|line) with_a_(?:client|customer|patient) "
    "(?:having|eating|cooking|making)_(?:dinner|lunch|breakfast) about_to_(?:board|go_into) behind_the_wheel"
)
WH = any_of("what whats when whens where wheres who whos whose why which how hows")
AUX = any_of("is are was were do does did can could will would should shall may have has am isnt arent wont")
SUBJECT = any_of("i you it this that there they we he she the my your these those someone anyone")
LEAD = (
    "(?: "
    + any_of(
        "and but so well um uh oh ok okay yes yeah no sorry wait hey hi hello please just also first actually "
        "sure right hmm then hold_on hang_on quick_question excuse_me"
    )
    + "){0,4}"
)

SAYS = {
    "opt_out": opt_out.SAYS,
    "person": [
        rf"{TALK} (?:directly )?(?:to|with) ~ {HUMAN}",
        rf"(?:transfer|connect|put|pass|patch|switch|hand|forward|route) (?:me|us|this call|the call) ~ (?:to|with) ~ {HUMAN}",
        r"put me through|(?:transfer|escalate) (?:me|this call|my call|the call)(?= ,| please| now)",
        rf"(?:get|give|want|need|like|prefer|find|fetch|demand|reach)(?: me)? (?:a|an|your|the) {STAFF}",
        rf"(?:put|get) ~ {HUMAN} on the (?:phone|line)",
        rf"is there (?:a |an )?(?:{STAFF}|(?:someone|somebody|anyone|a person) ~ (?:talk|speak))",
        rf"(?:dont want to|not|wont|refuse to|sick of|tired of) {TALK} (?:to|with) ~ (?:ro)?(?:bot|machine|computer|recording|ai)s?",
        rf"(?:have|get|can|could) (?:a |an )?(?:{STAFF}|person) (?:to )?(?:call|ring|phone|help)",
        rf"{TALK} (?:to|with) (?:whoever|somebody else|the (?:owner|person)|(?:a|the|your) (?:\w+ )?(?:department|doctor|nurse))",
        rf"(?:be|get) (?:transferred|connected|put through|passed)(?: over)? (?:to|with) ~ (?:{HUMAN}|department)",
        rf"(?:get|give|find|put) me (?:on |through |over )?(?:to |with )?(?:a |an )?(?:person|someone|somebody|{STAFF})",
        r"(?:hand|pass|transfer|connect) me (?:over |on )?to ~~ (?:colleagues?|department|agents|desk)",
        r"(?:getting|get|reach|have) (?:a|an) (?:human|(?:real|live|actual) \w+)(?= ,| on| please| to)",
        r"(?:human|person) ~ (?:handle|take over|deal with) (?:this|it|my)|(?:this|it) escalated|escalate (?:this|it)",
    ],
    "wrong_number": [
        r"wrong (?:phone )?(?:number|person|guy|lady|woman|man)",
        r"(?:no ?one|nobody|no \w+) (?:here )?(?:by|of|with) that name|(?:no ?one|nobody) (?:here )?(?:called|named) \w+ (?:here|lives|at)",
        r"(?:no ?one|nobody) here (?:called|named)|theres no \w+ (?:here|at this number)",
        r"(?:doesnt|dont|no longer) (?:lives?|works?) here|(?:isnt|not|no longer) (?:his|her|their) (?:number|phone)",
        r"dont know (?:anyone|anybody) (?:by|called|named|with|of)|never heard of (?:him|her)",
        r"(?:got|have|mistaken) me (?:confused|mixed up|for someone)|not the person you",
        r"mis ?dial+ed|(?:this|it) (?:isnt|is no longer) \w+s (?:number|phone)|(?:its|this is) not \w+s (?:number|phone)",
        r"(?:this|the) number (?:\w+ )?(?:belongs|belong|belonged) to|(?:im|i am) not (?:him|her|that person|who you)",
    ],
    "not_now": [
        opt_out.NOT_AT_THAT_TIME,
        rf"{CALL} (?:me |us )?back|(?:a|the) callback",
        rf"{CALL}(?: me| us| him| her)?(?: again)?(?: a bit| a little| sometime| some| maybe)? {LATER}",
        rf"(?:give me a (?:call|ring|buzz|bell)|get back to me) ~ {LATER}",
        rf"(?:talk|speak|chat|do this|continue|finish this|pick this up)(?: about this| about it)?(?: some)? {LATER}",
        r"(?:not|isnt) (?:really )?(?:a |the )?(?:very )?(?:good|great|best|convenient|right|ideal) (?:time|moment)",
        r"(?:bad|terrible|awkward|inconvenient) (?:time|timing|moment)",
        r"(?:cant|unable to|not able to|not free to) (?:really )?(?:talk|chat|speak (?:right )?(?:now|at|,)|take (?:this|the|your|a) call)",
        rf"(?:im|i am|were|we are)(?: (?:a|bit|little|just|really|very|so|kind|of|kinda|quite|rather|still|currently|actually|too|super|pretty)){{0,3}} {BUSY}",
        r"(?:dont have|havent got|no) (?:the )?time (?:right now|now|to talk|for this|at the moment)",
        r"busy (?:right now|now|at the moment)|(?:i have to|i need to|ive got to|gotta) (?:go|run|dash)(?= ,| now| sorry| bye)",
        r"(?:hes|shes|he is|she is|he|she) (?:not|isnt) (?:here|home|in|available|at home|around)",
        r"(?:ill|i will|let me|can i|have to) (?:call|ring|phone) you (?:back|later)",
        r"(?:this|it) (?:will have to )?wait (?:until|till)|(?:better|good) time to (?:talk|call)",
        r"(?:got|have) my hands full|caught me (?:at|in|on)|on my way out|(?:maybe|perhaps) later",
    ],
    "repeat": [
        r"(?:say|read|ask|run|go over|go through|tell me|hear) (?:that|it|this|the \w+|those|them|all that)(?: \w+){0,2} (?:again|one more time|once more)",
        r"repeat|say again|come again|pardon(?= ,| me ,)|beg your pardon",
        r"(?:didnt|couldnt|cant|dont|can barely|can hardly)(?: quite| really)? (?:catch|hear|make out)",
        r"didnt (?:quite )?(?:get|understand|follow) (?:that|what|you|the question|the last)",
        r"what (?:did|do) you (?:just )?(?:say|ask)|what (?:was|were) (?:that(?= ,| again| last| you| sorry)|the question|you saying)",
        r"(?:youre|you are|you|line is|lines|you were) (?:breaking|broke|cutting|cut) (?:up|out|off)|i missed (?:that|what|the last)",
        r"speak ~ (?:up|louder|slower|slowly)|slow down|rephrase",
        r"lost you(?= ,| for| there)|(?:you|youre|that was) ~ too (?:fast|quickly|quiet)",
    ],
    "wait": [
        rf"(?:(?:hold|hang) on|wait|hold)(?: for)?(?: just)? (?:a|one|two|a few) {MOMENT}",
        r"(?:hold|hang) on|hang tight|hold the line|bear with(?: me)?|stay on the line|dont hang up|(?:please|can you|could you) (?:hold|wait)",
        rf"(?:give me|gimme|just|need)(?: just)? (?:a|one|two|\d|a few|a couple(?: of)?|half a) (?:more |quick )?{MOMENT}",
        rf",{LEAD} (?:wait|(?:one|1|a) (?:sec|second|moment|minute|min|mo))",
        r"let me (?:just |quickly |go (?:and )?)?(?:check|look|see|think|find|get|grab|ask|fetch|have a look|pull|go)",
        r"(?:ill )?be right back|brb|im (?:just |still )?(?:checking|looking for it)|ill (?:just )?(?:go and|go) (?:get|check|look|find)",
        r"two (?:ticks|secs)|dont go (?:anywhere|away) ,|im (?:just )?(?:looking|pulling) (?:it|that) up",
    ],
    "question": [
        rf",{LEAD} (?:(?:at|for|from|by|to|in|on) )?{WH} \w+",
        rf",{LEAD} {AUX} {SUBJECT} \w+",
        rf"(?:but|and|so) (?:{WH}(?: \w+)? {AUX}|{AUX} (?:i|you|it|there)) \w+",
        r"(?:tell me|explain|remind me|not sure(?= what (?:this|you))|(?:like|want|need|wanted) to (?:know|ask)|wondering|any idea|curious) (?:\w+ )?"
        rf"(?:{WH}|if|whether|about|the|more|your)",
        r"how (?:much|long|many) (?:is|does|will|do|would|was)|(?:i have|ive got) a (?:quick )?question",
        r"(?:it|that|this|they|you|theres|its|thats) ~~ , (?:right|isnt it|doesnt it|wont it|dont you) ,",
        r", is (?:delivery|shipping|installation|tax|cash|parking|payment|breakfast) \w+",
        rf"remind me (?:of )?{WH}",
    ],
}

HARMLESS = {
    "opt_out": opt_out.HARMLESS,
    "person": [
        rf"(?:dont|no|not|never|didnt)(?: (?:really|need|want|have|to|asking|for|you|wish)){{1,4}} (?:{TALK} (?:to|with) ~ {HUMAN}|transfer|connect|put me|(?:a|an|the) {STAFF})",
        r"dont (?:transfer|connect|put|pass)",
        rf"(?:am i|are we|i was|was i|ive been|im|i am|nice|good|was) (?:\w+ )?(?<!not )(?:talking|speaking) (?:to|with)",
        rf"{TALK} (?:to|with) (?:my|our)",
        rf"(?:ill|i will|i did) {TALK}",
        rf"(?:do|will|would) i (?:need|have) to {TALK}",
        rf"(?:spoke|talked|already) (?:to|with) ~ {HUMAN}",
        r"(?:ill|i will|let me|need to|have to) (?:ask|get|check with) (?:my|our) \w+",
    ],
    "wrong_number": [
        r"(?:i|ive|we) (?:\w+ ){0,2}(?:gave|given|typed|entered|said|put|read|told|pressed|used|sent|wrote) ~~ wrong \w+",
        r"(?:not|isnt) (?:the |a )?wrong \w+|(?:to|went to) the wrong \w+",
    ],
    "not_now": [
        rf"{opt_out.OTHERS} (?:\w+ ){{0,3}}{CALL}",
        rf"(?:no need to|dont (?:need|have) to|didnt|never|thanks for|thank you for|glad you|im|i am|i was) {CALL}",
        r"(?:ill|i will|i can|i could) try|(?:not|isnt) a bad time",
        rf"{BUSY} (?:\w+ )?(?:, )?but|{BUSY} (?:on |all |that |this |next |in the )?(?:{DAY}|then|tomorrow|day|week|mornings?|there|to)s?",
        rf"(?:{DAY}|tomorrow|thats|that is|that|{NUMBER}|pm|am|morning|evening) (?:is )?(?:not|isnt|a bad) ~ time",
        rf"(?:{opt_out.STOP}|wont stop|keeps?) (?:ringing|calling)",
        r"(?:it|this) is a good time|(?:its|nows|now is) a good time",
        rf"{CALL} (?:me |us )?(?:back )?(?:\w+ )?(?:when|once|if) (?:it|its|the|theres|there|you (?:get|arrive|have)|youre)",
        rf"will you {CALL}|busy these days",
    ],
    "repeat": [
        r"(?:dont|no need to|not|dont (?:need|have) to|i|ill|let me|a|my|the|on) repeat",
        r"repeat (?:(?:the|my|that|this|last|same) ){0,3}(?:order|prescription|customer|booking|purchase|payment|every|weekly|monthly)s?(?! number)",
        r"(?:ill|let me|i will) (?:say|read)|hear (?:back|from|anything from|the (?:door)?bell)",
        r"(?:thanks|thank you|same|never) again|(?:like|as) i said|i said",
    ],
    "wait": [
        r"(?:cant|ill|i can|i will|to|dont) wait|hold on to|let me get (?:a|an|two|the \w+ one)",
        r"(?:a|the) hold on",
    ],
    "question": [
        r"why not|how (?:nice|lovely|kind|wonderful)|what a|who (?:knows|cares|doesnt|wouldnt)|what the \w+ ,",
        r"(?:how|what) about|(?:when|where|what|how) (?:i|you|he|she|we|they|its|it|im|youre|hes|ever)",
        r"(?:do|have) (?:it|that|this|the|my|them)|will do|which (?:is|was|means) (?:fine|why|good|great|ok)",
        r"(?:would|does|will) that (?:work|do|be (?:ok|okay|alright))",
        r", remind me to",
    ],
}

HINTS = {
    "opt_out": opt_out.HINTS,
    "person": [
        HUMAN,
        r"(?:ro)?bots?|machine|automated|computer|recording|transfer me|escalate|in charge|higher up",
        r"colleagues|department|pulse|flesh|owner|real|ai",
    ],
    "not_now": [
        BUSY,
        r"later|(?:an)?other (?:time|day)|not now|right now|at the moment|no time|asleep|sleeping",
        r"call|ring|try (?:me|again)|(?:me|talk|this) ~ (?:tomorrow|tonight|evening|in a\w*|when)|middle of|convenient",
        r"about to|(?:im|i am|were) (?:just |still )?(?:at|on|in|out|with|heading|running|off)|reschedule|in a (?:bit|while)|cant (?:do|deal)|no good|not available|unavailable",
    ],
    "language": [r"languages?"],
    "repeat": [
        r"again|hear|catch|missed|understand|signal|louder|slower|too fast|one more time|once more|rephrase",
        r"say|said|cut out|noisy|muffled|static|listening|come across|garbled",
    ],
    "wait": [
        rf"wait|hold|hang|let me|(?:a|one) {MOMENT}|checking",
        r"stand by|grab\w*|fetch\w*|be back|sec|tick|stay",
    ],
    "question": [WH, r"know|wonder\w*|question|robot|bot"],
    "wrong_number": [
        r"wrong|mistake\w*|name|moved|who (?:you|that|this|he|she)|looking for|new (?:number|phone)|passed away|not me|(?:no ?one|nobody|no \w+) here|(?:this|his|her) (?:number|phone)|mix\w* up|never heard|(?:im|i am) not|this isnt"
    ],
}

ALONE = {
    "person": [STAFF, r"person|rep|customer (?:service|care|support)"],
    "not_now": [r"not (?:right )?now|later|(?:some )?(?:an)?other time|busy|driving"],
    "repeat": [
        r"hello+|what|huh|eh|sorry|excuse me|again|one more time|once more|say what|whats that|you what",
        r"(?:are you|is anyone|anyone|anybody|you) (?:still )?there|can you hear me|(?:i )?(?:dont|didnt) understand",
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
        r"thanks again",
    ],
    "errand": [
        r"let me|ill|im|i (?:need|have|want|gotta|just|think)|ive|while|someone\w*|somebody\w*|door|my|somewhere",
        r"pen|glasses|wallet|card|calendar|diary|that|it ,|with|the \w+",
    ],
    "proposal": [
        r"(?:can|could|shall|would|will) (?:you|we|i|it) (?:please |just |maybe )?"
        r"(?:do|make|come|say|try|book|go|have|get|be|move|change|take|put|schedule|set)",
        r"(?:is|would|does|will|hows) ~~ (?:ok|okay|alright|fine|work|possible|available|free|suit|good|do|sound)",
        r"(?:do you have|have you got|is there|got) (?:anything|any|something|a slot|space|room|a table)",
    ],
    "instruction": [
        r"(?:can|could|would|will) (?:you|we|i) (?:please |just )?(?:cancel|confirm (?:it|that)|go ahead|book|keep it|make (?:it|that))"
    ],
    "about_agent": [r"(?:ro)?bot|machine|computer|ai|human|real|recording|automated|who (?:is this|are you)"],
    "switch": [
        r"speak\w*|talk\w*|switch|change|continue|prefer|use|respond|reply|answer|explain|say (?:it|that|this)|language|understand|do this|only|know",
        r"comfortable|easier|better|option|carry on|go on|rather|repeat|proceed|conversation|(?:not|isnt) (?:very |so |that )?good",
    ],
    "switch_filler": [
        r"in|do|you|can|we|could|have|me|for|is|better|would|be|ok|okay|i|want|need|it|yes|no",
        r"if|available|possible",
    ],
    "other_language": [r"(?:change|switch|another|different|other) ~ language|language ~ (?:switch|change)"],
    "not_a_switch": [
        r"how (?:do|would|to) (?:you |i )?say|translate|word for|(?:my \w+|he|she) speaks|teacher|class|lessons?|course|learning",
        r"how to say|book|books|edition|version|subtitles|manual|food|restaurant|cuisine|movies?|songs?|\w+book",
    ],
    "refusal_before": [
        r"(?:dont|cant|not|no|stop|barely|hardly|instead of|rather than|from)(?: (?:really|speak|speaking|understand|know|talk|in|good|at|with|much|any|want|to|very|comfortable|switch|use|need)){0,5} @"
    ],
    "refusal_after": [r"@ (?:is not|isnt|is (?:very |too )?(?:bad|poor|weak|hard|difficult)|not good)"],
    "invites": [
        r"(?:how|what) (?:else )?(?:can|may) i (?:help|do|assist)|(?:calling|call) about|anything else|reason for|what do you need",
        r"(?:seems to be|whats|what is|describe) the (?:problem|issue|matter)|what brings you|what would you like",
    ],
    "asks_when": [
        r"when|(?:what|which) (?:\w+ )?(?:time|day|date)",
        r"how many|(?:what|which) (?:days|dates)",
    ],
    "asks_number": [r"number|\d{3,}"],
    "asks_language": [r"(?:what|which|preferred) language"],
    "asks_job": [r"job|role|occupation|position|title|for a living"],
    "callback_from": [r"before|until|till"],
    "offers": [r"would you like|(?:how|what) about|interested in|you want to|shall (?:i|we)|care (?:for|to)"],
    "about_calling": [rf"{CALL}|{TALK}|callback"],
    "cannot_talk": [r"(?:right now|at the moment|driving|in a meeting|middle of|bad moment|hands full)"],
    "asks_which": [r"(?:what|which|how (?:many|much)|where|who)"],
    "interruption": [r"stop|wait|no|ok|okay|yes|enough|cancel|it|that|i|dont|know|thank you"],
}

WORDING = Wording(
    spellings={
        "please": "pls plz",
        "you": "u ya",
        "your": "ur",
        "calling": "callin caling",
        "dialing": "dialling",
        "dialer": "dialler",
        "unsubscribe": "unsub unsuscribe",
        "stop": "stp stopp",
        "let me": "lemme",
    },
    grammar=(
        "i im ive id ill you youre your we it its is are was were am be been have has had does did dont didnt cant "
        "wont isnt can could will would should want need like my this that thats these they there what when where "
        "why how who not but with about because if just please know think tell get give still yes and to for"
    ),
    says=SAYS,
    harmless=HARMLESS,
    hints=HINTS,
    alone=ALONE,
    signs=SIGNS,
)
