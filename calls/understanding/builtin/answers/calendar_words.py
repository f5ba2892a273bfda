"""Names of months, weekdays and feast days, and the order in which a place writes a date."""

from collections.abc import Callable
from datetime import date, datetime

from babel.core import get_global
from babel.dates import get_day_names, get_month_names
from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from .words import fold, table

_LOCALES = ("en", "es", "hi", "hi_Latn")

MONTHS = {
    fold(name.rstrip(".॰")): number
    for locale in _LOCALES
    for names in (get_month_names("wide", locale=locale), get_month_names("abbreviated", locale=locale))
    for number, name in names.items()
} | table(
    "janvari, farvari febuary, , aprail, , , julai, agast, sitambar setiembre, अक्तूबर, navambar, disambar", 1
)

WEEKDAYS = {
    fold(name): number for locale in _LOCALES for number, name in get_day_names("wide", locale=locale).items()
} | table(
    """mon somvar somwar somvaar मंडे, tue tues mangalvar mangalwar mangalvaar mangal मंगल ट्यूज़डे,
    wed weds budhvar budhwar budhvaar budh बुध, thu thur thurs guruvar
    guruwar guruvaar veervar वीरवार बृहस्पतिवार,
    fri shukravar shukrawar shukravaar शुक्र फ्राइडे, sat shanivar shaniwar shanivaar शनि सैटरडे,
    sun ravivar raviwar ravivaar itvar itwar itvaar itwaar इतवार संडे"""
)


def _fixed(month: int, day: int) -> Callable[[int], date]:
    return lambda year: date(year, month, day)


# Only days that fall alike wherever their name is used, and need no lunar calendar.
FEASTS: dict[str, Callable[[int], date]] = {
    "christmas eve|noche ?buena": _fixed(12, 24),
    "christmas(?: day)?|xmas|navidad|क्रिसमस": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "new years eve|noche ?vieja|fin de ano": _fixed(12, 31),
    "new years(?: day)?|ano nuevo": _fixed(1, 1),
    "dia de (?:los )?reyes": _fixed(1, 6),
    "gantantra diwas|गणतंत्र दिवस": _fixed(1, 26),
    "valentines(?: day)?|san valentin": _fixed(2, 14),
    "may day|dia (?:internacional )?(?:del trabaj(?:o|ador)|de los trabajadores)": _fixed(5, 1),
    "swatantrata diwas|स्वतंत्रता दिवस": _fixed(8, 15),
    "gandhi jayanti|गांधी जयंती": _fixed(10, 2),
    "halloween": _fixed(10, 31),
    "good friday|viernes santo": lambda year: easter(year) - relativedelta(days=2),
    "easter monday|lunes de pascua": lambda year: easter(year) + relativedelta(days=1),
    "easter(?: sunday)?|(?:domingo de )?pascua": easter,
    "thanksgiving|accion de gracias": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
    "black friday|viernes negro": lambda year: date(year, 11, 2) + relativedelta(weekday=4, weeks=3),
}


def writes_day_first(language: str, now: datetime) -> bool | None:
    """Whether 3/4 is the 3rd of April for this caller, or None when nothing says."""
    zone = str(now.tzinfo)
    country = get_global("zone_territories").get(get_global("zone_aliases").get(zone, zone))
    if language != "en":
        return None if country == "US" else True
    return None if country in (None, "001", "ZZ", "CA", "PH") else country != "US"
