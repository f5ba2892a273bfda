"""Typed answers from a caller's words, with no LLM."""

from .confirmation import read_confirmation
from .fields import find_fields
from .reading import read_answer
from .types import Reading, Wanted

__all__ = ["Reading", "Wanted", "find_fields", "read_answer", "read_confirmation"]
