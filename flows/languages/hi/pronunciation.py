from datetime import date

from flows.languages.parts.pronunciation import Pronunciation


class HindiPronunciation(Pronunciation):
    plus, minus, point, joiner = "प्लस", "माइनस ", "दशमलव", "और"
    abbreviations = "डॉ"
    to, each = "से", "प्रति"
    dialling = "# (पर |को )?(कॉल|डायल|फ़ोन|फोन)"
    short_forms = {"डॉ": "डॉक्टर", "%": "प्रतिशत"}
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

    def day(self, day: date, with_year: bool) -> str:
        weekday, month = (self.named(day, part) for part in ("EEEE", "MMMM"))
        said = f"{self.whole(day.day)} {month}"
        year = f"उन्नीस सौ {self.whole(day.year % 100)}" if 1900 < day.year < 2000 else self.whole(day.year)
        return f"{said} {year}" if with_year else f"{weekday}, {said}"

    def time(self, hour: int, minute: int) -> str:
        part = "रात" if hour < 4 or hour > 19 else "सुबह" if hour < 12 else "दोपहर" if hour < 16 else "शाम"
        return f"{part} {self.clock(hour, minute, alone=True)}"

    def clock(self, hour: int, minute: int, *, alone: bool) -> str:
        now, following = self.whole(hour % 12 or 12), self.whole(hour % 12 + 1)
        half = {1: "डेढ़", 2: "ढाई"}.get(hour % 12, f"साढ़े {now}")
        if said := {0: now, 15: f"सवा {now}", 30: half, 45: f"पौने {following}"}.get(minute):
            return f"{said} बजे" if alone else said
        return f"{now} बजकर {self.whole(minute)} मिनट"

    def fitted(self, before: str, said: str, after: str) -> tuple[int, str, int]:
        return 0, said, len(" बजे") if said.endswith(("बजे", "मिनट")) and after.startswith(" बजे") else 0
