from datetime import date

from flows.languages.parts.pronunciation import Pronunciation


class SpanishPronunciation(Pronunciation):
    plus, minus, point, joiner = "más", "menos ", "punto", "con"
    abbreviations = "dra|sra?|srta|uds?"
    dots_thousands = True
    to, each = "a", "por"
    dialling = r"\b(ll[aá]m|mar[cq])\w* (al? |el )?\**#"
    rates = {"mes": "al mes", "año": "al año", "día": "al día", "semana": "a la semana", "h": "por hora"}
    short_forms = {
        "dr": "doctor", "dra": "doctora", "sr": "señor", "sra": "señora", "srta": "señorita",
        "ud": "usted", "uds": "ustedes", "av": "avenida",
    }  # fmt: skip
    units = {
        "USD": ("dólar", "dólares", "centavo", "centavos"),
        "EUR": ("euro", "euros", "céntimo", "céntimos"),
        "GBP": ("libra", "libras", "penique", "peniques"),
        "INR": ("rupia", "rupias", "paisa", "paisas"),
        "MXN": ("peso", "pesos", "centavo", "centavos"),
    }

    def whole(self, value: int) -> str:
        return self.spelled(value).replace("veintiuno mil", "veintiún mil").replace("uno mil", "un mil")

    def count(self, value: int, one: str, many: str) -> str:
        said = f"{self.whole(value)} "
        if one in ("libra", "rupia"):
            said = said.replace("uno ", "una ").replace("ientos ", "ientas ")
        said = said.replace("veintiuno ", "veintiún ").replace("uno ", "un ")
        return f"{said}{'de ' if value and value % 10**6 == 0 else ''}{one if value == 1 else many}"

    def day(self, day: date, with_year: bool) -> str:
        weekday, month = (self.named(day, part) for part in ("EEEE", "MMMM"))
        said = f"{'primero' if day.day == 1 else self.whole(day.day)} de {month}"
        return f"{said} de {self.whole(day.year)}" if with_year else f"{weekday} {said}"

    def time(self, hour: int, minute: int) -> str:
        """With no article, since a line has its own: "a las {time}"."""
        parts = [(1, "de la noche"), (6, "de la madrugada"), (12, "de la mañana"), (13, "del mediodía")]
        part = next(
            name for until, name in [*parts, (20, "de la tarde"), (24, "de la noche")] if hour < until
        )
        return f"{self.clock(hour, minute, alone=False)} {part}"

    def clock(self, hour: int, minute: int, *, alone: bool) -> str:
        hours = "una" if hour % 12 == 1 else self.whole(hour % 12 or 12)
        return hours + {0: "", 15: " y cuarto", 30: " y media"}.get(minute, f" y {self.whole(minute)}")

    def moment(self, day: str, time: str) -> str:
        return f"{day} a {'la' if time.startswith('una ') else 'las'} {time}"

    def fitted(self, before: str, said: str, after: str) -> tuple[int, str, int]:
        is_one = (said == "una" or said.startswith(("una y ", "una de "))) and before.endswith("las ")
        return (len("las "), f"la {said}", 0) if is_one else (0, said, 0)
