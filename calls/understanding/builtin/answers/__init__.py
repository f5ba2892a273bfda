"""Typed answers from a caller's words, with no LLM."""

from .reading import find_fields, read_answer, read_confirmation
from .types import Reading, Wanted

__all__ = ["Reading", "Wanted", "find_fields", "read_answer", "read_confirmation"]
