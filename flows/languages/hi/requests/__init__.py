"""Requests in Hindi, in the one spelling that `spellings` gives both scripts."""

from flows.languages.parts.requests import RequestWords, Sign, any_of

CALL = any_of("calls? calling phone contact dial")
LIST = any_of("list database system records?")
REMOVE = any_of("hatao delete remove block kaat bahar bhool")
HUMAN = any_of(
    "insaan agent manager supervisor adhikari human person executive operator senior staff care kisi"
)
LATER = any_of(r"baad kal parso shaam subah raat dopahar baje ghante hafte der \w+[vw]aa?r \S+वार")
LIMITS = any_of("abhi aaj kal subah shaam raat dopahar pehle tak baje office time meeting sunday")
NOT_AT_THAT_TIME = (
    rf"{LIMITS}(?! (?:ka baad|se) (?!pehle))(?: "
    rf"(?:ko|mein|me|se|ka|pehle|baad|mujhe|par|please|kripya)){{0,3}} "
    rf"(?:(?:{CALL}|disturb|pareshan) (?:mat|na|nahi)|mat {CALL})"
    rf"|{CALL} (?:mat|na) karo (?:abhi|aaj)(?! (?:ka baad|se))"
)

SAYS = {
    "opt_out": [
        rf"(?:{CALL}|pareshan|disturb) (?:\S+ )?mat",
        rf"(?:{CALL}|pareshan|disturb) (?:na|nahi) (?:karo|karni|lagao|kiya (?:karo|jaye|जाए))",
        rf"(?:mat|na) (?:{CALL}|pareshan) karo|mat (?:karo|kiya karo) ~ {CALL}",
        rf"(?:{CALL}|pareshan) ~ band (?:karo|kar|karao|ho\S*|होन\S+)|band karo ~ {CALL}",
        rf"{CALL} karo chhodo|peecha chhodo",
        r"(?:calls?|(?:aapka|log ka|koi) phone) nahi (?:chahiye|chahta)|nahi chahiye ~ calls?",
        rf"{CALL} (?:nahi|na|mat) aana",
        rf"nahi chahta ~~ {CALL}|(?:dobara|aage|ab|phir) ~ {CALL} \S+ ka (?:koi )?zaroorat nahi",
        rf"(?:mera|yeh) (?:\S+ )?(?:number|no|data|details) (?:, )?(?:[^ ,]+ ){{0,5}}{REMOVE}",
        rf"(?:mujhe|mera naam) ~ {LIST} se ~ {REMOVE}|{LIST} se (?:mujhe |mera \S+ |naam )?{REMOVE}",
        r"number (?:hatao|delete (?:karo|kar))|(?:hatao|delete karo) ~ mera number",
        r"(?:sirf|सिर्फ|keval|केवल) (?:likhit|लिखित|email|ईमेल|message) ~ contact",
        r"mujhe (?:akela|chain se|चैन से) ~ (?:chhodo|do)",
        rf"(?:dobara|phir|ab|aage) ~ {CALL} (?:kiya|aayi) ~~ (?:police|shikayat|block|case|complaint|report)",
        r"(?:calls|call|phone karo) ~ (?:roko|rok|रोको|रोक|रोकें|रोकिए)",
        rf"nahi karo ~ {CALL} ,|mat (?:lagao|karo) (?:\S+ )?{CALL}",
        rf"{CALL} karo ka (?:koshish|himmat) (?:mat|na|nahi)|{CALL} karke ~ (?:mat|na) \S+",
        rf"(?:aakhri|last) {CALL} (?:hona|honi|होनी|होना)|(?:खबरदार|khabardar) ~ {CALL}",
        rf"{CALL} ~ (?:pareshan aa|pareshan आ|chhutkara)|{CALL} karo kab band|, aur {CALL} nahi ,",
    ],
    "person": [
        rf"{HUMAN} (?:\S+ )?se (?:\S+ )?(?:baat (?:karao|karni|karo|kar sakta|ho sakta)|connect|जोड\S*|"
        rf"jod\w*)",
        rf"{HUMAN} ko (?:\S+ )?(?:bulao|bulaiye|बुला\S*|do|dijiye|transfer)|call transfer (?:karo|kar)",
        r"(?:machine|robot|computer) se (?:baat )?nahi",
        r"(?:insaan|agent) ~~ baat kar",
    ],
    "wrong_number": [
        r"(?:galat|wrong) number|number galat|yeh naam ka ~ nahi|is naam ka ~ nahi",
        r"yahan ~ nahi rehta|yahan koi ~ nahi",
        r"(?:yeh|ye) ~ ka (?:number|phone) nahi",
    ],
    "not_now": [
        NOT_AT_THAT_TIME,
        rf"{LATER} ~ (?:{CALL}|baat|try) (?:karo|kar|karte|करते|karenge|करेंगे|laga\w*|लगा\S*)",
        r"(?:busy|(?:meeting|office|class|hospital) me(?:in)?|kaam par|abhi bahar) hoon|"
        r"(?:gaadi \S+|drive kar|driving kar) raha",
        r"abhi ~ (?:baat nahi|time nahi|busy)|baat nahi (?:kar|ho) (?:sakta|pa\w+|पा\S+)|ghar par nahi hai",
    ],
    "repeat": [
        r"(?:phir|dobara|ek baar aur|wapas|dheere|जोर|zor)(?: se)? (?:bolo|batao)|dohrao|repeat (?:karo|kar)",
        r"(?:sunai|samajh|awaaz)(?: \S+){0,2} nahi|nahi (?:sunai|samajh)|kya (?:bola|kaha)|awaaz (?:kat|कट)",
        r"(?:sun|सुन) nahi",
    ],
    "wait": [
        r"(?:ek|do|1|2) (?:minute|second|min|sec)(?: ruko| dijiye| do)?|ruko|(?:hold|wait) karo|"
        r"line par (?:rahiye|raho|रहिए|रहो|रहें)",
        r"(?:dekh|check kar\S*)(?: ka)? (?:batata|batati|बताता|बताती|hoon|do|dijiye)",
        r"(?:bulata|bulati|बुलाता|बुलाती) hoon|(?:unko|unhe|उनको|उन्हें) ~ (?:deta|deti|देता|देती)|"
        r"baat (?:karata|karati|karwata|karwati|कराता|कराती|करवाता|करवाती)",
    ],
    "question": [
        r"kab|kahan|kaun|kaunsa|kaise|kyun|kitna|kis|kya",
        r"(?:hoga|hogi|jayega|milega|होगा|जाएगा|मिलेगा) na",
    ],
}

