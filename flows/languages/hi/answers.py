from flows.languages.parts import answers

_RELATION = (
    "(?:patni|biwi|wife|pati|husband|bet[ai]|bhai|beh[ae]n|maa|mummy|papa|pita|dost|padosi|पत्नी|बीवी|वाइफ|पति"
    "|बेटा|बेटी|भाई|बहन|मां|मम्मी|पापा|पिता|दोस्त|पड़ोसी)"
)
_ASKS_WHO = "se (?:baat )?(?:kar|ho) (?:raha|sakta)|(?:bol|बोल) raha (?:hai|ho)"

ANSWERS = answers.AnswerWords(
    signs="""hai haan nahi ji baje chahiye mujhe mera meri kal aaj parso theek hoon log rupees sau hazar
    hazaar tareekh subah shaam raat din baad mein ko ke sirf bas saadhe sava paune hafte mahine ghante""",
    negator="nahi",
    common=answers.CommonWords(
        yes="haan", no="nahi", negations="nahi mat",
        small="""hai ka ki ke ko se mein par aap aapka aapki kya main mera meri mere mujhe kitna chahiye
        liye aur ya ne yeh woh toh ho hoon wala ji""",
        filler="namaste ji arre matlab woh toh dhanyavad", my="mer[aie]", and_="aur", but="lekin",
    ),
    asides=answers.AsideWords(
        doesnt_know="(?:pata|maloom|yaad|idea|pakka) (?:hi |bhi )?nahi|nahi (?:pata|maloom|yaad|janta|janti"
        "|जानता|जानती)|kya pata|(?:keh|bata) nahi sakta|nahi (?:keh|bata) sakta",
        wont_say="nahi (?:batana|bataunga|bataungi)|batana nahi", unsure="shayad",
        again=r"(?:phir se|dobara) (?:bol|bata)\w*|samajh nahi|nahi samjha|samjha nahi|(?:sunai|सुनाई) nahi",
        hold_on="ruko|(?:ek|एक) (?:minute|second|सेकंड)", while_waiting="haan", before_question="lekin",
        opens_question="kya|kyun|kaun|kab", within_question="kyun|kaun|kab|kahan|kitna|kya (?:hai|hoga)",
        only_asking="kyun",
    ),
    yes_no=answers.YesNoWords(
        means_yes="kyun nahi|koi (?:dikkat|problem|aitraaz|ऐतराज|आपत्ति) nahi|(?:kar|bhej) (?:do|दो"
        "|dijiye)(?= ,|$)",
        means_no=r"^mat \S+(?= ,|$)|rehne (?:do|दो|dijiye)",
        maybe=r"shayad|ho sakta(?! hai \?| hai kya)|dekhte|देखते|dekhenge|देखेंगे|soch\w*|सोच\S+",
        guess="lagta|लगता",
        agrees="""theek sahi bilkul zaroor accha badhiya pakka beshak avashya sach chalega chalo manzoor
        sehmat""",
        disagrees="galat jhooth asehmat",
        glue="""ji hai ho hoon yeh woh sab ekdum एकदम bahut बहुत toh main mujhe aap hi bhi baat dhanyavad
        kuch abhi""",
        certain="sahi", yes_alone="ji", no_alone="na|ji na|na ji", strong="bilkul|zaroor|theek hai|sahi hai",
        before_strong="ji", settled="ji(?: ,)?$", opening="ji haan",
        wanting="chahiye|chahta|sakta|lagta|लगता|karna|करना|zaroorat|जरूरत|sahi|theek", if_="agar अगर",
        second_thought="matlab|ruko|arre", reservation=r"lekin|par(?! \w+ hai)",
        change=r"galat|badal\w*|बदल\S*|sahi nahi|theek nahi", no_objection="nahi|theek", wants_it="chahiye",
        go_on="ji|accha|chalo|boliye|bata(?:o|iye)|बता(?:ओ|इए)|kahiye|कहिए", grudging="jaldi|जल्दी",
        refusing="nahi(?= ,| ?$| chahiye)",
        done="gaya|diya|liya|chuka", echoes={"mila": r"(?:mil|मिल)\S*"}, checking="sahi", offering="kya aap",
        keeping="chahiye|chahte|चाहते", minding="dikkat",
        asks_who=_ASKS_WHO, follows_name=_ASKS_WHO, relation=_RELATION,
        mans_title="shri|श्री", womans_title="shrimati|श्रीमती",
        is_them="main hi|^(?:(?:ji|haan|,) )*(?:main )?(?:bol|बोल) raha hoon", names_self="mera naam",
        after_own_name="(?:bol|बोल) raha hoon", no_name="hi|wahi|वही",
        stands_in=rf"(?:u[ns]k[aie]|(?:उन|उस)क[ाीे]|ka|ki) {_RELATION}",
        third_person="woh|u[ns]k[aieo]|(?:उन|उस)क[ाीेो]|(?:ghar|घर) par nahi",
        absent="(?:ghar|घर) par nahi|bahar|बाहर",
        fetches="(?:bulat[ai]|बुलात[ाी]) hoon|baat (?:kar(?:w)?at[ai]|कर(?:व)?ात[ाी])", acknowledges="accha",
    ),
    read_back=answers.ReadBackWords(
        called={"date": "डेट", "number": "sankhya|संख्या", "address": "gali|nagar|एड्रेस|रोड|गली|नगर|मकान"},
        approved="sahi|theek", denied="nahi", clock_time=r"\d baje",
    ),
    cues=answers.CueWords(
        ends_refusal="lekin",
        refused_after=r"(?:\S+ )?(?:(?:ko|toh|main|wala|mein|par|se|mujhe) ){0,2}(?:nahi|mat|ki jagah"
        "|ke jagah|galat)",
        correction="nahi|matlab|balki|arre|ruko|maaf|माफ", taking_back="nahi(?: (?:wait|sorry|no|,))*",
        change="badal", or_="ya|shayad", joint="se", until_after="tak", asks_start="se", asks_end="tak",
        limit_after="ke baad|se pehle",
    ),
    choice=answers.PickWords(
        last="aakhri", after_place="wala", no_pick="dono|koi bhi|kuch bhi",
        comparing="kitna|kya hai|kya hota",
    ),
    number=answers.CountWords(
        units={
            "people": "log|टिकट|सीट", "money": "rupees", "nights": "din|raat", "rooms": "bhk|kamre|कमरे",
            "years": "saal", "spans": "hafte|mahine|ghante",
        },
        asks={"years": "umar|उम्र"}, currency="rupees", cents="paise|paisa|पैसे|पैसा",
        fractions={3: "tihai|तिहाई", 4: "chauthai|चौथाई"}, means={0: "1 bhi nahi|koi nahi"},
        out_of_first="mein se", me="main", only="sirf|bas", plus="aur",
        partner="patni|pati|biwi|dost|पत्नी|पति|दोस्त", people={2: "hum dono", 1: "akela"}, article="ek|एक",
        after_article="baar|बार|सेकंड", joint="ya|nahi", limit_after="se (?:zyada|kam)",
    ),
    numeral=answers.NumeralWords(
        ordinal_ending="वीं|वी|वें", half="aadha", quarters={1: "sava", 2: "saadhe", -1: "paune"},
        also_with="saath sath", also_verb="do दो",
        giving="kar de bhej rakh likh bata rehne badal karwa laga bana daal jane करवा लगा बना डाल जाने",
    ),
    date=answers.DayWords(
        near={0: "aaj"}, either_way={1: "kal", 2: "parso", 3: "narso"},
        feasts={
            (12, 25): "क्रिसमस", (1, 26): "gantantra diwas|गणतंत्र दिवस",
            (8, 15): "swatantrata diwas|स्वतंत्रता दिवस", (10, 2): "gandhi jayanti|गांधी जयंती",
        },
        days={1: "din", 7: "hafte"}, months={1: "mahine", 12: "saal"}, this="iss", coming="aane wala",
        next="agle", last="pichle", next_but_one="agle (?:se|ke) agle", before_day="ki", month_then_day="ki",
        week_then_day="ke|mein", marks_day="tareekh", around_day="ko", counted="baje|log|rupees", since="se",
        later="(?:ke )?(?:baad|mein)", ago="(?:ke )?pehle", past="tha|thi|thay|kiya|hua|mila|aaya|diya|janm",
        ahead=r"\w+(?:unga|ungi|enge|ega|egi)|\S+(?:ंगा|ंगी|ंगे|ेगा|ेगी)", birth="janm",
        before_birth_year="san|सन्|सन|ko|ke|mein",
        other="(?:(?:kisi|किसी|koi) aur|d(?:oo|u)sr[aei]|दूसर[ाीे]) (?:din|time|tareekh)",
    ),
    time=answers.ClockWords(
        parts={"am": "subah", "pm": "dopahar|shaam", "night": "raat"}, hours={0: "aadhi raat"}, hour="ghante",
        clock_after="baje", after_hour="baje", after_part="ko|ke|mein|करीब|लगभग",
        struck=r"bajkar|baj kar|baj ke|baje(?= [0-5]?\d minute)", to_strike="bajne mein",
        later="(?:ke )?baad|mein", half_an="aadha", not_counted="ya|se|ko|par|theek|nahi",
    ),
    text=answers.TextWords(
        sorts={
            "reason": "kyun|wajah|वजह|कारण", "email": "ईमेल", "phone": "फोन|मोबाइल", "code": "कोड",
            "address": "pata", "company": "कंपनी", "place": "shehar|शहर", "name": "naam",
            "day": "din|tareekh",
        },
        asks_for={"number": "kitna", "date": "kab|tareekh|din", "time": "kab|baje"},
        open_question="kaun|kahan|kya hai", asks_opinion="kaisa|कैसा", other_talk="chahiye", personal="mujhe",
        asks_back="aap", assent="ji",
    ),
    raw=answers.RawWords(
        opening="haan|ji|हाँ|हां|जी|अच्छा|accha", before_comma="nahi|नहीं",
        introductions={
            "name": "mera naam|मेरा नाम|main|मैं", "place": "main|मैं", "reason": "kyunki|क्योंकि",
        },
        marks={"reason": "kyunki|क्योंकि"},
        after_place="(?:mein|में|se|से) (?:reht|रहत|hoon|हू|bol|बोल)", street="marg|nagar",
        labelled=r"(?:mera|meri|hamara|मेरा|मेरी|हमारा) (?:\S+ ){0,2}?(?:naam|नाम|pata|पता|address|number"
        "|नंबर|e?mail|ईमेल|shehar|शहर) (?:hai |है )?",
        ends_value="aur|और|hai|है|hoon|हूँ|हूं", ends_name=r"[,.]? aur (?:i|my|mera)\b",
        closing="dhanyavad|धन्यवाद",
        closing_fact=r"\s+(?:(?:mein|में|se|से) )?(?:(?:bol|बोल) )?(?:(?:rah[ai]|reht[ai]|रहा|रही|रहता"
        "|रहती) )?(?:hai|hoon|hun|है|हूँ|हूं)(?: ji| जी)?",
        sorry="nahi|नहीं",
    ),
)  # fmt: skip
