from flows.languages.parts import answers

_REALLY = (
    "(?:(?:really|even|quite|exactly|actually|honestly|entirely"
    "|too|so|totally|completely|very|all that|100 %) )*"
)
_RELATION = (
    "(?:wife|husband|spouse|partner|(?:girl|boy)?friend|fiancee?|ex|(?:grand|step)?(?:son|daughter|mother|father"
    "|child|parent|ma|pa)|mum|mom|dad|brother|sister|aunt|uncle|niece|nephew|cousin|widow(?:er)?|roommate"
    "|(?:flat|house)mate|neighbou?r|carer|caregiver|guardian|nurse|assistant|secretary|colleague|coworker"
    "|boss|landlord|lawyer|attorney|relative|family)"
)
_CONTRACTED = "do does did is are was were could would should have has had can"

ANSWERS = answers.AnswerWords(
    rewrites={"&": "and", "👍": "yes", "👌": "ok", "👎": "no"}
    | dict.fromkeys(("mm hmm", "mm hm", "mmm hmm", "um hmm", "um hm", "um hum", "mmhmm", "mmhm"), "mhm")
    | {"we'd": "id"}  # Without its apostrophe, it would be Wednesday.
    | {f"{verb} not": verb.removesuffix("n") + "nt" for verb in _CONTRACTED.split()},
    endings="ings?|ies|ed|es|(?<!s)s|e|y",
    month_first=True,
    common=answers.CommonWords(
        yes="y+e+s+|affirmative", no="no+|negative", bare_no="no",
        negations="""not dont doesnt didnt isnt arent wasnt werent wont wouldnt cant couldnt shouldnt
        havent hasnt aint never no""",
        small="""a an the of to for in on at by with from and or is are was were be been am do does did
        have has had will would can could should shall may i you we they he she it me my your our their
        his her its this that these those there what which who when where how many much please like want
        need any some if as about caller callers customer customers whether so us them get got just tell
        give said im id ill ive s""",
        filler="""um oh well so like hello hi hey huh what sorry please thanks thank you anyone there are
        lets let me see bye goodbye""",
        a="an?", the="the", my="my", of="of", and_="and", list_and="and", but="but",
        supposing="if|maybe|whether",
    ),
    asides=answers.AsideWords(
        doesnt_know=f"(?:dont|wouldnt|didnt|dnt) {_REALLY}know|dunno|idk|who knows|god knows|beats me"
        r"|couldnt tell you|(?:no|any|a|the|not a) (?:\w+ )?(?:idea"
        f"|clue)(?<!good idea)(?<!great idea)(?<!bad idea)(?<!nice idea)|(?:not|cant be) {_REALLY}(?:sure"
        "|certain|positive)|unsure|uncertain|i (?:forget|forgot)(?= ,|$)|(?:cant|dont"
        rf"|couldnt) {_REALLY}(?:remember|recall)|(?:cant|couldnt) {_REALLY}(?:say|tell)(?! (?:no|i)\b)"
        rf"|(?:cant|unable to|dont have) (?:\w+ ){{0,3}}answer|your guess is|havent the (?:faintest"
        "|foggiest)",
        wont_say="(?:rather|prefer) not (?:to )?(?:say|tell|share|answer|give|disclose)|no comment"
        "|none of your|(?:dont (?:want|wish) to|dont wanna|not going(?: to)?|wont|refuse to) (?:say|tell"
        "|share|answer|disclose|give (?:you|that|it))|not telling|(?:not|dont feel) comfortable (?:shar|giv"
        "|say|tell|answer)ing|(?:thats|its|that is) (?:private|personal)$|^(?:pass|skip(?: it| that"
        "| this)?(?: one| question)?)(?: ,)?$",
        unsure="maybe|perhaps|probably|i guess|not sure|dont know",
        again="pardon|come again|say (?:that |it )?again|repeat (?:that|it|the|please)"
        "|(?:you|please) repeat|^repeat|again please|(?:didnt|cant|couldnt|dont) (?:quite )?(?:hear|catch"
        r"|understand)|what do you mean|^(?:sorry|excuse me) \?|(?:1|one) more time"
        "|didnt (?:quite )?get (?:that|it|you)(?= ,|$)",
        hold_on="hold on|hang on|(?:one|a|1) (?:moment|sec|second|minute)|let me (?:check|see|look|think"
        "|ask|find|get)|wait",
        while_waiting="""ok just give i it that about my the a for up out yes sure right calendar diary
        dont know""",
        someone_else=r"(?:speak|talk) (?:to|with) (?:\w+ ){0,2}(?:human|person|manager|agent|someone"
        "|somebody|supervisor|operator)",
        before_question="um|oh|so|well|but|and|ok|sorry|wait|hello",
        opens_question="(?:what|whats|why|who|whos|when|whens|where|wheres|whereabouts"
        "|which|how|hows)(?! about| i "
        "| we | it )|(?:can|could|do(?! it| th(?:is|at))|does|did|is|are|will|would|should|may|am) "
        "(?:you|i|we|it|this|that|there|they)",
        only_asking="why(?! not)|who|did you say",
    ),
    yes_no=answers.YesNoWords(
        means_yes="(?:thats|that is) (?:it|the one|(?:exactly |just )?what i (?:want|wanted|need|said"
        r"|meant))(?= ,|$)|checks out|nailed it|^(?:exactly|just) what i \w+|(?:no|not a) (?:problem"
        "|problems|objections?|doubt|probs)|no worries|why not|dont see why not|(?:dont|wouldnt) mind"
        "|cant wait|without a doubt|(?:cant|wouldnt|wont) say no|couldnt agree more|not bad|no changes?"
        "|nothing to change|go (?:ahead|for it)|go on then|by all means|of course(?! not)|you bet"
        "|sure thing|for sure(?! not)|count me in|(?:please|lets|just) do(?: it| that)?(?= ,|$)|uh huh"
        "|um huh|mhm+|spot on|you got it|fire away|10-4|roger that|(?:id|i would|wed) (?:love|like|be happy"
        "|be glad) (?:to|that)(?= ,|$)|sign me up|will do|thumbs up",
        means_no=r"(?:not|isnt) what i \w+|you (?:misunderstood|misheard)|^nay(?= ,|$)|(?:i|we) dont"
        "(?: think (?:i|we|ill|well))? (?:want|need) (?:it|that|to|one)(?= ,|$)"
        "|no way|by no means|not (?:a chance|at all|really|yet|now|today"
        "|quite|exactly|anymore|interested|necessary)|(?:maybe|perhaps) (?:later|(?:some ?)?(?:another"
        "|other|next) (?:time|day))|(?:ill|i will) pass|forget (?:it|about it)|never ?mind|uh uh"
        "|rather not(?! (?:say|tell|share|answer))|afraid not|far from it|no need|count me out"
        "|(?:some other|another) time(?= ,|$)|^not (?:right now|at|for|just|this|that i|in|any)",
        maybe="maybe|perhaps|possibly|probably(?! not)|(?:it |that )?depends|might|(?:could|may) be(?= ,|$"
        "| (?:either|both|true|or|right|yes|that))|either(?= ,|$| way| one| or)(?<!t either)|both(?= ,|$)"
        "|undecided|(?:cant|havent|not) (?:yet )?decided?|hard to (?:say|tell)|yes (?:and|or) no"
        "|(?:well|we will|ill) see|(?:sort|kind) of(?= ,|$)|so so|50 50|on the fence|only if"
        "|(?:think|sleep) (?:about|on) it|think it over|made? up my mind|get back to you",
        guess="i (?:think|guess|suppose|believe)(?: so| not|$)|probably|if",
        agrees="""ok alright sure right correct true exactly absolutely definitely certainly indeed
        totally perfect perfectly great good fine awesome excellent wonderful lovely brilliant fantastic
        cool nice super works work agreed agree confirm confirmed accept approve approved accurate truth
        factual facts fact positive gladly proceed ideal acceptable valid ya obviously naturally deal yeh
        suits interested happy surely precisely""",
        disagrees="""wrong false incorrect untrue inaccurate mistake mistaken error disagree decline
        invalid erroneous lie""",
        glue="""i im id ill we you youre your it its itll that thats thatll thatd this they theyre he she
        those these all a an the be been to for me us with by of as and then very really quite pretty just
        most much too everything everythings sounds sound seems seem looks look think believe guess
        suppose say said should got get one now um oh well please thanks thank sir madam maam actually
        completely entirely answer statement information details course idea plan like way thing sorry
        right yes 100 % percent hundred""",
        auxiliaries="am is are was do does did have has will would can so", certain="correct true",
        yes_alone="ha|please|y", no_alone="n|know",
        strong="sure|absolutely|definitely|certainly|correct|exactly|perfect|confirmed|alright|ok"
        "|(?<=s )(?:right|good|fine|great)|works",
        before_strong="um|oh|well|ok|thats|that is|that|it|its|this is|all|everything is|would be|will be"
        "|sounds?|looks",
        undoes_strong="cancel|so|what|who|why|wait",
        settled=r"no ,|yes ,(?=(?: \S+){6})|(?:please|um huh)(?: ,)?$",
        opening="""um oh well sorry actually but ok so then wait mean meant no yes thanks please just and
        or hell is say""",
        binds_no="is and", no_verdict="right(?= now)|^are you sure(?= )",
        content="(?:im|i am|we are) (?:all )?(?:good|fine|ok|alright)",
        new_question="(?<! so )(?:what|whats|where|when|how) (?:is|are|do|does|much|long|the|their)",
        second_thought="um|oh|well|sorry|actually|wait|i mean|i meant|on second thoughts?|make that",
        retraction="actually|wait|i mean|sorry", affirming="right|correct|go ahead|no problem",
        insisting="(?:i|we) (?:do|(?:do |still |do still )?(?:want|need) (?:it|them))",
        reservation="but|except|however|though|although|apart from",
        change="instead|chang(?:e|ed|ing)|make (?:it|that)|i meant?|should (?:be|have been|say)|rather"
        "|switch|wrong|incorrect|mistake|isnt right|not (?:right|correct)|except",
        no_change=r"(?:no|nothing|not|dont|without) (?:\w+ ){0,2}(?:chang\w+|wrong|mistake)",
        amending=r"(?:sorry|actually)(?= (?:\S+ ){3})",
        request=r"(?:i want|i need|id like|i would like|please|can you|could you) (?:\S+ ){0,5}?(?:on|in|at"
        "|from)(?: the| my)?",
        asks_more="tell me|what is|whats|how (?:much|long|far)", cancel=r"cancel\w*",
        go_on="fine|all right|go on|carry on|continue|tell me|im listening|lets hear it",
        grudging="oh|well|then|please|anyway|i guess|i suppose|if you must|quickly|what is it"
        "|(?:make it|be|keep it|if its) (?:quick|brief|short)",
        refusing=r"(?:no|not|never)(?= ,| ?$| thank| way| i\b)|\w*interest\w*"
        r"|(?:not?|\w+nt) (?:\w+ )?(?:want|need)",
        no_objection="no|not|dont|wouldnt|go ahead|fine|good", objection="rather not|not (?:good|fine|ok)",
        english="i|im|ive|the|it|its|we|my", checking=r"correct|right \?|right$|confirm\w*|verify|make sure",
        offering="(?:would|do|did|will|can|could|have|are) you|(?:shall|should|can|may) i",
        comparing="than|over|under|least|by|before|after|within|since|until|already|yet|ever",
        keeping=r"still|keep|confirm\w*|order",
        minding=r"(?:do|would) you mind|(?:any|a) (?:\w+ )?(?:problems?|issues?|trouble|objections?"
        "|changes?)",
        asks_who="(?:am i|i am|im|are we) (?:speaking|talking) (?:to|with)|have i reached"
        "|(?:can|could|may) i (?:please )?(?:speak|talk) (?:to|with)"
        r"|(?:is this|are you)(?= the (?:\w+ )?(?:holder|patient|customer|tenant|owner|borrower|member))",
        may_ask_who="is (?:this|that)|are you|(?:this|that) is",
        mans_title="mr|mister", womans_title="mrs|ms|miss",
        relation=f"{_RELATION}|or",
        is_them="s?hes speaking|"
        "(?:^|(?<=, )|(?<=yes ))speaking(?= ,|$)|(?:this is|thats|its|that is|it is|that would be"
        "|i am|youve got) (?:me|he|she|him|her)(?= ,| speaking| yes|$)",
        names_self="my name is|my names|youre (?:speaking|talking) (?:to|with)",
        introduces="this is|its|it is|im|i am|youve (?:got|reached)",
        after_own_name="speaking(?= ,|$)|here(?= ,|$)",
        no_name="him|hes|shes|whos|still|nobody|someone|anybody|lives?|works?|over|currently|down|out|busy|been",
        stands_in=rf"(?:(?:this is|its|it is|im|i am|^|,|yes|no|actually|just|to|with) ?)(?:his|her|their|the"
        rf"|a|(?!is )\w+s) (?:\w+ )?{_RELATION}|(?:im|i am) (?:his|her) \w+|(?:on|for) (?:his|her) behalf|"
        rf"(?:im|i am) not (?:him|her)",
        third_person="(?<!this is )(?<!i am )(?<!it is )(?:he|she|hes|shes|hell(?= be| call)|shell|his)",
        absent="(?:not|isnt) (?:here|home|in|available|around)|at (?:work|school)|out|away|asleep|"
        "sleeping|busy"
        "|passed|died|lives|moved",
        after_subject="is|isnt|was|has|doesnt|cant|passed|died|moved|went|left",
        fetches=r"(?:let me|ill|i will|i can) (?:\w+ ){0,3}(?:(?:get|fetch|grab|find) (?:him|her)"
        "|put (?:him|her) on|(?:pass|hand) you)"
        "|(?:its|phone|call) for you|(?<=, )(?:tele)?phone(?= ,|$)",
        acknowledges="(?:(?:um|oh|well) (?:, )?)?(?:ok|alright|right|fine)",
    ),
    read_back=answers.ReadBackWords(
        called={
            "time": "hour", "number": "number|amount|quantity|how many|count", "email": "@",
            "name": r"name|spell\w*|spelt", "address": "road|avenue|lane|drive|flat|apartment|house",
        },
        approved="right|correct|fine|ok|good|perfect", excepted=r"except\w*", denied="not|isnt",
        hesitant="wait|actually|cancel", moving="(?:can|could) (?:you|we) (?:do|move|come)",
        clock_time=r"\d (?:am|pm|oclock)|(?:at|past|to) \d",
        offers_words="(?:its|it is|should be|i said)(?! wrong| not| all| incorrect| correct)",
    ),
    cues=answers.CueWords(
        excluding="(?<!why )not|except|instead of|rather than|other than|apart from|anything but"
        r"|any ?\w+ but|never|neither|nor|without",
        after_excluding="on|at|the|for|in|a|an|my|from|this|by",
        unable="(?:cant|wont|dont|didnt|doesnt|couldnt|isnt|wasnt|unable|hate|dislike)(?! (?:mind|you|we"
        "|wait|know))",
        unavailable="not (?:free|available|home|here|around|in|into|interested|able|going|looking|a fan)",
        busy="(?:busy|away|unavailable|out of town)(?<!right away)(?: (?:on|at|the|this|all)){0,2}",
        ends_refusal="but|so|just|only|make|and",
        refused_after=r"(?:\S+ )?(?:doesnt|wont|isnt|wouldnt|is no good|is (?:bad|wrong|out|impossible"
        r"|too \S+)|will not)|(?:im|i am|we are|were) (?:busy|away|not)|i (?:cant|wont)",
        correction="but now|no|sorry|actually|i meant?|make (?:it|that)|rather|wait|scratch that|correction"
        "|oops|instead|lets say|2th thoughts?|change (?:it|that)|my (?:bad|mistake)",
        instead="instead", taking_back="(?:no|scratch that)(?: (?:wait|sorry|no|,))*",
        before_taking_back="um|oh|wait|sorry|actually",
        change=r"chang\w+|mov\w+|reschedul\w+|switch\w*|push\w*", or_="or|maybe|perhaps", joint="to|and",
        from_="from|starting|out of", until="to|into|until|through|thru",
        before_end="on|at|the|my|his|her|their", returning=r"return\w*|back|drop\w*|check\w* out",
        asks_start=r"from|start\w*|begin\w*|pick\w*|check ?in|leav\w+|depart\w*",
        asks_end=r"until|return\w*|drop\w*|end\w*|finish\w*|check ?out|back|to which|into",
    ),
    choice=answers.PickWords(
        option="option|number|choice", former="former", last="last|latter",
        after_place="1|option|choice|please|is|sounds|thanks",
        no_pick="either|neither|both|none|any(?:thing| of| one|$)|whichever|whatever|doesnt matter"
        "|dont (?:care|mind)|something else|no preference|you (?:choose|pick|decide)",
        comparing="difference|differ|mean|what is|whats|how much", requesting="can|could|do|is|are",
        one="one", pointing=r"\S*th|that|last", please="please",
    ),
    number=answers.CountWords(
        units={
            "people": "people|persons?|adults?|guests?|kids?|child|children|of us|friends?|others?"
            "|passengers?|tickets?|seats?",
            "money": r"dollars?|bucks?|euros?|pounds?|quid|\$", "nights": "nights?|days?",
            "rooms": "rooms?|bed ?rooms?|beds?", "baths": "bath ?rooms?|baths?", "years": "years?",
            "spans": "weeks?|months?|hours?|minutes?",
        },
        asks={
            "people": "party|group|travell?ers|players|riders|diners|visitors|attendees|participants",
            "money": "much|amount|price|cost|budget|pay",
            "nights": "long", "years": "age|old", "spans": "long",
        },
        more="more|other", minus="minus|negative", currency="dollars?|euros?|pounds?",
        cents="cents?|pence|penny|p",
        fractions={
            2: "half|halves", 3: "3th|thirds", 4: "quarters?|fourths|4th", 5: "5th|fifths", 8: "8th|eighths",
            10: "10th|tenths",
        },
        not_fraction="floor|class|time", sounds_like={1: "won", 2: "too?", 3: "tree", 4: "fore?", 8: "ate"},
        means={
            2: r"a (?:couple|pair)(?! (?:of )?\d)|twice", 0: r"none|nil|nobody|no 1(?! \w)",
            1: r"a single|once(?! (?:i|we|you|it|again|more)\b)",
        },
        out_of="out of", me="me|myself|i", only=r"(?:just|only)(?: for)?(?! i\b)", plus="and|plus",
        partner="wife|husband|partner|friend|girlfriend|boyfriend|son|daughter|mom|mum|dad|mother|father"
        "|sister|brother",
        others="friends?|others?", adults="adults?(?:(?: ,)? with)?", children="kids?|child|children",
        people={2: "both of us", 1: "(?:by|for) myself(?! and)|alone|on my own"},
        party_of="(?:table|reservation|booking) for|(?:party|group|family) of", article="one",
        before_article=r"that|this|which|no|any|every|some|other|last|next|good|big|new|same|\d+th",
        after_article=r"moment\w*|sec|second|minute|min|more time|question", joint="or|to|no|and",
        limit_before="(?:more|less|fewer) than|over|under", hour_before="(?<= )at",
    ),
    numeral=answers.NumeralWords(
        ordinal_ending=r"(?:st|nd|rd|th)\b", oclock=r"o\W{0,2}clock\b", point="point", half="half",
        and_a_half="and a half", oh="oh o", a_second="(?:a|one|1) second",
        beside_verb="i we you they to it that not please will can lets me",
    ),
    date=answers.DayWords(
        near={
            2: "(?:the )?day after tomorrow|overmorrow", -2: "(?:the )?day before yesterday",
            0: "today|todays|tonight|this (?:morning|afternoon|evening)", 1: "tomorrow|tomorrows",
            -1: "yesterday|last night",
        },
        feasts={
            (12, 24): "christmas eve", (12, 25): "christmas(?: day)?|xmas", (12, 26): "boxing day",
            (12, 31): "new years eve", (1, 1): "new years(?: day)?", (2, 14): "valentines(?: day)?",
            (5, 1): "may day", (10, 31): "halloween",
        },
        easter={-2: "good friday", 1: "easter monday", 0: "easter(?: sunday)?"},
        thanksgiving={0: "thanksgiving", 1: "black friday"}, days={1: "days?", 7: "weeks?", 14: "fortnight"},
        months={1: "months?", 12: "years?"}, counts={2: "a couple of", 1: "a|the"}, ambiguous="sat sun",
        short_weekday="(?:^|(?<=this )|(?<=next )|(?<=on ))s(?:at|un)", this="this",
        coming="this coming|coming|upcoming|current|the", next="next|following", last="last|past|previous",
        after_weekday="next$", after_next="after next", week_on="after next|week", final="last",
        month_end="last day|end", of="of|in", on="on|for", before_day="the", month_then_day="on the|the",
        week_then_day="on", day="day", article=r"the(?! 1(?!\S))", behind_ordinal="(?<=the )|(?<=on )",
        around_day="um|oh|ok|yes|its|on|please",
        counted="am|pm|oclock|people|persons?|tickets?|nights?|days?|dollars|places",
        not_day="1|time|floor|class|option|week|month|street|avenue|st|ave|of all|thoughts?",
        other="(?:another|(?<!the )other|different) (?:day|date|time|slot|week)",
        not_month="be|i|work", now="now", from_="from|after|on", before="before",
        in_="(?:in|after|within)(?: about)?", later="later|time", ago="ago|back",
        limit_before="after|(?<!or )before|every",
        past=r"did|was|when were|born|birth\w*|dob|ago|happened|bought|paid|ordered|placed|received|arrived"
        "|started",
        polite=r"(?:did|was|were) (?:\w+ )?(?:want\w*|hop\w+|think\w+|look\w+|plan\w*|wonder\w+|need|say"
        "|going|supposed|have in)",
        ahead="will|ill|want|would|id like|next|book", so="so", birth="birth|birthdate|born|dob",
    ),
    time=answers.ClockWords(
        parts={
            "am": "am|morning|mornings", "pm": "pm|afternoon|afternoons|noon|midday|evening|evenings",
            "night": "night|tonight|midnight",
        },
        meals={"am": "breakfast|wake|alarm", "pm": "lunch|dinner|supper"}, greeting="good",
        hours={12: "noon|midday", 0: "midnight"}, minutes={15: "quarter", 30: "half"}, hour="hours?|hrs?|h",
        minute=r"min\w*", clock_before="at|@|around|about|by|say",
        clock_after="oclock|hrs|h",
        after_hour="oclock|hours|sharp|ish", before_part="in the|in|at|this|of the|tomorrow",
        after_part="at|around|about|by|say", past="past|after", to="to|before|until|(?<=quarter )of",
        half="half", or_stretch=r"5 to [6-9]|10 to 1[12]|(?:5|10) until \d+",
        in_="in(?: about| around| like| another| exactly)?",
        later="from now|later", half_an="half an", and_a_half="and a half",
        not_counted="please|is|works?|would|will|should|sounds|then|or|to|and|if|on|for|no|not|um|sharp|ish"
        "|today|i|ok|tomorrow|next|this|thanks|hours|maybe|sorry|actually|instead",
        remark="about|regarding|re|concerning|when|whenever|while|once|because|cause|cos|since|as|so|but"
        "|though|unless|after|before|with|without|from|at|in|by|over|im|ill|id|ive|we|well|were|you|youll"
        "|he|she|they|it|its|itll|that|thats|thatd|which|there|my|your|our|the|thank|cheers|bye|okay"
        r"|alright|yeah|yes|just|only|exactly|again|could|can|might|suits|latest|local|tonight|\w+day",
        pointing=r"that|this|the|which|\$", limit_before="after|before|between",
    ),
    text=answers.TextWords(
        sorts={
            "reason": "reason|why",
            "": "issue|problem|model|notes?|feedback|details|description|message|instructions|comments?"
            "|type|wrong",
            "email": "e ?mail", "phone": "(?:tele)?phone(?! model)|mobile|cell|(?:contact|callback) number",
            "code": "id|number|code|reference|ref|zip|postcode|pin|pincode|otp|digits",
            "address": "address|street", "company": "company|business|employer|organi[sz]ation",
            "place": "city|town|country",
            "name": "(?:^|(?:your|their|his|her|callers?|customers?|patients?|guests?|clients?|persons?"
            "|contact|full|first|last|the|my|what) )name(?! of)|surname|who am i speaking",
            "day": "day|date", "time": "time|slot",
        },
        ends_sort="with(?! your name)|about",
        asks_for={
            "number": "how (?:many|much|old)|number|amount|rate|scale",
            "date": "when|(?:what|which) (?:day|date)", "time": "when|time",
        },
        not_yes_no=r"wh\w*|how\w*",
        open_question="what|whats|which|who|where|why|how|when|tell|give|have your|get your|spell",
        asks_opinion="how|think", invites_question="question|ask|help", field_verbs="has want need",
        without="without", small_talk="(?:how|why|who)(?= (?!about|not))",
        other_talk="i (?:want|need|have|just)|dont|not",
        not_a_name="^(?:busy|driving|calling|looking|interested|sorry|here|at|in|on|just|not|a|the|very"
        "|still|ridiculous)|i would|id like",
        same="(?:the )?same(?: as| one|$)", personal="i|im|id|sorry|no",
        about_other="(?:hear|understand|know|remember) (?:how|the|what to)", asks_back="you|your|why|what",
        assent="sure",
    ),
    raw=answers.RawWords(
        hesitation="u+[mh]+|e+r+m*|h+m+|a+h+|e+h+|e+mm+|mm+",
        opening="oh|ok(?:ay)?|yes|yeah|yep|sure|actually|of course|let me (?:see|think)|i think|i guess",
        before_comma="well|so|right|alright|no|hi|hello|hey|sorry|like|please|thanks",
        run_on="(?:so|well|no) (?=it['’]?s |my |the |i )",
        lead_in="it['’]?s|it is|that['’]?s|that is|(?:it|that)(?: would|['’]d| should| will|['’]ll) be"
        "|make (?:it|that)|(?:please |c(?:an|ould) you )?(?:change|send|deliver|ship) (?:it|that|them) to"
        "|the answer is|i said|i['’]?d say|let['’]?s say",
        introductions={
            "name": "(?:my )?name(?:['’]s| is)|this is|i['’]?m|i am|(?:you can )?call me"
            "|you['’]?re speaking (?:to|with)",
            "place": "(?:i|we) live in|(?:i['’]?m|i am|we['’]?re|we are) (?:based |calling |living )?(?:in"
            "|from)|in|from",
            "address": "(?:i|we) live (?:at|on|in)|(?:i['’]?m|i am|we['’]?re|we are) (?:at|on)"
            "|i['’]?ve moved to|at",
            "company": "i work (?:at|for)|(?:i['’]?m|i am) (?:calling from|with|from|at)",
            "day": "how about|what about|let['’]?s do|on|maybe", "reason": "(?:it['’]?s |just )?because",
        },
        marks={
            "place": "(?:i|we) live in|based in",
            "address": "(?:i|we) live (?:at|on)|(?:deliver|send|ship) (?:it |them )?to|moved to",
            "company": "i work (?:at|for)", "reason": "because",
        },
        before_company="from|with", capital="[A-Z]", particle="van|al",
        street="road|rd|street|st|avenue|ave|lane|drive|way|close|court|boulevard|place",
        not_proper="(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|july|september"
        "|october|november|december|english|hindi|spanish",
        own="my|our|the", is_="is", their="his|her", was="['’]s| was| would be", ends_value="and|but|so",
        after_comma="i|my|it|please|thanks",
        ends_name=r"[,.]? and (?:i|my)\b|[,.] (?:i|why|what|who|how|that['’]s|spel)",
        closing="please|thanks|thank you|i think|i guess|i believe",
        closing_fact=",? (?:here|speaking|works(?: for me)?|is (?:fine|good)|would be (?:fine|good|great))",
        i_mean="i mean|i meant|make that|scratch that", oops="no|oh|sorry|wait|actually",
        no_wait="no,? wait|no,? sorry|sorry,? i meant?", sorry="no|sorry", spelled=r"spel\w+",
        signs={"@": "at the rate|at", ".": "dot", "-": "dash|hyphen"},
    ),
)  # fmt: skip
