"""English that hints at a request, or bears on one, without making it outright."""

from flows.languages.parts.requests import Idea, Sign

from . import opt_out
from .groups import BUSY, CALL, DAY, HUMAN, MOMENT, MONTH, NUMBER, STAFF, TALK, WH

HINTS = {
    "opt_out": opt_out.HINTS,
    "person": rf"(?!people|team|anyone|support)(?<!\d )(?<!one ){HUMAN}|your team|help desk|(?:ro)?bots?|"
    "machine|automated|recording|transfer me|escalate|in charge|higher up|colleagues|department|pulse|flesh|"
    "owner|real|ai",
    "not_now": f"{BUSY}|later|(?:an)?other (?:time|day)|not now|right now|at the moment|no time|asleep|"
    r"sleeping|call|ring|try (?:me|again)|(?:me|talk|this) ~ (?:tomorrow|tonight|evening|in a\w*|when)|"
    "middle of|convenient|about to|(?:im|i am|were) (?:just |still )?(?:at|on|in|out|with|heading|running|"
    "off)|reschedule|in a (?:bit|while)|cant (?:do|deal)|no good|not available|unavailable|rushing|"
    f"sitting down|(?:im|i am) (?:walking|teaching|eating)|it wait|buzz me|after {NUMBER}",
    "language": "languages?",
    "repeat": r"again|hear|make (?:that|it) out|follow|a word|none of that|crackl\w+|catch|missed|"
    "understand|signal|louder|slower|too fast|one more time|once more|rephrase|say|said|cut out|noisy|"
    "muffled|static|listening|come across|garbled",
    "wait": f"wait(?! time)|hold|hang|let me(?! know| have)|(?:a|one|two) {MOMENT}|(?:im|just) (?:checking|"
    r"getting)|stand by|grab\w*|fetch\w*|back in a|sec|tick|stay (?:on|there)",
    "question": rf"{WH}|know|wonder\w*|question|robot|bot",
    "wrong_number": r"wrong|mistake\w*|that name|moved (?:out|away)|dialled|who (?:you|that|this|he|she)|"
    r"(?:youre|you are|be) (?:looking for|after)|dont know any\w*|youve reached|new (?:number|phone)|"
    r"passed away|not me|(?:no ?one|nobody|no \w+) here|(?:this|his|her) (?:number|phone)|mix\w* up|"
    r"never heard|(?:im|i am) not (?:the|mr|mrs|ms|\w+ ,)|this isnt",
}

ALONE = {
    "person": f"{STAFF}|person|rep|customer (?:service|care|support)",
    "not_now": "not (?:(?:right |just )?now|at (?:the moment|this time|present))|later|"
    "(?:some )?(?:an)?other time|busy|driving",
    "repeat": "hello+|what|huh|eh|sorry|excuse me|again|one more time|once more|say what|whats that|"
    "you what|(?:are you|is anyone|anyone|anybody|you) (?:still )?there|can you hear me|(?:i )?(?:dont|"
    "didnt) understand",
    "question": "why|how come|who",
    "wait": "sec|hold up|stand by",
}

