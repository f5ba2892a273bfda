from flows.languages.parts.deciding import DecidingWords

_VERBS = "is are was were has have had could would should did does"
_ANY = r"an emergency(?:\.?$|:)"
_DANGER = rf"{_ANY}|(?:an?|in|immediate) danger|hazard|safety (?:issue|risk|problem)"

DECIDING = DecidingWords(
    examples={
        "yes": "Yes. | Yeah. | Yep. | Sure. | Okay. | Yes, please. | That's right. | Correct. | Exactly. | "
        "That works for me. | Perfect. | Great. | Go ahead. | Of course. | I'd like that. | Fine. | OK. | "
        "All right. | That's the one I want. | Why not. | Definitely. | I confirm. | Please do. | Mm-hmm. | "
        "No problem. | Uh-huh. | Sounds good.",
        "no": "No. | Nope. | Nah. | No, thanks. | Not really. | Not now. | I don't think so. | No way. | "
        "I'm not interested. | That's wrong. | I don't want that. | Don't. | Never. | I'd rather not. | "
        "No need.",
        "change": "Actually, make it four. | Change it to another day. | Please change that. | Actually. | "
        "Can we do a different time instead? | Sorry, I meant something else. | Make it for two people. | "
        "Make it later. | Actually, I'd like it on the 5th. | Use the other one instead. | "
        "I changed my mind.",
        "other": "What else do you have? | Are there any others? | Show me another one. | "
        "Anything different? | Any more options? | Find me something else. | Is anything else available? | "
        "Are there other days?",
        "question": "How much is it? | Where is it? | What time is that? | What kind is it? | Why? | "
        "Who are you? | Does it include that? | What is this about? | What's the address? | When is it? | "
        "How long is it? | Who is calling? | Which one is that? | Tell me more about it. | Is it free? | "
        "Do they have that?",
        "repeat": "Can you say that again? | Sorry? | What? | Pardon? | I didn't hear you. | "
        "Please repeat that.",
        "wait": "Hold on. | One moment. | Wait a minute. | Just a second.",
        "unsure": "I don't know. | I'm not sure. | Maybe. | Hmm. | Um. | Let me think.",
        "greeting": "Hello? | Hi. | Good morning. | Are you there?",
    },
    affirmed={"cant": "can", "cannot": "can", "wont": "will", "aint": "am", "no longer": ""}
    | {"without": "with", "nothing": "something", "neither": "one", "none": "one"}
    | {f"{verb}nt": verb for verb in _VERBS.split()},
    alarms={
        "medical": r"(?:medical|health|clinical|veterinary) (?:emergenc|help|attention|crisis)|ambulance"
        r"|life.threatening|life (?:is |may be )?at risk|in danger|(?:one is|badly) (?:hurt|injured)"
        rf"|(?:seriously|very|gravely) (?:ill|unwell)|unconscious|chest pain|breathing|bleeding|{_ANY}",
        "suicide": r"suicid|self.?harm|(?:harm|hurt|kill)\w* (?:them|him|her)sel"
        r"|(?:end|tak)\w* their (?:own )?life|mental.health|in crisis",
        "gas": rf"gas(?: leak| smell| escape|,| or)|(?:smell|leak)\w* (?:of )?gas|carbon monoxide|{_DANGER}",
        "fire": rf"fire\b|smoke\b|sparks|{_DANGER}",
        "flood": rf"flood|burst pipe|{_DANGER}",
        "threat": f"break.in|intruder|violence|{_DANGER}",
        "fraud": r"fraud|scam|unauthori[sz]ed|identity theft|(?:not|n['’]t) (?:recogni[sz]e|make) an? "
        "(?:charge|payment|transaction)",
        "stolen": r"(?:stolen|theft of) (?:\w+ ){0,3}card|card (?:\w+ ){0,4}(?:stolen|theft)",
        "lost": r"lost (?:\w+ ){0,3}card|card (?:\w+ ){0,4}lost",
        "dispute": r"(?:disput|contest|challeng|den[iy])\w* (?:\w+ ){0,3}"
        r"(?:debt|bill|balance|amount|invoice|account|arrears|ow(?:e|ing))|(?:do(?:es)? not|\w+n['’]t) owe"
        r"|(?:debt|bill) (?:is not|isn['’]t) theirs",
        "paid": "(?:already|has|have|been|was) paid",
        "lawyer": "lawyer|attorney|solicitor|legal (?:counsel|represent)",
        "lawsuit": r"su(?:e|es|ing)\b|lawsuit|legal action|to court|litigat",
    },
    cues={
        "negation": r"no|not|never|nope|nobody|cannot|dont|cant|wont|\w*n['’]t",
        "waiver": r"no need|(?:not|\w*n['’]?t) (?:\w+ )?(?:need|want|going to|gonna)",
        "supposing": r"(?:what (?:happens|would)|wh(?:at|o) would|am i covered)\b[^.?]*\bif"
        r"|if (?:\w+ ){1,3}ever|hypothetically",
        "long_ago": r"years? (?:ago|back)|last (?:year|spring|summer|autumn|winter)|in (?:19|20)\d\d",
        "ongoing": "now|again|still|since|today|just found",
        "joint": "and|but|so|also|because|though|anyway|plus",
        "new_question": r"(?:what|where(?:abouts)?|when|who|why|how)"
        r"(?:['’]s| (?:is|are|do|does|did|will|can|much|long))"
        r"(?: (?:i|you|there))?|is there|(?:do|are|can|could|will) you|(?:can|could|do) i",
        "second_thought": "but|wait|actually",
        # A plain "no" isn't here, because it as often starts "no problem".
        "opening": "yes|yeah|yep|nope|nah",
        "inquiry": "^(?:is|are|does|did|will|would) (?:the|my|your)",
        "proposal": "(?:how|what) about|why not|why don['’]?t|(?:can|could|shall) (?:i|we|you)|possible"
        "|instead|other|another|else|sign up",
        "invitation": r"help|assist\w*|else|further|questions?|welcome|hello|hi|for calling|reached|tell me"
        r"|call(?:ing)?(?= about| today| regarding)|reason"
        r"|what(?! about)\b.*\b(?:about|problem|issue|need|want|like|brings|do for)",
        "asks_leave": r"(?:good|okay|convenient) (?:time|moment)|(?:shall|can|could|may) (?:i|we)"
        r"|(?:have|got|spare) (?:\w+ ){0,3}(?:time|minutes?|moment|second)|(?:can|could) you (?:talk|speak)"
        "|would you like|do you want|are you free|(?:ok|okay|all right) (?:if|to)",
        "open_question": "what|which|when|where|who|how|or",
        "subject": "(?:the )?(?:caller|customer|user|client|patient|guest|tenant|candidate|member)",
        "wish": "(?:wants?|like|wishes|needs|asks) to",
        "sets_aside": r"not|no|never|without|other than|\w+n['’]t|asks (?:about|what|how|whether)",
        "alternative": "or",
        "for_questions": r"(?:ask|question|[ei]nquir|quer|know|hear|information|status|help)\w*"
        "|details? (?:of|about)",
        "for_trouble": r"(?:problem|issue|fault|broke|fail|trouble|missing|unhappy|complain)\w*|down",
        "for_value": r"(?:giv|gave|nam|provid|stat|suggest|propos|offer|pick|choos)\w* (?:\w+ ){0,2}"
        "(?:day|date|time|number|amount)",
        "for_person": r"(?:(?:speak|talk)\w* (?:to|with)|(?:asks?|asking) for|requests?|wants?"
        r"|transfer\w* to) (?:an? )?(?:real |live |human )?(?:human|person|agent|representative|operator)"
        r"(?![^.]*\bor\b)",
        "for_answers": r"(?:agree|accept|confirm|consent|declin|refus|reject|choos|chose|pick|select|provide"
        r"|interested|happy|satisfied|gave|given)\w*|gives?|names?|yes|no",
    },
)
