from flows.languages.parts.forms import FormWords

FORMS = FormWords(
    new_clause="aur|lekin|kyunki|isliye|इसलिए", title="डॉ|डॉक्टर|श्री|श्रीमती|shri|shrimati",
    idle="haan nahi theek hum bhi hi bas sirf kar karo do दो dijiye chalega lagbhag लगभग करीब kul कुल",
    offering=r"chahiye|chahta|बुक|sakta|chalega|kar (?:do|दो|dijiye)|karna|करना|karni|करनी"
    r"|\w+(?:unga|ungi|enge)|\S+(?:ूंगा|ूंगी|ेंगे)",
    wishing="sakta|chahiye|chahenge|चाहेंगे|chahte|चाहते|karenge|करेंगे|denge|देंगे",
    someone_elses="mer[aie]|uska|uski|उसका|उसकी", own_terms="बजट|parivar|परिवार",
    telling="kiraya|किराया|tankhwah|तनख्वाह|सैलरी|pichle baar|pichle बार",
    concluding="isliye|इसलिए",
    telling_after="kamata|kamati|कमाता|कमाती|kiraya|किराया|se (?:bukhar|बुखार|dard|दर्द)", enquiring="kyun",
    changing=r"badal\w*|बदल\S*|asal mein|असल mein|matlab|balki|ki jagah|ke jagah",
    changing_after=r"(?:\S+ )?(?:kar|rakh|badal) (?:do|दो|dijiye|lo)|karo", mending="nahi|arre|ruko|maaf|माफ",
    replacing=r"(?:nahi|arre|sorry) (?:, )?(?:\S+ ){1,2}kar (?:do|दो|dijiye)",
    roles={
        "start": "shuru|शुरू|पिकअप|चेक इन", "end": "wapas|wapsi|वापस|वापसी|khatam|खत्म|ड्रॉप|चेक आउट",
        "arriving": "चेक इन|aana|aayenge|आना|आएंगे", "leaving": "चेक आउट|niklenge|निकलेंगे", "birth": "janm",
    },
    asks_side={"start": "(?:kahan|kab|baje|tareekh) se", "end": "tak|kahan (?:jana|जाना)"},
    after_start="se", after_end="tak|jana|jaana|जाना|jayenge|जाएंगे", after_count="ke liye|jan|जन",
    evening_out="टेबल", asks_place="kahan|jagah", asks_person="naam|kaun|kisse|किससे",
    asks_own="aapka (?:\\S+ )?naam", asks_other="kisse|किससे|uska|unka|उसका|उनका",
    my_name="mera (?:poora |पूरा )?naam(?: hai)?", i_am="main", my_name_after="ke naam (?:se|par)",
    i_am_after="(?:bol|बोल) raha", after_other="se (?:milna|मिलना)|ke (?:saath|साथ|liye)",
    their_name="(?:uska|unka|उसका|उनका) naam", after_place="mein|par",
    extremes={
        "first": "(?:sabse|सबसे) (?:pehle|jaldi|जल्दी)|(?:jaldi|जल्दी) wala",
        "last": "(?:sabse|सबसे) (?:baad|der|देर)|baad wala", "least": r"sast[aie]|सस्त\S|chhot[aie]|छोट\S",
        "most": r"meh?ng[aie]|महंग\S|bad[aie] wala|बड\S",
    },
    day_parts={"morning": "subah", "afternoon": "dopahar", "evening": "shaam|raat"},
    day_after="(?:uske|उसके) agle din", same_day="(?:usi|उसी) din",
)  # fmt: skip
