"""Listening and speaking, with built-in models or a provider's."""

from integrations.speech.base import Hint, Listener, Speaker, SpeechFailed
from integrations.speech.providers import hear_file, publish_warnings

__all__ = ["Hint", "Listener", "Speaker", "SpeechFailed", "hear_file", "publish_warnings"]
