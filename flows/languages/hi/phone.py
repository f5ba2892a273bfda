from flows.languages.parts.phone import MailboxWords, SpeechModels, TurnWords

TURNS = TurnWords(
    stop="रुको|रुकिए|रुकिये|रुकें|रुक|रुक जाओ|रुक जाइए|ठहरो|ठहरिए|ठहरिये|बस|एक (मिनट|सेकंड)"
    "|ruko|rukiye|rukie|ruk|ruk jao|thehro|thahro|thehriye|bas|ek (minute|min|second)",
    around_stop="ji|जी|ज़रा|अरे",
    declines="(mujhe |मुझे )?((pata|maloom|पता|मालूम) (nahin?|नहीं)"
    "|(nahin?|नहीं) (pata|maloom|पता|मालूम))( hai| है)?",
    before_declining="ji|जी",
    after_declining="ji|जी",
    asks_for_more="और (क्या|कुछ|कोई|कौन|कब|बताइए|बताइये|बताओ|विकल्प|ऑप्शन)|(कोई|कुछ) (और|दूसरा|दूसरी|दूसरे)|अलावा"
    "|बाक़ी|बाकी|आगे बताइए|aur (kya|kuch|kuchh|koi|kaun|kab|bataiye|batao|options?)"
    "|(koi|kuch|kuchh) (aur|d(u|oo)sr[aei])|ala[vw]a|baa?ki|aage bataiye",
    turns_all_down="(इनमें|इन में|उनमें) से कोई( भी)? नहीं|कोई भी नहीं|(inme|inmein|in me) se koi( bhi)? nahin?"
    "|koi bhi nahin?",
    listens="ठीक है|समझ (गया|गई)|सही है|हाँ|हां|हाँजी|हांजी|जी|अच्छा|ठीक|हम्म+|हूँ|हूं|ओके"
    "|th(ee|i)k hai|samajh (gaya|gayi)|haa?n?|haa?nji|ji|ac+h+a+|th(ee|i)k",
    starts_to_listen="समझ|सही|samajh",
    plain_no="(ऐसा|यह|ये) नहीं( है)?|(गलत|ग़लत)( है)?|नहीं|नही|ना|जी|बिल्कुल|nahin?|nahi+|na|ji|bilkul|galat( hai)?",
    unfinished="और|लेकिन|या|कि|क्योंकि|मेरा|मेरी|तो",
    last_digits="दो",
    asks_for_a_code="(फ़ोन|फोन|मोबाइल|खाता|ऑर्डर|अपना|आपका) नंबर|कोड|पिन|अंक",
)

MAILBOX = MailboxWords(
    recorded="(बीप|टोन) के बाद|अपना संदेश (छोड़ें|रिकॉर्ड)"
    r"|(जिस|द्वारा) (\S+ ){0,6}(कॉल|संपर्क|डायल) (\S+ ){0,7}(व्यस्त|बंद|पहुंच|पहुँच|उपलब्ध|स्विच|उत्तर)",
    may_be_recorded="उपलब्ध नहीं",
    asks_who_calls="कौन (बोल|है)|kaun (bol|hai)",
)

SPEECH = SpeechModels(
    voice="hi_IN-pratham-medium",
    prompts={
        "yes_no": "हाँ। नहीं। जी हाँ। जी नहीं।",
        "number": "संख्या: 12, 7, 40, 3",
        "digits": "अंक: 4 0 7 1",
        "money": "रकम: 500 रुपये। 1200।",
        "phone": "नंबर: 9 4 0 7 1, 9 2 5 3 8",
        "code": "कोड: K 4 B 0 7",
        "date": "तारीख: सोमवार। 3 मई। कल।",
        "time": "समय: सुबह 9 बजे। शाम 5 बजे।",
        "text": "नमस्ते, जी बताइए।",  # With no prompt, Hindi often comes out in Urdu's script.
    },
    heard_as="ur",
)