SIGNS: dict[Sign, str] = {
    "filler": "um+|uh+|er+|hm+|oh|ah|please|sorry|just|now|well|a|an|im|sir|maam|maybe|thanks",
    "answer": f"{NUMBER}|{DAY}|{MONTH}|tomorrow|today|tonight|noon|morning|afternoon|evening|weekend|"
    r"next week|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|twentie|thirtie)th",
    "verdict": "yes|yeah|yep|no|nope|sure|correct|cancel|i meant?|make (?:it|that)|actually|never mind",
    "errand": r"let me|him|her|hes|shes|ill|im|i (?:need|have|want|gotta|just|think)|ive|while|someone\w*|"
    r"somebody\w*|door|"
    r"my|somewhere|here|there|to think|pen|glasses|wallet|card|calendar|diary|that|it ,|with|the \w+",
    "proposal": "(?:can|could|shall|would|will) (?:you|we|i|it) (?:please |just |maybe )?(?:do|make|come|"
    "say|try|book|go|have|get|be|move|change|take|put|schedule|set)|(?:is|would|does|will|hows) ~~ (?:ok|"
    "okay|alright|fine|work|possible|available|free|suit|good|do|sound)|(?:do you have|have you got|"
    "is there|got) (?:anything|any|something|a slot|space|room|a table)",
    "instruction": "(?:can|could|would|will) (?:you|we|i) (?:please |just )?(?:cancel|confirm (?:it|that)|"
    "go ahead|book|keep it|make (?:it|that))",
    "about_agent": "(?:ro)?bot|machine|computer|ai|human|real|recording|automated|who (?:is this|are you)",
    "switch": r"speak\w*|talk\w*|switch|change|continue|prefer|use|respond|reply|answer|explain|say (?:it|"
    "that|this)|language|understand|do this|only|know|comfortable|easier|better|option|carry on|go on|"
    "rather|repeat|proceed|conversation|(?:not|isnt) (?:very |so |that )?good",
    "switch_filler": "in|do|you|can|we|could|have|me|for|is|better|would|be|ok|okay|i|want|need|it|yes|no|"
    "if|available|possible",
    "other_language": "(?:change|switch|another|different|other) ~ language|language ~ (?:switch|change)",
    "not_a_switch": r"how (?:do|would|to) (?:you |i )?say|translate|word for|(?:my \w+|he|she) speaks|"
    "teacher|class|lessons?|course|learning|how to say|book|books|edition|version|subtitles|manual|food|"
    r"restaurant|cuisine|movies?|songs?|\w+book",
    "refusal_before": "(?:dont|cant|not|no|stop|barely|hardly|instead of|rather than|from)(?: (?:really|"
    "speak|speaking|understand|know|talk|in|good|at|with|much|any|want|to|very|comfortable|switch|use|"
    "need)){0,5} @",
    "refusal_after": "@ (?:is not|isnt|is (?:very |too )?(?:bad|poor|weak|hard|difficult)|not good)",
    "invites": "(?:how|what) (?:else )?(?:can|may) i (?:help|do|assist)|(?:calling|call) about|"
    "anything else|reason for|what do you need|(?:seems to be|whats|what is|describe) the (?:problem|issue|"
    "matter)|what brings you|what would you like",
    "asks_when": r"when|(?:what|which) (?:\w+ )?(?:time|day|date)|how many|(?:what|which) (?:days|dates)",
    "asks_number": r"number|\d{3,}",
    "asks_language": "(?:what|which|preferred) language",
    "asks_job": "job|role|occupation|position|title|for a living",
    "offers": "would you like|(?:how|what) about|interested in|(?:do you|you) want|(?:shall|should) (?:i|"
    "we)|anything else|care (?:for|to)",
    "about_calling": f"{CALL}|{TALK}|callback",
    "cannot_talk": "(?:right|not) now|nows|now is|at the moment|driving|in a meeting|middle of|bad moment|"
    "hands full",
    "asks_which": "(?:what|which|how (?:many|much)|where|who)",
    "interruption": "stop|wait|no|ok|okay|yes|enough|cancel|it|that|i|dont|know|thank you",
    "refusal": "no|nope|nah|thanks|thank you|maybe",
    "joint": "and|but|so|then",
    "wish": r"(?<!if )(?:i|we) (?:(?!dont|never)\w+ )?(?:need|want|wanted|would like)"
    r"(?! to (?:go|run|dash) ,| (?:it|them|this) (?:to|gone|stopped))|(?:id|wed) (?:\w+ )?"
    rf"like|(?:can|could|would|will) (?:you|i|we)(?! (?:\w+ )?(?:{CALL}|{TALK}|do this))|im (?:calling|"
    r"ringing|looking|trying)|,(?: (?:and|also|but|so|just|please|then)){0,3} (?:cancel|book|send|change|"
    "move|check|refund|reschedule|help|tell me)",
    "own_matter": "(?:i|ive|im|my|we|our)(?! name)",
    "trouble": r"(?:not|isnt|arent|doesnt|dont|wont|hasnt|havent|didnt|never|stopped) (?:\w+ )?(?:work|arriv|"
    r"come|connect|load|start|turn|receiv)\w*|cant (?:log|sign|get|connect|use|find)|(?:is|went|gone|been) "
    r"(?:down|wrong|missing|late|slow)|broken?|faulty|damaged|leak\w*|(?:over)?charged|keeps \w+ing",
    "rhetorical": "(?:is that|am i) (?:clear|understood)|do you (?:understand|hear|get)|how many times|"
    r"(?:did|do) you get (?:my|this) number|what (?:is wrong|do you want)|whats wrong|go away|"
    r"whos (?:this|calling)",
    "relayed": r"(?:tell|ask|remind|have|get|told|asked) (?!me |you |to |a |an |some)(?:\w+ ){1,3}$",
    "parting": rf"{CALL}|callback|later|(?:an)?other (?:time|day)|not now|(?:go|run|dash) (?:,|now)|wait|"
    rf"reschedule|get back|(?:{TALK}|this|up) ~ (?:tomorrow|tonight|when|after|on|next)|calls?",
    "names_calls": f"{opt_out.CALL}|{opt_out.CALLING}|{opt_out.CALLED}|{opt_out.CALLS}|{opt_out.PESTER}|"
    rf"{opt_out.PESTERING}|{opt_out.LIST}|rang|rings|(?:harass|pester|solicit|telephon|telemarket|dial)\w*|number|"
    "details|data|info|information|alone|in peace|me be|desist|dnc|dnd|tps|hear from|in touch|hold of|"
    "marketing|contacts|try (?:me|again)|(?:go|stay) away|, unsubscribe(?: me)?(?: please)? ,",
    "condition": "(?:if|once|unless|as soon as|provided|as long as|after|when) (?:i|we|ive|weve|im|its|it|"
    r"thats?|the \w+|my \w+)(?! (?:\w+ )?(?:said|told|asked|ask|hear|get (?:an)?other|get one more))",
    "will": "ill|i will|well|we will|i can",
    "bargain": r"(?:yes|yeah|ok|okay|sure|only) (?:, )?(?:but )?if you|"
    r"(?:ill|i will|i can|im going to|we will) (?:\w+ )?(?:pay|settle|sign|buy|renew|do it)",
    "elsewhere": r"(?:old|other|work|office|home|business|second|previous|former|\w+[^i]s) (?:number|phone|"
    r"line|mobile|cell)(?! calls?)|landline|at (?:work|the office)(?! or)|my (?:mother|father|mum|mom|dad|"
    r"wife|husband|son|daughter|kids|boss|employer|ex|neighbou?rs?)(?! (?:and|or) me)|block(?:ed)?(?! you)|"
    r"(?:scam|unknown|prank|withheld) (?:calls?|numbers?)|(?:mailing|email|newsletter) lists?|"
    r"(?:told|asked|get|make) (?:him|her|these people)|(?:from|off|on) (?:the|my|our|that) (?:\w+ )?"
    "(?:account|order|booking|profile|plan|policy|contract|directory|website|listing|form)",
    "redirect": r"new (?:one|number)|(?:call|ring|use|try|reach) (?:me (?:on|at) )?(?:my|the) (?:\w+ )?"
    "(?:mobile|cell|landline|other)|(?:number|one|phone) instead|(?:someone|somebody|my ex|scammers?|"
    r"a number) (?:\w+ )?(?:keeps?|wont|is|has)",
    "asks_for_time": r"(?:good|bad|convenient) (?:time|moment)|(?:have|got|spare) ~ (?:time|minutes?|moment|"
    rf"second)|(?:can|could|to) (?:you |we )?{TALK}|are you free",
    "asks_message": "messages?|notes?|pass (?:on|along)|(?:shall|should|can) i tell|questions?",
    "booking": rf"{DAY}|{MONTH}|tomorrow|20\d\d \d\d \d\d|"
    r"(?:appointment|book|reserv|reschedul|visit|deliver|lesson|session|slot|interview|viewing)\w*",
    "about_number": "numbers?",
    "capitalised": "i",
    "address": "street|road|avenue|boulevard|rue|chemin|allee|strasse|platz|rua|piazza|viale|straat",
}

