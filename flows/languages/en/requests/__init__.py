"""Requests in English. `plain()` has dropped apostrophes and joined "do not" into "dont"."""

from flows.languages.parts.requests import RequestWords

from . import opt_out
from .callback import CALLBACK, REWORDED
from .groups import AUX, BUSY, CALL, DAY, HUMAN, LATER, LEAD, MOMENT, NUMBER, STAFF, SUBJECT, TALK, WH
from .signs import ALONE, HINTS, IDEAS, SIGNS

SAYS = {
    "opt_out": opt_out.SAYS,
    "person": [
        rf"{TALK} (?:directly )?(?:to|with) ~ {HUMAN}",
        rf"(?:transfer|connect|put|pass|patch|switch|hand|forward|route) (?:me|us|this call|the call) ~ "
        rf"(?:to|with) ~ {HUMAN}",
        r"put me through|(?:transfer|escalate) (?:me|this call|my call|the call)(?= ,| please| now)",
        rf"(?:get|give|want|need|like|prefer|find|fetch|demand|reach)(?: me)? (?:a|an|your|the) {STAFF}",
        rf"(?:put|get) ~ {HUMAN} on the (?:phone|line)",
        rf"is there (?:a |an )?(?:{STAFF}|(?:someone|somebody|anyone|a person) ~ (?:talk|speak))",
        rf"(?:dont want to|not|wont|refuse to|sick of|tired of) {TALK} (?:to|with) ~ "
        rf"(?:ro)?(?:bot|machine|computer|recording|ai)s?",
        rf"(?:have|get|can|could) (?:a |an )?(?:{STAFF}|person) (?:to )?(?:call|ring|phone|help)",
        rf"{TALK} (?:to|with) (?:whoever|somebody else|the (?:owner|person)|"
        rf"(?:a|the|your) (?:\w+ )?(?:department|doctor|nurse))",
        rf"(?:be|get) (?:transferred|connected|put through|passed)(?: over)? (?:to|with) ~ "
        rf"(?:{HUMAN}|department)",
        rf"(?:get|give|find|put) me (?:on |through |over )?(?:to |with )?(?:a |an )?(?:person|someone|"
        rf"somebody|{STAFF})",
        r"(?:hand|pass|transfer|connect) me (?:over |on )?to ~~ (?:colleagues?|department|agents|desk)",
        r"(?:getting|get|reach|have) (?:a|an) (?:human|(?:real|live|actual) \w+)(?= ,| on| please| to)",
        r"(?:human|person) ~ (?:handle|take over|deal with) (?:this|it|my)|(?:this|it) escalated|"
        r"escalate (?:this|it)",
        rf", (?:a )?{STAFF} please",
    ],
    "wrong_number": [
        r"wrong (?:phone )?(?:number|person|guy|lady|woman|man)",
        r"(?:no ?one|nobody|no \w+) (?:here )?(?:by|of|with) that name|"
        r"(?:no ?one|nbody) (?:here )?(?:called|named) \w+ (?:here|lives|living|at)",
        r"(?:no ?one|nobody) here (?:called|named)|theres no \w+ (?:here|at this number)",
        r"(?:doesnt|dont|no longer) (?:lives?|works?) here|"
        r"(?:isnt|not|no longer) (?:his|her|their) (?:number|phone)",
        r"dont know (?:anyone|anybody) (?:by|called|named|with|of)|never heard of (?:him|her)",
        r"(?:got|have|mistaken) me (?:confused|mixed up|for someone)|not the person you",
        r"mis ?dial+ed|(?:this|it) (?:isnt|is no longer) \w+s (?:number|phone)|"
        r"(?:its|this is) not \w+s (?:number|phone)",
        r"(?:this|the) number (?:\w+ )?(?:belongs|belong|belonged) to|"
        r"(?:im|i am) not (?:him|her|that person|who you)",
        r"(?:nobody|no ?one) (?:called|named) ~ here",
    ],
    "not_now": [
        opt_out.NOT_AT_THAT_TIME,
        rf"{CALL} (?:me |us )?back|(?:a|the) callback",
        rf"{CALL}(?: me| us| him| her)?(?: again)?(?: a bit| a little| sometime| some| maybe)? {LATER}",
        rf"(?:give me a (?:call|ring|buzz|bell)|get back to me) ~ {LATER}",
        rf"(?:talk|speak|chat|do this|continue|finish this|pick this up)(?: about this|"
        rf" about it)?(?: some)? {LATER}",
        r"(?:not|isnt) (?:really )?(?:a |the )?(?:very )?(?:good|great|best|convenient|right|ideal) "
        r"(?:time|moment)",
        r"(?:bad|terrible|awkward|inconvenient) (?:time|timing|moment)",
        r"(?:cant|unable to|not able to|not free to) "
        r"(?:really )?(?:talk|chat|speak (?:right )?(?:now|at|,)|take (?:this|the|your|a) call)",
        rf"(?:im|i am|were|we are)(?: (?:a|bit|little|just|really|very|so|kind|of|kinda|quite|rather|still|"
        rf"currently|actually|too|super|pretty)){{0,3}} {BUSY}",
        r"(?:dont have|havent got|no) (?:the )?time (?:right now|now|to talk|for this|at the moment)",
        r"busy (?:right now|now|at the moment)|"
        r"(?:i have to|i need to|ive got to|gotta) (?:go|run|dash)(?= ,| now| sorry| bye)",
        r"(?:hes|shes|he is|she is|he|she) (?:not|isnt) (?:here|home|in|available|at home|around)",
        r"(?:ill|i will|let me|can i|have to) (?:call|ring|phone) you (?:back|later)",
        r"(?:this|it) (?:will have to )?wait (?:until|till)|(?:better|good) time to (?:talk|call)",
        r"(?:got|have) my hands full|caught me (?:at|in|on)|on my way out|(?:maybe|perhaps) later",
    ],
    "repeat": [
        r"(?:say|read|ask|run|go over|go through|tell me|hear) "
        r"(?:that|it|this|the \w+|those|them|all that)(?: \w+){0,2} (?:again|one more time|once more)",
        r"repeat|say again|come again|pardon(?= ,| me ,)|beg your pardon",
        r"(?:didnt|couldnt|cant|dont|can barely|can hardly)(?: quite| really)? (?:catch|hear|make out)",
        r"didnt (?:quite )?(?:get|understand|follow) (?:that|what|you|the question|the last)",
        r"what (?:did|do) you (?:just )?(?:say|ask)|"
        r"what (?:was|were) (?:that(?= ,| again| last| you| sorry)|the question|you saying)",
        r"(?:youre|you are|you|line is|lines|you were) (?:breaking|broke|cutting|cut) (?:up|out|off)|"
        r"i missed (?:that|what|the last)",
        r"speak ~ (?:up|louder|slower|slowly)|slow down|rephrase",
        r"lost you(?= ,| for| there)|(?:you|youre|that was) ~ too (?:fast|quickly|quiet)",
    ],
    "wait": [
        rf"(?:(?:hold|hang) on|wait|hold)(?: for)?(?: just)? (?:a|one|two|a few) {MOMENT}",
        rf"(?:hold|hang) on|hang tight|hold the line|bear with(?: me)?|stay on the line|dont hang up|"
        rf"(?:please|can you|could you) (?:hold|wait)(?: (?:for )?(?:a|one) {MOMENT})?",
        rf"(?:give me|gimme|just|need)(?: just)? (?:a|one|two|\d|a few|a couple(?: of)?|half a) "
        rf"(?:more |quick )?{MOMENT}",
        rf",{LEAD} (?:wait|(?:one|1|a) (?:sec|second|moment|minute|min|mo))",
        r"let me (?:just |quickly |go (?:and )?)?(?:check|look|see|think|find|get|grab|ask|fetch|"
        r"have a look|pull|go)",
        r"(?:ill )?be right back|brb|im (?:just |still )?(?:checking|looking for it)|"
        r"ill (?:just )?(?:go and|go) (?:get|check|look|find)",
        r"(?:ill|i will|let me) (?:just |go (?:and )?)?(?:(?:get|fetch|grab|find) (?:him|her)|put (?:him|"
        r"her) "
        r"on|(?:pass|hand) you (?:over|to)|see if (?:hes|shes|he|she))|(?:hes|shes) (?:just )?coming(?= ,)",
        r"two (?:ticks|secs)|dont go (?:anywhere|away) ,|im (?:just )?(?:looking|pulling) (?:it|that) up",
    ],
    "question": [
        rf",{LEAD} (?:(?:at|for|from|by|to|in|on) )?{WH} \w+",
        rf",{LEAD} {AUX} {SUBJECT} \w+",
        rf"(?:but|and|so) (?:{WH}(?: \w+)? {AUX}|{AUX} (?:i|you|it|there)) \w+",
        "(?:tell me|explain|remind me|not sure(?= what (?:this|you))|(?:like|want|need|wanted) to (?:know|"
        rf"ask)|wondering|any idea|curious) (?:\w+ )?(?:{WH}|if|whether|about|the|more|your)",
        r"how (?:much|long|many) (?:is|does|will|do|would|was)|(?:i have|ive got) a (?:quick )?question",
        r"(?:it|that|this|they|you|theres|its|thats) ~~ , (?:right|isnt it|doesnt it|wont it|dont you) ,",
        r", is (?:delivery|shipping|installation|tax|cash|parking|payment|breakfast) \w+",
        rf"remind me (?:of )?{WH}",
    ],
}

