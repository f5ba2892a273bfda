"""How each language says a number, a date, a time and an amount."""

from datetime import date
from decimal import Decimal

from babel.dates import format_date
from num2words import num2words

from flows.spec.base import base_language


class Wording:
    """A language with no class of its own keeps its numerals, which its voice reads."""

    plus = "+"
    point = ""
    joiner = ""
    # By currency: one and many of its main unit, then of its hundredth.
    units: dict[str, tuple[str, str, str, str]] = {}

    def __init__(self, code: str) -> None:
        self.code = code

    def whole(self, value: int) -> str:
        return str(value)

    def digits(self, text: str) -> str:
        return " ".join(self.whole(int(digit)) for digit in text)

    def number(self, value: Decimal) -> str:
        if not self.point:
            return str(value)
        whole, _, fraction = format(abs(value), "f").partition(".")
        said = f"{self.sign(value)}{self.whole(int(whole))}"
        return f"{said} {self.point} {self.digits(fraction)}" if fraction.strip("0") else said

    def sign(self, value: Decimal) -> str:
        return "-" if value < 0 else ""

    def count(self, value: int, one: str, many: str) -> str:
        return f"{self.whole(value)} {one if value == 1 else many}"

    def money(self, value: Decimal, currency: str) -> str:
        main, rest = divmod(abs(value) * 100, 100)
        if currency not in self.units or rest % 1:
            return f"{self.number(value)} {self.units[currency][1] if currency in self.units else currency}"
        names = self.units[currency]
        parts = [self.count(int(main), *names[:2])] if main or not rest else []
        parts += [self.count(int(rest), *names[2:])] if rest else []
        return self.sign(value) + f" {self.joiner} ".join(parts)

    def day(self, day: date, with_year: bool) -> str:
        try:
            return format_date(day, "long", base_language(self.code))
        except Exception:  # Babel's error for a language that it lacks has no narrower base.
            return day.isoformat()

    def time(self, hour: int, minute: int) -> str:
        return f"{hour}:{minute:02}"


class English(Wording):
    plus, point, joiner = "plus", "point", "and"
    units = {
        "USD": ("dollar", "dollars", "cent", "cents"),
        "EUR": ("euro", "euros", "cent", "cents"),
        "GBP": ("pound", "pounds", "penny", "pence"),
        "INR": ("rupee", "rupees", "paisa", "paise"),
        "MXN": ("peso", "pesos", "centavo", "centavos"),
    }

    def whole(self, value: int) -> str:
        lakhs = self.code.upper().endswith("-IN") and value < 10**10
        return str(num2words(value, lang="en_IN" if lakhs else "en")).replace(",", "")

    def sign(self, value: Decimal) -> str:
        return "minus " if value < 0 else ""

    def money(self, value: Decimal, currency: str) -> str:
        return Wording.money(English("en-IN") if currency == "INR" else self, value, currency)

    def day(self, day: date, with_year: bool) -> str:
        weekday, month = (format_date(day, part, "en") for part in ("EEEE", "MMMM"))
        nth = num2words(day.day, to="ordinal")
        said = f"{month} {nth}" if self.code.upper() in ("EN", "EN-US", "EN-CA") else f"the {nth} of {month}"
        return f"{said}, {num2words(day.year, to='year')}" if with_year else f"{weekday}, {said}"

    def time(self, hour: int, minute: int) -> str:
        if not minute and hour % 12 == 0:
            return "noon" if hour else "midnight"
        minutes = "" if not minute else f" {'oh ' if minute < 10 else ''}{self.whole(minute)}"
        part = "in the morning" if hour < 12 else "in the afternoon" if hour < 17 else "in the evening"
        return f"{self.whole(hour % 12 or 12)}{minutes} {'at night' if hour > 20 or not hour else part}"


