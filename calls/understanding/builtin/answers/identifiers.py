"""Names, e-mail addresses, phone numbers and codes."""

from dataclasses import replace
from datetime import datetime

from flows.spec.fields import Field

from .mentions import NOTHING
from .speech import Speech
from .text import read_text
from .types import Parsed, Wanted


def read_identifier(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    reading = read_text(replace(wanted, name=wanted.type, type="text"), said)
    if reading.value is None:
        return reading
    field = Field(name="value", type=wanted.type, pattern=wanted.pattern)
    if value := field.accept(reading.value, wanted.region):
        return replace(reading, value=value)
    return Parsed(None, NOTHING, f"No whole {wanted.type} was heard.")