HARMLESS = {
    "opt_out": opt_out.HARMLESS,
    "person": [
        "(?:am i|are you|you are|youre|is this|is it) (?:[^ ,]+ ){0,4}(?:human|person|(?:ro)?bot|machine|"
        "ai)(?: or(?: [^ ]+){0,4} (?:human|person|(?:ro)?bot|machine))?",
        rf"(?:dont|no|not|never|didnt)(?: (?:really|need|want|have|to|asking|for|you|wish)){{1,4}} "
        rf"(?:{TALK} (?:to|with) ~ {HUMAN}|transfer|connect|put me|(?:a|an|the) {STAFF})",
        r"dont (?:transfer|connect|put|pass)",
        r"(?:am i|are we|i was|was i|ive been|im|i am|nice|good|was) "
        r"(?:\w+ )?(?<!not )(?:talking|speaking) (?:to|with)",
        rf"{TALK} (?:to|with) (?:my|our)",
        rf"(?:ill|i will|i did) {TALK}",
        rf"(?:do|will|would) i (?:need|have) to {TALK}",
        rf"(?:spoke|talked|already) (?:to|with) ~ {HUMAN}",
        r"(?:ill|i will|let me|need to|have to) (?:ask|get|check with) (?:my|our) \w+",
    ],
    "wrong_number": [
        r"(?:i|ive|we) (?:\w+ ){0,2}(?:gave|given|typed|entered|said|put|read|told|pressed|used|sent|wrote) "
        r"~~ wrong \w+",
        r"(?:not|isnt) (?:the |a )?wrong \w+|(?:to|went to) the wrong \w+",
        r"wrong (?:phone )?number (?:of|on (?:my|the|file)|for my|in my)|(?:sent|billed|"
        r"charged) the wrong \w+",
    ],
    "not_now": [
        rf"{opt_out.OTHERS} (?:\w+ ){{0,3}}{CALL}",
        rf"(?:no need to|dont (?:need|have) to|didnt|(?:you|they) never|thanks for|thank you for|glad you|"
        rf"im|i am|i was) {CALL}",
        r"(?:ill|i will|i can|i could) try|(?:not|isnt) a bad time",
        rf"{BUSY} (?:\w+ )?(?:, )?but|{BUSY} (?:on |all |that |this |next |in the )?(?:{DAY}|then|tomorrow|"
        rf"day|week|mornings?|there|to)s?",
        rf"(?:{DAY}|tomorrow|thats|that is|that|{NUMBER}|pm|am|morning|evening) (?:is )?(?:not|isnt|a bad) "
        rf"~ time",
        r"(?:wont|wouldnt) stop ringing",
        r"(?:it|this) is a good time|(?:its|nows|now is) a good time",
        rf"{CALL} (?:me |us )?(?:back )?(?:\w+ )?(?:when|once|if) "
        rf"(?:it|its|the|theres|there|you (?:get|arrive|have)|youre)",
        rf"will you {CALL}|busy these days",
        # A call back that is spoken of, or wanted for its own sake.
        rf"(?:was told|were told|said|promised|supposed|waiting for|expecting|returning|never got) ~ "
        rf"(?:{CALL} (?:me |us )?back|callback)",
        rf"(?:someone|somebody) (?:to |please )?{CALL} (?:me |us )?back (?:about|regarding|with)"
        rf"(?! ~~ {LATER})",
        r"(?:had|having|have) (?:a|such a) (?:\w+ )?(?:bad|terrible) time|in the middle of (?:a |an |my )?"
        r"(?:\w+ )?(?:move|moving|divorce|claim|application|treatment)",
    ],
    "repeat": [
        r"(?:dont|no need to|not|dont (?:need|have) to|i|ill|let me|a|my|the|on) repeat",
        r"repeat (?:(?:the|my|that|this|last|same) ){0,3}(?:order|prescription|customer|booking|purchase|"
        r"payment|every|weekly|monthly)s?(?! number)",
        r"(?:ill|let me|i will) (?:say|read)|hear (?:back|from|anything from|the (?:door)?bell)",
        r"(?:thanks|thank you|same|never) again|(?:like|as) i said|i said|uh huh",
    ],
    "wait": [
        r"(?:cant|ill|i can|i will|to|dont) wait|hold on to|let me get (?:a|an|two|the \w+ one)",
        r"(?:a|the) hold on",
        r"no , let me think",
    ],
    "question": [
        r"why not|how (?:nice|lovely|kind|wonderful)|what a|who (?:knows|cares|doesnt|wouldnt)|"
        r"what the \w+ ,",
        r"(?:how|what) about|(?<!me )(?<!know )(?:when|where|what|how) "
        r"(?:i|you|he|she|we|they|its|it|im|youre|hes|ever)",
        r"(?:do|have) (?:it|that|this|the|my|them)|will do|which (?:is|was|means) (?:fine|why|good|great|ok)",
        r"(?:would|does|will) that (?:work|do|be (?:ok|okay|alright))",
        r", remind me to",
    ],
}

REQUESTS = RequestWords(
    contractions={
        r"\bcan ?not\b": "cant",
        r"\b(do|does|did|is|are|could|would|should|must|have) ?not\b": r"\1nt",
        " any more ,": " anymore ,",
    },
    grammar="i im ive id ill you youre your we it its is are was were am be been have has had does did dont "
    "didnt cant wont isnt can could will would should want need like my this that thats these they there "
    "what when where why how who not but with about because if just please know think tell get give still "
    "yes and to for",
    language_names={"mandarin": "zh", "cantonese": "zh", "bengali": "bn", "farsi": "fa"}
    | {"deutsch": "de", "francais": "fr", "portugues": "pt"},
    backing=r" (?:the|an|of|on|at|from|me) ",
    says=SAYS,
    harmless=HARMLESS,
    hints=HINTS,
    alone=ALONE,
    signs=SIGNS,
    ideas=IDEAS,
    callback=CALLBACK,
    reworded=REWORDED,
)
