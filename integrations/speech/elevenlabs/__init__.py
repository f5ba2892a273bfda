"""ElevenLabs, which speaks."""
