"""Turns a line into sentences for a voice, with dates, times, money and digits as people say them."""

from integrations.speech.saying.sentences import Sentence, Splitter, sentences

__all__ = ["Sentence", "Splitter", "sentences"]