HARMLESS = {
    "opt_out": [
        NOT_AT_THAT_TIME,
        r"(?:band|hatao|delete|remove|block) (?:mat|nahi|na(?= kar| ho))|mat (?:hatao|band)",
        rf"(?:driver|courier|delivery \S+) ~~ {CALL} (?:mat|na|nahi)",
        rf"{CALL} (?:mat|na) (?:kaat\w*|kat\w*|rakh\w*|काट\S*|रख\S*|bhej\w*|भेज\S*)|{CALL} (?:cut|कट) mat",
        rf"{CALL} \S+ mat (?:bhool\w*|bhul\w*|भूल\S*)|phone (?:\S+ )?band (?:ho (?:gaya|गया)|tha|hai)",
        r"(?:waiting|वेटिंग) list|(?:purana|पुराना) number \S+",
        rf"maine ~~ (?:band|delete|block)|{CALL} (?:nahi|na) aana (?:tha|par|se)",
        r"(?:mera|yeh) (?:\S+ )?number ~ band (?:hai|tha|ho)",
        rf"(?:dobara|kabhi) (?:\S+ )?(?:mat |nahi )?bhej|(?:naya|नया) (?:phone|number)|"
        rf"{CALL} nahi (?:utha\w*|उठा\S*|lag|लग)",
        r"pareshan (?:mat|na) (?:ho|hona|hoiye|होइए|होना|हों)|(?:block|delete|remove) ho (?:gaya|raha)|"
        r"order number",
        rf"maine ~ nahi (?:bola|kaha) ~ {CALL} mat|maine (?:\S+ )?nahi (?:bola|kaha) ~~ mat",
        rf"{CALL} karo na|phone band rehta|list me(?:in)? (?:rakh\w*|रख\S*)",
    ],
    "person": [r"se baat (?:karni|karo) (?:nahi|ka zaroorat nahi)|transfer mat"],
    "wrong_number": [r"maine ~ galat number"],
    "not_now": [
        rf"(?:driver|courier|delivery \S+) ~~ {CALL}",
        r"(?:kal|parso) (?:main )?busy|hoon (?:, )?(?:lekin|par)",
    ],
    "question": [r"kyun nahi ,|kya baat hai|pata nahi \S+|पता नहीं \S+"],
}

