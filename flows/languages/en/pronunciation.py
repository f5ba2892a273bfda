from datetime import date
from decimal import Decimal

from flows.languages.parts.pronunciation import Pronunciation


class EnglishPronunciation(Pronunciation):
    plus, minus, point, joiner = "plus", "minus ", "point", "and"
    abbreviations = "mrs?|ms|dr|prof|st|rs|vs"
    to, each = "to", "per"
    dialling = r"\b(call|dial|ring|text|phone)\w* (\w+ (on|at) )?\**#"
    rates = {
        written: said
        for said, names in {
            "an hour": "hour hr h", "a minute": "minute min", "a day": "day", "a night": "night",
            "a week": "week wk", "a month": "month mo mth", "a year": "year yr", "each": "each ea",
        }.items()
        for written in names.split()
    }  # fmt: skip
    short_forms = {
        "dr": "doctor drive", "mr": "mister", "mrs": "missus misses", "ms": "miz miss", "prof": "professor",
        "st": "saint street", "ave": "avenue", "rd": "road", "blvd": "boulevard", "apt": "apartment",
        "jr": "junior", "sr": "senior", "vs": "versus", "inc": "incorporated", "ltd": "limited",
        "dept": "department", "etc": "etcetera", "ok": "okay", "%": "percent", "&": "and",
    }  # fmt: skip
    scales = {10**3: "thousand", 10**5: "lakh", 10**6: "million", 10**7: "crore", 10**9: "billion"}
    units = {
        "USD": ("dollar", "dollars", "cent", "cents"),
        "EUR": ("euro", "euros", "cent", "cents"),
        "GBP": ("pound", "pounds", "penny", "pence"),
        "INR": ("rupee", "rupees", "paisa", "paise"),
        "MXN": ("peso", "pesos", "centavo", "centavos"),
    }

    def whole(self, value: int) -> str:
        lakhs = self.code.upper().endswith("-IN") and value < 10**10
        return self.spelled(value, locale="en_IN" if lakhs else "en").replace(",", "")

    def money(self, value: Decimal, currency: str) -> str:
        words = EnglishPronunciation("en-IN", "en") if currency == "INR" else self
        return Pronunciation.money(words, value, currency)

    def scaled(self, value: Decimal, worth: int, currency: str) -> str:
        if worth not in self.scales or currency not in self.units:
            return super().scaled(value, worth, currency)
        return f"{self.number(value)} {self.scales[worth]} {self.units[currency][1]}"

    def day(self, day: date, with_year: bool) -> str:
        weekday, month = (self.named(day, part) for part in ("EEEE", "MMMM"))
        nth = self.spelled(day.day, "ordinal")
        said = f"{month} {nth}" if self.code.upper() in ("EN", "EN-US", "EN-CA") else f"the {nth} of {month}"
        return f"{said}, {self.spelled(day.year, 'year')}" if with_year else f"{weekday}, {said}"

    def time(self, hour: int, minute: int) -> str:
        if not minute and hour % 12 == 0:
            return "noon" if hour else "midnight"
        part = "in the morning" if hour < 12 else "in the afternoon" if hour < 17 else "in the evening"
        return f"{self.clock(hour, minute, alone=False)} {'at night' if hour > 20 or not hour else part}"

    def clock(self, hour: int, minute: int, *, alone: bool) -> str:
        minutes = f" {'oh ' if minute < 10 else ''}{self.whole(minute)}" if minute else " o'clock" * alone
        return f"{self.whole(hour % 12 or 12)}{minutes}"

    def half_day(self, hour: int, minute: int) -> str:
        return f"{self.clock(hour, minute, alone=False)} {'A' if hour < 12 else 'P'} M"

    def moment(self, day: str, time: str) -> str:
        return f"{day} at {time}"
