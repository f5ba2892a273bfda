from flows.languages.parts.phone import MailboxWords, SpeechModels, TurnWords

TURNS = TurnWords(
    stop="stop|wait|hold on|hang on|hold it|hold up|pause|one (moment|second|sec|minute)|excuse me",
    around_stop="please|no|oh|just|sorry|hey",
    declines="(i )?(really |honestly )?(don ?t|do not) (know|remember)|(i )?dunno|(i have |i ve )?no idea"
    "|(i |i d |id |i would )?(rather|prefer) not( to)?( (say|answer))?"
    "|i (don ?t|do not) want to (say|answer)",
    before_declining="um|uh|hmm|well|oh|sorry|honestly|actually|no",
    after_declining="sorry|really|honestly|thanks",
    asks_for_more="(what|anything|something|nothing|when|who|where) else"
    "|^(more|next|others?|go on|keep going)"
    "( please| ones?| three| few)?$|(any|some|got|have|hear|there|me|what|few) (more|others?)"
    "|(any|some|no)thing (later|earlier|sooner|different|after that|other than)"
    "|(more|other|another|different|later|earlier|further) (options?|choices?|times?|slots?"
    "|days?|dates?|ones?|appointments?|openings?|availability)|the (rest|others)"
    "|(that|those|these) (all|it|the only)"
    "( you| there| that| ones?| options| times|$)|(the|what s) next( three| few| ones|$)",
    turns_all_down="^(no )?(none|neither)( please| thanks)?$"
    "|(none|neither|not any) (one )?of (those|them|these)"
    "|(none|neither)( one)? (works?|suits?)|(those|these|they) (don ?t|do not|won ?t) (work|suit)"
    "|(can ?t|cannot) (do|make) (any|either|those)",
    listens="i see|i understand|got it|got you|all right|uh huh|makes sense|go on|gotcha|alright|okay|ok|kay"
    "|yeah|yea|yes|yep|yup|ya|right|sure|m+|m+h+m+|h+m+|uh+|um+|huh|uhuh|aha|ah+|oh+|cool|good|great|fine",
    starts_to_listen="i|got|all|makes|go",
    plain_no="(that s|that is|it s|it is|it isn t|that isn t) (not )?(it|right|correct|wrong"
    "|what i (said|meant|want))"
    "|i (don t|do not|didn t|did not|wouldn t|would not|m not|am not)( (say|mean|want) that)?"
    "|not (at all|really|that)"
    "|no way|thank you|no+|nope|nah|wrong|incorrect|thanks|sorry|please|oh|um|uh|actually|sir|ma am",
    unfinished="and|but|or|because|the|an|my|your|of|with|um+|uh+|er+|hmm+|is|it s|i m|point|dash"
    "|let me (see|think|check)",
    finished="(it|that|this|he|she) is",
    last_digits="oh",
    asks_for_a_code=r"\b((phone|mobile|account|order|card|reference|policy|member\w*|booking|tracking|your)"
    r" number|code|pin|zip|postcode|id|digits?)\b",
)

MAILBOX = MailboxWords(
    recorded="(after|at|for|following) the (tone|beep)|record your (message|name)"
    r"|(reached|forwarded to|this is|welcome to) (\w+ ){0,5}"
    "(voice ?mail|mail ?box|answering machine|voice messag)"
    r"|mail ?box (\w+ ){0,5}(is full|(has )?not been set up)"
    "|(number|person|subscriber|customer|party) (that )?you ?(are |re |have |ve )?"
    r"(dial+ed|dial+ing|called|calling|trying to (reach|call)) (\w+ ){0,2}(is|has|cannot|can t|does)\b"
    r"|\b(i|we) ?(am |m |are |re )?(can t|cannot|unable to|not able to) (come|get) to the phone",
    may_be_recorded="you (ve|have) reached|(is|am|m|re) (not |un)available|missed your call|take your call"
    r"|\b(am|m|are|re) (away|not (here|in|home|around))\b|(get|getting) back to you|(we are|we re|is) closed",
    # On a phone line "leave" is easily misheard.
    leave_a_message=r"(leave|please (?!send|text)\w+) (me |us )?(a|your) (\w+ )?"
    "(message|name and|name number)",
    takes_a_message=r"(do|did|would|will|could|can) you (\w+ ){0,3}leave|wanna leave|message with me"
    "|take a message|who (s|is) (this|calling|speaking)"
    r"|\b(i ll|i will|i can) (tell|pass|let|give (it|her|him))",
    asks_who_calls=r"\bwho (s|is) (this|that|it|calling|speaking)|\bhow (can|may) (i|we) (help|assist)"
    r"|\bspeaking$",
)

SPEECH = SpeechModels(
    voice="en_US-ljspeech-medium",
    prompts={
        "yes_no": "Yes. No. Yes, please. No, thanks.",
        "number": "The number: 12. 7. 40. 3. 0. 5.",
        "digits": "The digits: 4 0 7 1. 9 2 5.",
        "money": "The amount: $12. $40.50. 300.",
        "phone": "The number: 4 0 7, 1 9 2, 5 3 8 6.",
        "code": "The code: K 4 B 0 7, F 9 2 M.",
        "name": "The name: Ann Reid, R E I D.",
        "email": "The address: ann dot reid at gmail dot com.",
        "date": "The date: Monday. May 3rd. Tomorrow.",
        "time": "The time: 9 a.m. 2:30 p.m. Noon.",
    },
)