HINTS = {
    "opt_out": f"{CALL}|pareshan|hatao|band|peecha|mera number|list|disturb|akela|dobara|kabhi|data|chhodo",
    "person": f"{HUMAN}|machine|robot|computer|boss",
    "not_now": "baad|abhi|busy|baat|kal|shaam|meeting",
    "language": "bhasha",
    "repeat": "phir|dobara|sunai|awaaz|samajh",
    "wait": "ruko|dekh|minute|second|wait|line",
    "question": "batao|jaanna|जानना",
    "wrong_number": r"galat|yahan|naam|number|jaanta|janta|जानता|जानती|nahi hoon|dhoondh\w*|ढूंढ\S*",
}

ALONE = {
    "not_now": "abhi nahi|baad me(?:in)?|phir kabhi",
    "repeat": "kya|phir se|dobara",
}

SIGNS: dict[Sign, str] = {
    "filler": "ji|kripya|thoda|bhai|madam|arre|अरे|bas",
    "answer": "teen|char|chaar|paanch|panch|तीन|चार|पांच|छह|सात|आठ|नौ|दस|kal|parso|aaj|baje|shaam|subah|"
    "(?:som|mangal|budh|guru|shukra|shani|ravi)[vw]aa?r|(?:सोम|मंगल|बुध|गुरु|शुक्र|शनि|रवि)वार",
    "verdict": "haan|nahi",
    "errand": "main|hoon|raha|dekh|koi|mujhe|pen|पेन|aayi",
    "proposal": "chalega|ho sakta|theek (?:rahega|रहेगा|hai)|(?:aa|आ|kar) sakta",
    "instruction": "cancel kar sakta",
    "about_agent": "insaan|kaun",
    "switch": "baat|bolo|batao|bhasha|samajh|aati|samjhao|samjhaiye|समझाइए|समझाओ|bolte|bolti|बोलते|बोलती|"
    "jaante|जानते",
    "switch_filler": "mein|me|mai|karo|sirf|सिर्फ",
    "other_language": r"bhasha (?:badl\w+|badal|बदल\S*)|(?:dusri|doosri|दूसरी) bhasha",
    "refusal_after": "@(?: (?:mein|me|samajh|baat|theek|se|mujhe|itni|इतनी)){0,3} (?:nahi|mat)",
    "invites": "madad|aur kuch",
    "asks_when": "kab|(?:kis|kaun se|kaun सा|kaun sa) (?:din|time)|kitna baje",
    "asks_language": r"(?:kis|kaun \S+) bhasha",
    "about_calling": "baat",
    "cannot_talk": "abhi ~ (?:busy|hoon)",
    "interruption": "nahi|haan|band karo",
    "asks_job": "kya kaam",
    "joint": "aur|lekin|ab",
    "wish": r"(?<!nahi )chahiye|(?<!nahi )chahta|(?:cancel|book|बुक|badal|बदल|bhej) (?:kar|karo|karni|do|"
    r"dijiye)",
    "own_matter": "(?:mera|mujhe|maine)(?! naam)",
    "trouble": "nahi (?:chal|चल|aayi|mil[ai]|मिल[ाी])|kaam nahi|kharab|खराब|t(?:oo|u)t[ai]?|टूट[ाी]?",
    "rhetorical": "kitna baar|samajh gaya|number kahan se",
    "relayed": r"\S+ (?:ko|se) (?:bolo|batao|kehna|कहना) (?:\S+ ){0,4}$",
    "parting": "baad|kal|parso|shaam|phir kabhi|abhi nahi",
    "names_calls": f"{CALL}|{LIST}|pareshan|disturb|number|no|data|details|peecha|akela|chain|चैन|dnd",
    "condition": r"(?:agar|अगर|yadi|यदि) (?:main|maine|hum|हम)|(?:doon|dun|du|दूं|dunga|दूंगा|karu|karun|करूं) "
    "(?:to|toh|तो)",
    "bargain": r"(?:paise|पैसे|payment|पेमेंट) ~ (?:dunga|dungi|दूंगा|दूंगी)",
    "elsewhere": r"(?:purane|purana|पुराने|पुराना|dusre|doosre|दूसरे|office|ghar)(?: (?:ka|wale|वाले))? "
    r"(?:number|phone)|block|mera (?:papa|mummy|maa|patni|pati|पापा|मां|पत्नी|पति) ko",
    "redirect": "(?:naya|naye|नया|नए) (?:number|wala|वाला)",
    "asks_for_time": "(?:time|minute) (?:hai|ho)|baat (?:kar|ho) sakta",
    "asks_message": "message|sandesh|संदेश|sawal|सवाल",
    "booking": r"kal|parso|\w+[vw]aa?r|\S+वार|appointment|अपॉइंटमेंट|booking|बुकिंग|delivery",
    "asks_number": "number",
    "address": "nagar|marg|colony|नगर|मार्ग",
}

