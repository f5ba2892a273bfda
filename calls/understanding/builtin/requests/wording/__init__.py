"""How callers word requests, one module a language. Every language is tried on every reply."""

from . import english, hindi, spanish
from .shape import Wording

WORDINGS: dict[str, Wording] = {"en": english.WORDING, "hi": hindi.WORDING, "es": spanish.WORDING}
