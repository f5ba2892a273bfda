"""One romanised spelling for each word that the patterns use, so that they serve both scripts."""

from flows.languages.parts.spellings import Spellings

SPELLINGS = Spellings(
    borrowed="""number नंबर nambar numbar; order ऑर्डर आर्डर; cancel कैंसिल कैंसल; please प्लीज;
        hello हेलो हैलो हलो; sorry सॉरी; time टाइम; minute मिनट minat""",
    shared="""
        radd रद्द; kripya कृपया kripaya; samay समय;
        nahi नहीं नही नहि nahin nahee nai nhi nahii nhin; mat मत; na न ना naa; haan हाँ हा हान haa;
        ji जी jee; mujhe मुझे muje mujhey mjhe; mujhko मुझको; mera मेरा; meri मेरी; hamara हमारा; aap आप;
        aapka आपका apka; aapki आपकी apki; yeh यह ये ye; iss इस; karo करो kro; kijiye कीजिए कीजिये kijie;
        kar कर kr; kiya किया; dijiye दीजिए दीजिये dijie; dobara दोबारा दुबारा dubara dobaara; phir फिर fir;
        kabhi कभी kbhi; chahiye चाहिए चाहिये chahie chaiye chahye; chahta चाहता; chahti चाहती; aane आने;
        aayi आई आयी आयीं aai ayi; aaya आया; baat बात; koi कोई; se से; ko को; ka का; ki की कि; ke के;
        mein में मे; main मैं; par पर; pe पे; aur और; lekin लेकिन; magar मगर; hai है हैं hain;
        hoon हूँ हू hun hu; ho हो; tha था; thi थी थीं; raha रहा rha; rahi रही rhi; rahe रहे rhe;
        sakta सकता skta; sakti सकती; sakte सकते; abhi अभी; baad बाद; pehle पहले pahle; tak तक; aaj आज aj;
        kal कल; parso परसों parson; subah सुबह subeh; shaam शाम sham; raat रात; dopahar दोपहर dopehar;
        baje बजे bje; ghante घंटे; ghanta घंटा; hafte हफ्ते; galat गलत ghalat; naam नाम; rehta रहता rahta;
        rehti रहती; bolo बोलो; boliye बोलिए बोलिये बोलें bolie; bata बता; batana बताना;
        samajh समझ समझा samjha samaj smjh; samjhi समझी; ruko रुको; rukiye रुकिए रुकिये रुकें rukie;
        kya क्या kyaa; kab कब; kahan कहां kahaan; kaun कौन kon; kaise कैसे kese; kyun क्यों क्यूं kyon kyu;
        kitna कितना; kitne कितने; kitni कितनी; chalega चलेगा; theek ठीक thik teek thek; din दिन;
        tareekh तारीख़ tarikh tarik tareek; akela अकेला; akele अकेले; log लोग; logon लोगों;
        aakhri आखिरी आख़री akhri aakhiri; bas बस; bhej भेज; maine मैंने; kuch कुछ kuchh; gaya गया; gayi गई""",
    in_answers="""
        haan han haanji hanji haji हांजी hn; thay थे; toh तो; sahi सही; bilkul बिल्कुल बिलकुल bilkool;
        zaroor ज़रूर zarur jarur jaroor; accha अच्छा acha achha achcha; badhiya बढ़िया badiya; pakka पक्का;
        beshak बेशक; avashya अवश्य; sach सच सत्य; jhooth झूठ असत्य jhoot; chalega chalegi चलेगी;
        chalo चलो chaliye चलिए; manzoor मंज़ूर manjoor; sehmat सहमत; asehmat असहमत; ok ओके; yes यस; no नो;
        please kripya; namaste नमस्ते नमस्कार namaskar; dhanyavad धन्यवाद शुक्रिया shukriya dhanyawad;
        cancel radd; pata पता; maloom मालूम malum; yaad याद; shayad शायद; matlab मतलब; lekin magar; par pe;
        balki बल्कि; ya या; bhi भी; hi ही; ne ने; liye लिए लिये; mujhe mujhko; hum हम; hamara हमारी hamari;
        aapka aapki; woh वह वो wo; iss इसी isi; sab सब; sirf सिर्फ़ केवल keval;
        dikkat दिक्कत समस्या samasya pareshani परेशानी; kyunki क्योंकि kyonki kyuki; kitna kitne kitni;
        chahta chahti; sakta sakti sakte; bataunga बताऊंगा bataungi बताऊंगी; keh कह; soch सोच; samajh samjhi;
        boliye bolo; ruko rukiye; karo kijiye; de दे; rakh रख; likh लिख; rehne रहने; badal बदल;
        lo लो lijiye लीजिए; gaya gayi गयी gaye गए; hua हुआ hui हुई; diya दिया; liya लिया; aaya aayi;
        mila मिला mili मिली; chuka चुका chuki चुकी; hoga होगा hogi होगी; raha rahi rahe; rehta rehti;
        wala वाला wali वाली wale वाले vala vali; dono दोनों; jagah जगह bajay बजाय; arre अरे; log logon;
        akela akele akeli अकेली; rupees रुपए रुपये रुपया rupaye rupay rupee rs inr;
        narso नरसों तरसों tarso narson; din dino दिनों; hafte हफ़्ता हफ़्तों सप्ताह hafta saptah;
        mahine महीने महीना महीनों माह mahina; saal साल वर्ष; agle अगले अगला अगली agla agli;
        pichle पिछले पिछला पिछली pichhle pichla pichli; aakhri अंतिम; janm जन्म janam जन्मदिन; beech बीच;
        zyada ज़्यादा अधिक jyada; kam कम; baje बजा baja; bajkar बजकर bajke बजके; baj बज; bajne बजने;
        ghante ghanta घंटों; subah सवेरे सुबेरे प्रातः savere; dopahar dophar; shaam सायं सायंकाल; aadhi आधी;
        aadha आधा aadhe आधे adha adhe; sava सवा सावा sawa; saadhe साढ़े sadhe sade saade saare;
        paune पौने पौन पौना pone pauna; one वन; two टू; three थ्री; four फ़ोर; five फ़ाइव; six सिक्स;
        seven सेवन; eight एट; nine नाइन; ten टेन; twenty ट्वेंटी; thirty थर्टी; fifty फ़िफ़्टी;
        hundred हंड्रेड; thousand थाउज़ेंड; am एएम; pm पीएम; point दशमलव dashamlav पॉइंट; minus माइनस ऋण;
        time samay; mere मेरे; um उम्म हम्म अं""",
    in_requests="""
        call कॉल काल कोल kol; calls कॉल्स कॉलें; phone फोन fone fon phn fhone; list लिस्ट सूची suchi;
        database डेटाबेस; system सिस्टम; record रिकॉर्ड; delete डिलीट; remove रिमूव; block ब्लॉक; dnd डीएनडी;
        disturb डिस्टर्ब; contact संपर्क सम्पर्क कॉन्टैक्ट sampark; cancel radd; delivery डिलीवरी;
        driver ड्राइवर; courier कूरियर; sir सर; madam मैडम; agent एजेंट; manager मैनेजर;
        supervisor सुपरवाइजर; customer कस्टमर; care केयर; transfer ट्रांसफर; connect कनेक्ट; machine मशीन;
        robot रोबोट; computer कंप्यूटर; busy बिजी व्यस्त vyast; meeting मीटिंग; office ऑफिस दफ्तर daftar;
        drive ड्राइव; time samay वक्त waqt; wrong रॉन्ग रांग रोंग; repeat रिपीट; hold होल्ड;
        wait वेट इंतजार intezar intezaar; check चेक; line लाइन; minute mint; second सेकंड सेकेंड पल;
        mat matt mt; mujhe mujhko हमें hume humein hamein मुझसे mujhse mereko; mera मेरे meri hamara;
        aap तुम tum; aapka aapki आपके तुम्हारा तुम्हारी aapke apke tumhara tumhari; yeh iss;
        yahan यहां yaha yahaan; karo करें करे करना करिए करिये kijiye कीजिएगा करिएगा karna karein kare karen
        kariye करियो kariega kijiega karega करने karne kijiyega kariyega krna karoo kariyo; karao कराओ करवाओ
        कराइए करवाइए कराइये कराएं करा करवा karwao karvao karaiye karwaiye karwa karva kara; karni करनी krni;
        do दो; dijiye दें देना dena dein dijiyega दीजिएगा; aage आगे आइंदा aainda ainda aayinda;
        band बंद बन्द bandh; hatao हटाओ हटा हटाइए हटाइये हटाएं हटाना निकाल निकालो निकालिए मिटा hata hatado
        hataiye hataye hatana hatwa hatva हटवा हटाये हटादो निकालें निकालिये hataen hatayein nikaliye nikal
        nikaal nikalo nikaalo mita; pareshan परेशान तंग pareshaan tang; peecha पीछा picha pichha peechha;
        chhodo छोडो छोड छोडिए chodo chhod chod छोडें छोडिये chhodiye chor chhor; chahta chahti;
        zaroorat जरूरत zarurat jarurat jaroorat; aana आना आनी आए आये aani aaye aane आएं; aayi aaya;
        baat baath; insaan इंसान इन्सान आदमी व्यक्ति बंदे insan aadmi admi vyakti bande;
        adhikari अधिकारी प्रतिनिधि कर्मचारी सीनियर pratinidhi; kisi किसी; ka ki ke; mein mei; par pe;
        lekin magar; tha thi; raha rahi rahe; sakta sakti sakte; abhi फिलहाल filhal; ab अब; ghante ghanta;
        der देर; thoda थोडा थोडी जरा thodi zara jara; gaadi गाडी gadi; rehta rehti रहते rehte; ghar घर;
        bolo boliye बोलना बोल कहिए कहो कहें bolna bol bolein kahiye kaho; bola बोला कहा बोले bole;
        batao बताओ बताइए बताइये बताएं bata batana bataiye bataye;
        dohrao दोहराओ दोहराइए दोहराएं दोहरा dohraiye dohra; sunai सुनाई सुना sunayi suna;
        awaaz आवाज awaz aawaz aavaz; samajh samjhi; aati आती आता aata; dheere धीरे dhire;
        ruko rukiye रुक रुकना ठहरो ठहरिए ruk rukna thehro thahro thehriye; ek एक; baar बार;
        dekh देख देखकर देखता देखती देखने dekhkar dekhta dekhti dekhne; kaise कैसा kaisa; kitna kitne kitni;
        kis किस किसका किसने किसलिए kiska kisne kisliye; bhasha भाषा; madad मदद सहायता; din tareekh;
        bhai भाई भैया यार bhaiya yaar; akela akele; shikayat शिकायत कंप्लेंट रिपोर्ट shikayet complain;
        police पुलिस; lagao लगाओ लगाना लगाइए लगाएं lagana lagaiye lagaye; kaat काट काटो काटिए kaato kato;
        bahar बाहर; kaam काम; data डेटा डाटा; details डिटेल्स जानकारी jankari jaankari; message मैसेज;
        log logon; asli असली; bhool भूल bhul; koshish कोशिश; himmat हिम्मत; pasand पसंद;
        bhej भेजो भेजना भेजिए bhejo bhejna bhejiye; unsubscribe अनसब्सक्राइब; gaya gayi; dimag दिमाग dimaag;
        roz रोज roj; karke करके; chhutkara छुटकारा; dial डायल""",
)
