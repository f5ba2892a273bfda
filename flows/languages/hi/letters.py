from flows.languages.parts.letters import LetterWords

LETTERS = LetterWords(
    names={
        "A": "ए", "B": "बी", "C": "सी", "D": "डी", "E": "ई", "F": "एफ़", "G": "जी", "H": "एच", "I": "आई",
        "J": "जे", "K": "के", "L": "एल", "M": "एम", "N": "एन", "O": "ओ", "P": "पी", "Q": "क्यू", "R": "आर",
        "S": "एस", "T": "टी", "U": "यू", "V": "वी", "W": "डब्ल्यू डबल्यू डब्लू डबल_यू", "X": "एक्स", "Y": "वाई वाय",
        "Z": "ज़ेड ज़ैड",
        # English digits, as a Hindi listener writes them.
        "0": "ज़ीरो", "1": "वन", "2": "टू", "3": "थ्री", "4": "फ़ोर", "5": "फ़ाइव", "6": "सिक्स", "7": "सेवन",
        "8": "एट", "9": "नाइन",
        "-": "डैश हाइफ़न", "/": "स्लैश बटा", ".": "डॉट", "_": "अंडरस्कोर अंडर_स्कोर", "+": "प्लस", " ": "स्पेस",
        "@": "एट ऐट एट_द_रेट ऐट_द_रेट एट_दी_रेट",
    },
    sounds={"0": "ओ"},
    as_in="se से फ़ॉर jaise जैसे matlab मतलब",
    asides="कैपिटल स्मॉल bada बड़ा chhota छोटा",
    spelled="स्पेलिंग स्पेलिंग_है spelling_hai yaani यानी",
    name_labels="सरनेम उपनाम",
    titles="shri श्री shrimati श्रीमती डॉ डॉक्टर ji जी",
    after_name="hai है hoon हूँ bol बोल aur और se से mujhe मुझे",
    lead_in="hai है mera मेरा meri मेरी ईमेल मेल आईडी haan हाँ ji likhiye लिखिए",
    in_addresses={
        "gmail": "जीमेल", "yahoo": "याहू", "hotmail": "हॉटमेल", "outlook": "आउटलुक", "com": "कॉम", "in": "इन",
        "co": "को", "org": "ऑर्ग", "net": "नेट",
    },
)  # fmt: skip
