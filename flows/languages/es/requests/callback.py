"""When to call back, in Spanish."""

from flows.languages.parts.requests import CallbackTerm

CALLBACK: dict[CallbackTerm, str] = {
    "call": r"llam\w+",
    "before_no_call": "no me",
    "call_filler": "me puede",
    "refused": "no ocupad[oa] imposible reunion",
    "until": "antes hasta",
    "deadline": "antes",
    "limit": "despues_de antes_de hasta",
    "about": "sobre",
    "number": "las?",
    "topic": "acerca_de para_(?:hablar|confirmar)",
    "circumstance": "cuando porque (?:despues|antes)_de_(?:mi|la_reunion)",
    "themselves": "estoy estare tengo",
    "vague_day": "(?:el|este)_fin_de_semana",
    "before_day": "el del al",
    "after_day": "por de en sobre entre",
    "same_time": "misma_hora esta_hora",
    "hour_to": "a",
    "hours_or_oclock": "horas h",
    "late_afternoon": "(?<!mas_)tarde",
    "afternoon": "despues_de_comer",
    "in": "despues_de",
    "opens_delay": r"llam\w+",
}
REWORDED = {
    r"\bun par de\b": "2",
    r"\bdespues de(?= (?:\w+ ){1,3}(?:horas?|minutos)\b)": "en",
    r"\b(?:buenas (?:tardes|noches)|no hay problema)\b": ",",
}
