"""Deepgram, which listens to a stream."""