REQUESTS = RequestWords(
    script="\u0900-\u0963",
    grammar="mujhe mera aap aapka yeh yahan nahi mat haan hai hoon ho tha raha sakta karo kar karao karni "
    "kiya dijiye chahiye chahta abhi baad kal aaj kya kab kahan kaun kaise kyun kitna mein ko aur lekin "
    "theek baat bolo batao koi kisi thoda bhi hoga hogi gaya gayi liye woh maine hum kuch bahut accha acha "
    "bhej bhejo aayega ayega milega chalega rahega wala ji baje shaam subah pata samajh aati भी होगा होगी "
    "गया गई लिए वह वो मैंने हम कुछ बहुत अच्छा भेज भेजो आएगा मिलेगा रहेगा वाला पता तो "
    "kripya jaldi जल्दी sab सब apna अपना अपने usko उसे इसे isse dobara phir ab",
    language_names={"angrezi": "en", "angreji": "en", "इंग्लिश": "en", "हिंदी": "hi", "स्पैनिश": "es"},
    backing=r"(?:िए|िये|ाइए|ेगा|ेगी|ूंगा|ूंगी|ेंगे|iye|ega|egi|unga|ungi|enge) ",
    says=SAYS,
    harmless=HARMLESS,
    hints=HINTS,
    alone=ALONE,
    signs=SIGNS,
    ideas={
        "not": "mat nahi na",
        "past": "tha gaya aayi maine",
        "pester": "pareshan",
        "stop": "band bas chhodo",
        "remove": "hatao kaat bahar",
        "my number": "(?:mera|yeh)_(?:number|name|details|data|phone|naam) (?:my|this)_naam",
        "me": "mujhe",
        "again": "dobara kabhi aage phir ab",
        "you": "aap aapka",
        "goods": r"bhej\w* भेज\S* सामान saa?maa?n",
        "time": "abhi baad kal pehle",
        "welcome": "sakta zaroor",
    },
    callback={
        "ends_clause": "nahi hoon mat_karo",
        "after_no_call": "mat na",
        "refused": "mat nahi",
        "until": "pehle tak",
        "deadline": "pehle",
        "limit": "(?<=baje_)ka_baad se_pehle tak",
        "circumstance": "jab kyunki kyonki",
        "after_day": "ko",
        "same_time": "(?:isi|इसी)_time",
        "hour_to": "se",
        "oclock": "baje",
        "afternoon": "lunch_ka_baad",
    },
    reworded={r"(?<=ghante) ka|(?<=minute) ka": "", r"\bkoi baat nahi\b": ","},
)