class Spanish(Wording):
    plus, point, joiner = "más", "punto", "con"
    units = {
        "USD": ("dólar", "dólares", "centavo", "centavos"),
        "EUR": ("euro", "euros", "céntimo", "céntimos"),
        "GBP": ("libra", "libras", "penique", "peniques"),
        "INR": ("rupia", "rupias", "paisa", "paisas"),
        "MXN": ("peso", "pesos", "centavo", "centavos"),
    }

    def whole(self, value: int) -> str:
        return (
            str(num2words(value, lang="es"))
            .replace("veintiuno mil", "veintiún mil")
            .replace("uno mil", "un mil")
        )

    def sign(self, value: Decimal) -> str:
        return "menos " if value < 0 else ""

    def count(self, value: int, one: str, many: str) -> str:
        said = f"{self.whole(value)} "
        if one in ("libra", "rupia"):
            said = said.replace("uno ", "una ").replace("ientos ", "ientas ")
        said = said.replace("veintiuno ", "veintiún ").replace("uno ", "un ")
        return f"{said}{'de ' if value and value % 10**6 == 0 else ''}{one if value == 1 else many}"

    def day(self, day: date, with_year: bool) -> str:
        weekday, month = (format_date(day, part, "es") for part in ("EEEE", "MMMM"))
        said = f"{'primero' if day.day == 1 else self.whole(day.day)} de {month}"
        return f"{said} de {self.whole(day.year)}" if with_year else f"{weekday} {said}"

    def time(self, hour: int, minute: int) -> str:
        """With no article, since a line has its own: "a las {time}"."""
        hours = "una" if hour % 12 == 1 else self.whole(hour % 12 or 12)
        minutes = {0: "", 15: " y cuarto", 30: " y media"}.get(minute, f" y {self.whole(minute)}")
        parts = [(1, "de la noche"), (6, "de la madrugada"), (12, "de la mañana"), (13, "del mediodía")]
        part = next(
            name for until, name in [*parts, (20, "de la tarde"), (24, "de la noche")] if hour < until
        )
        return f"{hours}{minutes} {part}"


class Hindi(Wording):
    plus, point, joiner = "प्लस", "दशमलव", "और"
    units = {
        "USD": ("डॉलर", "डॉलर", "सेंट", "सेंट"),
        "EUR": ("यूरो", "यूरो", "सेंट", "सेंट"),
        "GBP": ("पाउंड", "पाउंड", "पेंस", "पेंस"),
        "INR": ("रुपया", "रुपये", "पैसा", "पैसे"),
    }
    below_hundred = """
        शून्य एक दो तीन चार पाँच छह सात आठ नौ
        दस ग्यारह बारह तेरह चौदह पंद्रह सोलह सत्रह अठारह उन्नीस
        बीस इक्कीस बाईस तेईस चौबीस पच्चीस छब्बीस सत्ताईस अट्ठाईस उनतीस
        तीस इकतीस बत्तीस तैंतीस चौंतीस पैंतीस छत्तीस सैंतीस अड़तीस उनतालीस
        चालीस इकतालीस बयालीस तैंतालीस चौवालीस पैंतालीस छियालीस सैंतालीस अड़तालीस उनचास
        पचास इक्यावन बावन तिरपन चौवन पचपन छप्पन सत्तावन अट्ठावन उनसठ
        साठ इकसठ बासठ तिरसठ चौंसठ पैंसठ छियासठ सड़सठ अड़सठ उनहत्तर
        सत्तर इकहत्तर बहत्तर तिहत्तर चौहत्तर पचहत्तर छिहत्तर सतहत्तर अठहत्तर उन्यासी
        अस्सी इक्यासी बयासी तिरासी चौरासी पचासी छियासी सत्तासी अट्ठासी नवासी
        नब्बे इक्यानवे बानवे तिरानवे चौरानवे पचानवे छियानवे सत्तानवे अट्ठानवे निन्यानवे
    """.split()  # noqa: SIM905

    def whole(self, value: int) -> str:
        for size, name in (10**7, "करोड़"), (10**5, "लाख"), (1000, "हज़ार"), (100, "सौ"):
            if value >= size:
                many, rest = divmod(value, size)
                return f"{self.whole(many)} {name} {self.whole(rest) if rest else ''}".strip()
        return self.below_hundred[value]

    def sign(self, value: Decimal) -> str:
        return "माइनस " if value < 0 else ""

    def day(self, day: date, with_year: bool) -> str:
        weekday, month = (format_date(day, part, "hi") for part in ("EEEE", "MMMM"))
        said = f"{self.whole(day.day)} {month}"
        year = f"उन्नीस सौ {self.whole(day.year % 100)}" if 1900 < day.year < 2000 else self.whole(day.year)
        return f"{said} {year}" if with_year else f"{weekday}, {said}"

    def time(self, hour: int, minute: int) -> str:
        part = "रात" if hour < 4 or hour > 19 else "सुबह" if hour < 12 else "दोपहर" if hour < 16 else "शाम"
        now, following = self.whole(hour % 12 or 12), self.whole(hour % 12 + 1)
        half = {1: "डेढ़", 2: "ढाई"}.get(hour % 12, f"साढ़े {now}")
        if said := {0: now, 15: f"सवा {now}", 30: half, 45: f"पौने {following}"}.get(minute):
            return f"{part} {said} बजे"
        return f"{part} {now} बजकर {self.whole(minute)} मिनट"


def wording(language: str) -> Wording:
    return {"en": English, "es": Spanish, "hi": Hindi}.get(base_language(language), Wording)(language)
