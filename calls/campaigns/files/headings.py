"""What a column's heading says of it, in English, Spanish and Hindi."""

import unicodedata
from enum import IntEnum

from calls.campaigns.files.cells import snake_case


def _set(words: str) -> frozenset[str]:
    return frozenset(_folded(words).split())


def _folded(text: str) -> str:
    """Without the accents and nuktas that people often leave out."""
    letters = unicodedata.normalize("NFKD", text)
    return "".join(c for c in letters if not "\u0300" <= c <= "\u036f" and c != "\u093c")


PHONE = _set(
    "phone phones ph phn telephone tel mobile mob cell cellphone cellular msisdn e164 phonenumber phoneno "
    "mobilenumber mobileno mobilephone contactnumber contactno telno teléfono teléfonos telefónico tlf tfno "
    "telf tlfno fono móvil celular cel फ़ोन मोबाइल मोबाईल दूरभाष टेलीफ़ोन टेलिफ़ोन"
)
NUMBER = _set("number numbers no nos num nbr nr número números nro n नंबर नम्बर नं संख्या क्रमांक")
PERSON = _set("contact contacts contacto to recipient destination calling dial संपर्क सम्पर्क")
FILLER = _set("customer customers client lead patient user primary main de del cliente principal ग्राहक का")
OTHER_LINE = _set("whatsapp landline fijo व्हाट्सएप व्हाट्सऐप")
SECOND = _set("alt alternate alternative secondary other backup alternativo secundario otro वैकल्पिक दूसरा")
NOT_THEIRS = _set("fax agent caller from emergency store office branch manager owner agente emergencia")
NOT_A_PHONE = _set(
    "id order invoice account acct reference ref policy loan tracking awb ticket serial amount total balance "
    "price date zip pin pincode aadhaar ssn sku imei card code type model ext extension pedido factura "
    "cuenta cédula dni documento monto importe fecha código tipo ऑर्डर खाता आधार राशि"
)
COUNTRY_CODE = _set("countrycode dialcode diallingcode dialingcode isd isdcode codigodepais codigopais")


class Naming(IntEnum):
    """How surely a heading names the number to ring."""

    OTHER = -1  # Order number
    NONE = 0
    WEAK = 1  # Contact, Alternate phone
    QUALIFIED = 2  # Home phone
    PLAIN = 3  # Mobile No.


def naming(heading: str) -> Naming:
    words = set(_folded(snake_case(heading)).replace("whats_app", "whatsapp").split("_")) - {""}
    if len(heading) > 80 or not words:
        return Naming.NONE
    rest = words - PHONE - NUMBER - PERSON - FILLER
    if words & PHONE or (words & PERSON and words & NUMBER):
        if not rest:
            return Naming.PLAIN
        return Naming.WEAK if rest & (SECOND | NOT_THEIRS | NOT_A_PHONE) else Naming.QUALIFIED
    if words & OTHER_LINE:
        return Naming.QUALIFIED
    if not rest and words - FILLER:
        return Naming.WEAK
    return Naming.OTHER if words & (NOT_A_PHONE | NOT_THEIRS) else Naming.NONE


def squashed(heading: str) -> str:
    """The same for First Name, firstName and FIRSTNAME."""
    return _folded(snake_case(heading)).replace("_", "")
