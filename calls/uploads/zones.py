"""A cell's time zone, as Windows, CRMs and people spell it."""

import re
from datetime import date, datetime
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from babel.core import get_global

from calls.uploads import plans
from flows.languages import in_all
from flows.languages.text import either

_WORDS = in_all(lambda language: language.zones)
_USUAL = {
    name: zone for words in _WORDS for zone, names in words.written.items() for name in names.split(", ")
}
_SHORT = {name: short for words in _WORDS for name, short in words.shortened.items()}
_LEADING_OFFSET = re.compile(r"^\((?:utc|gmt)[^)]*\) *")
_IN_BRACKETS = re.compile(r"\((\w+/[\w /]+)\)")
_TRAILING = re.compile(rf"{either(words.after_written for words in _WORDS)}(?: \([a-z]{{2,4}}\))?$")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?")


def read_zone(text: str, phone: str) -> str:
    """The zone's name in the tz database. What names no one zone is returned as it came."""
    if len(text) > 100:
        return text
    # An abbreviation or an offset has several meanings, and the number tells which: IST, CST, MST, +05:30.
    return _named(text, () if "/" in text else plans.zones(phone) or ()) or text


@lru_cache(maxsize=5000)
def _named(text: str, numbers_zones: tuple[str, ...]) -> str | None:
    name = " ".join(text.lower().replace("_slash_", "/").replace("_", " ").replace("−", "-").split())
    if inner := _IN_BRACKETS.search(name):
        name = inner[1]
    name = _LEADING_OFFSET.sub("", name) or name.strip("()")
    if offset := _OFFSET.fullmatch(name):
        name = f"{offset[1]}{offset[2]:0>2}{offset[3] or '00'}"
    spellings = [name, _TRAILING.sub("", name), name.partition(",")[0]]
    usual = next(filter(None, map(_spellings().get, spellings)), None)
    short = _SHORT.get(spellings[1], name)
    # Australians leave out the A of AEST.
    fitting = [zone for zone in numbers_zones if {short, f"a{short}"} & _readings(zone)]
    if usual not in fitting and len(set(map(_readings, fitting))) == 1:
        return _current(fitting[-1])
    return usual


@cache
def _readings(zone: str) -> frozenset[str]:
    """Its abbreviations and offsets, in winter and summer."""
    seasons = (datetime(date.today().year, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7))
    return frozenset(word for moment in seasons for word in f"{moment:%Z %z}".lower().split())


@cache
def _spellings() -> dict[str, str]:
    zones = {zone: zone for zone in available_timezones()}
    zones |= {zone: _current(zone) for zone in zones if zone.startswith(("US/", "Canada/"))}
    cities = {zone.rpartition("/")[2]: zone for zone in get_global("zone_territories") if zone in zones}
    windows = {name: _current(zone) for name, zone in get_global("windows_zone_mapping").items()}
    return {
        name.lower().replace("_", " "): zone for name, zone in (cities | windows | zones | _USUAL).items()
    }


def _current(zone: str) -> str:
    return str(get_global("zone_aliases").get(zone, zone))