IDEAS: dict[Idea, str] = {
    "not": "no not dont never nobody no_one shouldnt without",
    "past": "didnt wasnt havent hasnt was were did yesterday missed",
    "contact": r"call\w* ring\w* rung rang phon\w+ tele[pf]h?on\w* contact\w* dial\w* reach\w* "
    r"comm?uni[cq]\w+ hear\w*_from in_touch hold_of robocalls?",
    "pester": r"(?:bother|disturb|harass|pester|spam|hound|bugg|hassl|nuisance|solicit|marketing)\w* "
    r"telemarket\w* unwanted",
    "stop": r"stop\w* quit ends? cease enough discontinue off cancel\w* disable last sick tired fed_up done",
    "remove": r"remov\w+ delet\w+ eras\w+ taken? strike scratch drop rid forget lose out_of",
    "list": "lists? database records? system contacts campaigns?",
    "my number": "(?:my|this)_(?:number|name|details|data|phone)",
    "me": "me us",
    "again": "again anymore ever future further more another",
    "you": "these your you",
    "goods": r"orders? deliver\w+ subscription card account payments? charge\w* parcel items? product plan "
    r"bill send\w* driver courier contract",
    "time": "later tomorrow today before after until when now morning evening tonight",
    "welcome": "please_do free love happy glad welcome thanks fine",
}
