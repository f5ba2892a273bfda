"""Listening and speaking. Sound stays on this machine unless a provider is named here or in a flow."""

from config.settings.base import env, given
from config.settings.understanding import OPENAI_API_KEY, OPENAI_BASE_URL

CALLPATH_LISTEN_PROVIDER = given.get("CALLPATH_LISTEN_PROVIDER", "builtin")
CALLPATH_LISTEN_MODEL = given.get("CALLPATH_LISTEN_MODEL", "")
CALLPATH_SPEAK_PROVIDER = given.get("CALLPATH_SPEAK_PROVIDER", "builtin")
CALLPATH_SPEAK_MODEL = given.get("CALLPATH_SPEAK_MODEL", "")
CALLPATH_VOICES = env.dict("CALLPATH_VOICES", default={})

# A server of its own gets only its own key, never OpenAI's.
_own_server = given.get("CALLPATH_SPEECH_BASE_URL", "")
CALLPATH_SPEECH_BASE_URL = _own_server or OPENAI_BASE_URL
CALLPATH_SPEECH_API_KEY = given.get("CALLPATH_SPEECH_API_KEY", "" if _own_server else OPENAI_API_KEY)
DEEPGRAM_API_KEY = given.get("DEEPGRAM_API_KEY", "")
DEEPGRAM_BASE_URL = given.get("DEEPGRAM_BASE_URL", "")
ELEVENLABS_API_KEY = given.get("ELEVENLABS_API_KEY", "")
ELEVENLABS_BASE_URL = given.get("ELEVENLABS_BASE_URL", "")
ELEVENLABS_VOICE_ID = given.get("ELEVENLABS_VOICE_ID", "")
CALLPATH_SPEECH_TIMEOUT = env.float("CALLPATH_SPEECH_TIMEOUT", 8.0)

# The seconds of quiet that end a caller's turn.
CALLPATH_END_OF_TURN = env.float("CALLPATH_END_OF_TURN", 0.55)
