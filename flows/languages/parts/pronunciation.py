"""How a language says a number, a date, a time and an amount."""

from datetime import date
from decimal import Decimal


class Pronunciation:
    """A language with no class of its own keeps its numerals, which its voice reads."""

    plus = "+"
    minus = "-"
    dots_thousands = False
    abbreviations = ""  # a pattern: their full stop ends no sentence
    point = ""
    joiner = ""
    to = ""  # between the ends of a range
    dialling = ""  # a pattern: the words around a number that is dialled, which stands in it as #
    rates: dict[str, str] = {}  # what follows the slash of a price, as it is said
    each = ""  # before any other word there
    short_forms: dict[str, str] = {}  # each with the words that it may be read as
    # By currency: one and many of its main unit, then of its hundredth.
    units: dict[str, tuple[str, str, str, str]] = {}

    def __init__(self, code: str, base: str) -> None:
        self.code, self.base = code, base

    def spelled(self, value: int, to: str = "cardinal", locale: str = "") -> str:
        from num2words import num2words  # This and Babel are slow to import, and most commands say nothing.

        return str(num2words(value, lang=locale or self.base, to=to))

    def named(self, day: date, part: str) -> str:
        from babel.dates import format_date

        return format_date(day, part, self.base)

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
        return self.minus if value < 0 else ""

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

    def scaled(self, value: Decimal, worth: int, currency: str) -> str:
        """An amount that is written with a scale, such as $1.5M."""
        return self.money(value * worth, currency)

    def per(self, unit: str) -> str:
        return self.rates.get(unit.lower()) or f"{self.each} {unit}"

    def day(self, day: date, with_year: bool) -> str:
        try:
            return self.named(day, "long")
        except Exception:  # Babel's error for a language that it lacks has no narrower base.
            return day.isoformat()

    def time(self, hour: int, minute: int) -> str:
        return f"{hour}:{minute:02}"

    def clock(self, hour: int, minute: int, *, alone: bool) -> str:
        """In either half of the day. One that isn't `alone` has words after it that show it is a time."""
        return f"{hour}:{minute:02}"

    def half_day(self, hour: int, minute: int) -> str:
        """A time that is written with a.m. or p.m."""
        return self.time(hour, minute)

    def moment(self, day: str, time: str) -> str:
        return f"{day}, {time}"

    def fitted(self, before: str, said: str, after: str) -> tuple[int, str, int]:
        """Mends the author's words around a value: how many letters to drop before it and after it."""
        return 0, said, 0
