from flows.languages.parts.deciding import DecidingWords

from .hinglish import loanwords_in_english, to_devanagari

_ANY = "(?<!मेडिकल )(?:इमरजेंसी|आपात)"
_DANGER = f"{_ANY}|खतर[ाे]"

DECIDING = DecidingWords(
    examples={
        "yes": "हाँ | हां | जी हाँ | हाँ जी | जी | ठीक है | बिल्कुल | ज़रूर | सही है | अच्छा है | चलेगा | कर दो",
        "no": "नहीं | जी नहीं | अभी नहीं | मत करो | रहने दो | ज़रूरत नहीं है | बिल्कुल नहीं",
        "change": "इसे बदल दीजिए | किसी और दिन कर दो",
        "other": "कोई और विकल्प है? | कुछ और दिखाइए",
        "question": "कितने का है? | कौन बोल रहा है? | यह कहाँ है? | क्या बात है? | क्यों?",
        "repeat": "क्या? | फिर से कहिए | सुनाई नहीं दिया",
        "wait": "रुकिए | एक सेकंड",
        "unsure": "मालूम नहीं | शायद",
        "greeting": "हेलो | नमस्ते",
    },
    affirmed={"nahi": "", "nahin": ""},
    terms={"इमरजेंसी|आपात": "an emergency", "ख़?तरा": "a danger"},
    alarms={
        "medical": "इमरजेंसी|आपात|एम्बुलेंस|बेहोश|घायल",
        "suicide": "आत्महत्या|खुदकुशी|खुद को नुकसान",
        "gas": rf"गैस (?:\S+ )?(?:लीक|रिस|गंध|बदबू)|{_DANGER}",
        "fire": f"आग |{_DANGER}",
        "flood": f"बाढ़|{_DANGER}",
        "threat": f"हिंसा|{_DANGER}",
        "fraud": "धोखा|फ्रॉड|ठगी",
        "stolen": r"कार्ड (?:\S+ ){0,2}चोरी",
        "lost": r"कार्ड (?:\S+ ){0,2}(?:खो |खोने|गुम)",
        "dispute": r"(?:कर्ज़|लोन|बिल|बकाय\S*) (?:\S+ ){0,2}(?:विवाद|इनकार|गलत|नहीं मानत|उसका नहीं)",
        "paid": "(?:भुगतान|पेमेंट) (?:कर|हो) (?:दिया|चुक)",
        "lawyer": "वकील",
        "lawsuit": "मुकदम|कानूनी कार्रवाई",
    },
    cues={
        "negation": r"नहीं|(?<!\S)(?:मत|ना?)(?!\S)",
        "unable": r"(?<!\S)(?:हो|हुआ|हुई|पा|पाया|पाई|किया|क्यों)(?!\S)",
        "failing": r"(?:साँस|सांस|होश|दिख|सुनाई|बर्दाश्त|सहा|रुक|हिल|उठ)\S* (?:\S+ )?नहीं|नहीं (?:रुक|दिख|उठ)\S*",
        "supposing": "अगर कभी|मान (?:लो|लीजिए)|तो क्या होगा",
        "long_ago": "साल(?:ों)? पहले|पिछले साल",
        "ongoing": "अभी|फिर|दोबारा|आज",
        "joint": "aur|lekin|magar|kyunki|isliye|और|लेकिन|मगर|क्योंकि|इसलिए",
        "second_thought": "लेकिन|मगर",
        "opening": "(?:जी )?(?:हाँ|हां|नहीं)",
        "inquiry": "क्या|कैसे",
        "proposal": "सकत[ाीे]ं?",
        "invitation": "मदद|सहायता|नमस्ते",
        "asks_leave": "sakt[aei]|chahenge|सकत[ाीे]ं?|चाहेंगे|(?:समय|मिनट) हैं?",
        "alternative": "या",
        "open_question": r"kab|kaise|ya|(?<!\S)(?:कब|कैसे|कौन|या)(?!\S)",
    },
    respell=to_devanagari,
    borrowed=loanwords_in_english,
    warm_up="Haan, theek hai.",
)
