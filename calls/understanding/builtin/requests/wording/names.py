"""Names of languages beyond those that Babel gives, and words that mark an address."""

#: Languages that a caller may ask for, whether or not the flow has them.
COMMON_LANGUAGES = (
    "ar bn de el en es fa fr gu he hi it ja kn ko ml mr nl pa pl pt ro ru sv sw ta te th tr uk ur vi zh"
)

OTHER_NAMES = {
    "angrezi": "en",
    "angreji": "en",
    "इंग्लिश": "en",
    "हिंदी": "hi",
    "हिन्दी": "hi",
    "castellano": "es",
    "स्पैनिश": "es",
    "mandarin": "zh",
    "cantonese": "zh",
    "bengali": "bn",
    "farsi": "fa",
    "deutsch": "de",
    "francais": "fr",
    "portugues": "pt",
}

ADDRESS_WORDS = frozenset(
    {"street", "road", "avenue", "rue", "boulevard", "chemin", "allee", "strasse", "platz", "rua", "avenida"}
    | {"calle", "nagar", "marg", "colony", "नगर", "मार्ग", "plaza", "paseo", "piazza", "viale", "straat"}
)
