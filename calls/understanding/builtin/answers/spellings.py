"""One spelling for words that are written many ways, so that one grammar serves both Hindi scripts."""

# Each entry is the usual spelling, then its variants.
_HINDI = """
haan हाँ हा हान han haa haanji hanji haji हांजी hn; nahi नहीं नही नहि nahin nahee nai nhi nahii; na ना न
ji जी jee; mat मत; hai है hain हैं; hoon हूँ हू hun hu; ho हो; tha था; thi थी थीं; thay थे; toh तो
theek ठीक thik teek thek; sahi सही; galat गलत ghalat
bilkul बिल्कुल बिलकुल bilkool; zaroor ज़रूर zarur jarur jaroor
accha अच्छा acha achha achcha; badhiya बढ़िया badiya; pakka पक्का; beshak बेशक; avashya अवश्य; sach सच सत्य
jhooth झूठ असत्य jhoot; chalega चलेगा chalegi चलेगी; chalo चलो chaliye चलिए; manzoor मंज़ूर manjoor; sehmat सहमत
asehmat असहमत; ok ओके; yes यस; no नो; sorry सॉरी; hello हेलो हैलो हलो; please प्लीज़ कृपया kripya kripaya
namaste नमस्ते नमस्कार namaskar; dhanyavad धन्यवाद शुक्रिया shukriya dhanyawad; cancel कैंसल कैंसिल रद्द radd
pata पता; maloom मालूम malum; yaad याद; shayad शायद; matlab मतलब; lekin लेकिन magar मगर; par पर pe पे; balki बल्कि
ya या; aur और; bhi भी; hi ही; se से; tak तक; ko को; ka का; ki की कि; ke के; mein में; ne ने; liye लिए लिये
main मैं; mujhe मुझे muje mujhko; mera मेरा; meri मेरी; mere मेरे; hum हम; hamara हमारा हमारी hamari; maine मैंने
aap आप; aapka आपका apka aapki आपकी apki; yeh यह ये; woh वह वो wo; iss इस इसी isi; sab सब; sirf सिर्फ़ केवल keval
bas बस; koi कोई; kuch कुछ kuchh; baat बात; dikkat दिक्कत समस्या samasya pareshani परेशानी; abhi अभी; kabhi कभी
kya क्या; kyun क्यों kyon kyu; kyunki क्योंकि kyonki kyuki; kaun कौन kon; kab कब; kahan कहाँ; kaise कैसे
kitna कितना kitne कितने kitni कितनी; chahiye चाहिए चाहिये chahie chaiye; chahta चाहता chahti चाहती
sakta सकता sakti सकती sakte सकते; batana बताना; bata बता; bataunga बताऊंगा bataungi बताऊंगी; keh कह; soch सोच
samajh समझ samjha समझा samjhi समझी; phir फिर fir; dobara दोबारा dubara
boliye बोलिए bolo बोलो; ruko रुको rukiye रुकिए
kar कर; karo करो kijiye कीजिए; de दे; dijiye दीजिए दीजिये dijie; bhej भेज
rakh रख; likh लिख; rehne रहने; badal बदल
lo लो lijiye लीजिए; gaya गया gayi गई गयी gaye गए; kiya किया
hua हुआ hui हुई; diya दिया; liya लिया; aaya आया aayi आई
mila मिला mili मिली; chuka चुका chuki चुकी; hoga होगा hogi होगी
raha रहा rahi रही rahe रहे; rehta रहता rehti रहती rahta
naam नाम; wala वाला wali वाली wale वाले vala vali; dono दोनों; jagah जगह bajay बजाय; arre अरे
log लोग logon लोगों; akela अकेला akele अकेले akeli अकेली; rupees रुपए रुपये रुपया rupaye rupay rupee rs inr
aaj आज aj; kal कल; parso परसों parson; narso नरसों तरसों tarso narson
din दिन dino दिनों; tareekh तारीख़ tarikh tarik tareek
hafte हफ़्ते हफ़्ता हफ़्तों सप्ताह hafta saptah; mahine महीने महीना महीनों माह mahina; saal साल वर्ष; baad बाद
pehle पहले pahle; agle अगले अगला अगली agla agli; pichle पिछले पिछला पिछली pichhle pichla pichli; aane आने
aakhri आख़िरी आख़री अंतिम akhri aakhiri; janm जन्म janam जन्मदिन; beech बीच; zyada ज़्यादा अधिक jyada; kam कम
baje बजे बजा baja bje; bajkar बजकर bajke बजके; baj बज; bajne बजने; minute मिनट minat; ghante घंटे घंटा घंटों ghanta
subah सुबह सवेरे सुबेरे प्रातः subeh savere; dopahar दोपहर dopehar dophar
shaam शाम sham सायं सायंकाल; raat रात; aadhi आधी
aadha आधा aadhe आधे adha adhe; sava सवा सावा sawa
saadhe साढ़े sadhe sade saade saare; paune पौने पौन पौना pone pauna
one वन; two टू; three थ्री; four फ़ोर; five फ़ाइव; six सिक्स; seven सेवन; eight एट; nine नाइन; ten टेन
twenty ट्वेंटी; thirty थर्टी; fifty फ़िफ़्टी; hundred हंड्रेड; thousand थाउज़ेंड
am एएम; pm पीएम; point दशमलव dashamlav पॉइंट; minus माइनस ऋण; number नंबर; order ऑर्डर; time समय samay टाइम
"""
_OTHERS = """
ok okay okey okie oki kk; yes yess yea yeah yep yup yah yeap yessir aye; no nope nah naw nop
thanks thx thankyou; going gonna gona
tomorrow tomorow tommorow tommorrow tmrw tmr; tonight tonite; until till til
um umm ummm uh uhh uhm er erm hmm hm hmmm mm mmm ah eh em उम्म हम्म अं
cant cannot; please pls plz; wednesday wensday
"""

SPELLINGS = {
    variant: entry.split()[0]
    for line in (_HINDI + _OTHERS).splitlines()
    for entry in line.split(";")
    for variant in entry.split()[1:]
}
