"""Listening and speaking. Sound stays on this machine unless a provider is named here or in a flow."""

from config.settings.base import env

CALLPATH_LISTEN_PROVIDER = env.str("CALLPATH_LISTEN_PROVIDER", default="builtin")
CALLPATH_LISTEN_MODEL = env.str("CALLPATH_LISTEN_MODEL", default="")
CALLPATH_SPEAK_PROVIDER = env.str("CALLPATH_SPEAK_PROVIDER", default="builtin")
CALLPATH_SPEAK_MODEL = env.str("CALLPATH_SPEAK_MODEL", default="")
CALLPATH_VOICES = env.dict("CALLPATH_VOICES", default={})

# A server of its own gets only its own key, never OpenAI's.
_own_server = env.str("CALLPATH_SPEECH_BASE_URL", default="")
CALLPATH_SPEECH_BASE_URL = _own_server or env.str("OPENAI_BASE_URL", default="")
CALLPATH_SPEECH_API_KEY = env.str(
    "CALLPATH_SPEECH_API_KEY", default="" if _own_server else env.str("OPENAI_API_KEY", default="")
)
DEEPGRAM_API_KEY = env.str("DEEPGRAM_API_KEY", default="").strip()
DEEPGRAM_BASE_URL = env.str("DEEPGRAM_BASE_URL", default="")
ELEVENLABS_API_KEY = env.str("ELEVENLABS_API_KEY", default="").strip()
ELEVENLABS_BASE_URL = env.str("ELEVENLABS_BASE_URL", default="")
ELEVENLABS_VOICE_ID = env.str("ELEVENLABS_VOICE_ID", default="").strip()
CALLPATH_SPEECH_TIMEOUT = env.float("CALLPATH_SPEECH_TIMEOUT", default=8.0)

# The seconds of quiet that end a caller's turn.
CALLPATH_END_OF_TURN = env.float("CALLPATH_END_OF_TURN", default=0.55)
