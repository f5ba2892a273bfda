from flows.languages.parts.screeners import ScreenerWords

_CALLED = r"(जिस|jis) (व्यक्ति|नंबर|vyakti|number)"

SCREENERS = ScreenerWords(
    names_itself=r"स्क्रीनिंग (सेवा|सर्विस|सुविधा) का|कॉल (को )?स्क्रीन (कर|किया|की)|screening (seva|service) ka"
    r"|मैं (\S+ ){0,4}(कॉल|कॉलिंग|वर्चुअल|वॉइस|वॉयस|डिजिटल|गूगल|google|ट्रूकॉलर|truecaller) (असिस्टेंट|सहायक|assistant)"
    r"|\bmain (\w+ ){0,4}(call|virtual|voice|digital|google|truecaller) assistant",
    demands=r"अपना नाम (और (\S+ ){0,4}(कारण|वजह|उद्देश्य) )?रिकॉर्ड|अपना नाम और (\S+ ){0,4}(कारण|वजह|उद्देश्य)"
    r"|(कॉल|फ़ोन) (करने )?(का|की) (कारण|वजह|उद्देश्य) (बताएं|बताएँ)"
    r"|apna naam (record|aur (\w+ ){0,4}(karan|kaaran|wajah|vajah|reason))",
    asks=r"कौन बोल|(अपना|आपका) नाम|(क्यों|किस बारे में|किसलिए) (कॉल|फ़ोन)|kaun bol|(apna|aapka) naam",
    connects=r"(देख|पता कर|जांच|जाँच|चेक)\S* (\S+ ){0,6}(उपलब्ध (है|हैं)|(वे|वो|वह) (\S+ ){0,2}हैं या नहीं)"
    r"|(कनेक्ट करने|जोड़ने) (से पहले|की कोशिश)|dekh\w* (\w+ ){0,6}(available|uplabdh) hai",
    takes_a_message=r"(संदेश|मैसेज) (छोड़|रिकॉर्ड)|नाम और नंबर|वॉइसमेल|(sandesh|message) chh?od",
    holds=r"आपकी कॉल (हमारे लिए )?(बहुत )?महत्वपूर्ण|(आपकी|आपके) कॉल (को )?होल्ड पर|सभी (\S+ ){1,3}व्यस्त हैं"
    r"|aa?pk[ie] call (ko )?hold par",
    may_hold=r"लाइन (पर|पे) बने रह|कृपया (प्रतीक्षा|होल्ड) कर|line (par|pe) bane rah|kripy?a (pratiksha|hold) kar",
    meanwhile=rf"^(ठीक है )?(धन्यवाद|शुक्रिया|dhanyavaa?d|shukriya)$|{_CALLED}|क्या यह (ज़रूरी|अर्जेंट) है|उपलब्ध नहीं",
    fetches=r"बुला(ता|ती|कर| रह| दे| के)|(बात|फ़ोन) (करा|करवा|दे)(ता|ती)|(उन्हें|उनको|उसे) (\S+ )?(देता|देती|दे रह)"
    r"|\bbula(t[ai]|kar| rah| de| ke)|\b(baat|phone) (kara|karwa|karva|de)t[ai]|\b(unhe|unko) (\w+ )?det[ai]",
    returns="हेलो|हैलो|नमस्ते|बोलिए|बताइए|(मैं )?आ (गया|गई)|boliye|bataiye|(main )?aa (gaya|gayi)",
)
