from tests.support.speech_servers import deepgram, elevenlabs  # noqa: F401
