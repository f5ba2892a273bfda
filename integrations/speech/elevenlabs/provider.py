import re
from dataclasses import replace

from integrations.speech.base import Speaker, SpeechFailed, Voice
from integrations.speech.elevenlabs.speaker import ElevenLabsSpeaker
from integrations.speech.hosted import Hosted

MODEL = "eleven_flash_v2_5"


class ElevenLabs(Hosted):
    title, usual_url = "ElevenLabs", "https://api.elevenlabs.io"

    def voice(self, wanted: Voice) -> Voice:
        # There is no default, since ElevenLabs retires its stock voices.
        if not re.fullmatch(r"[A-Za-z0-9_-]+", name := wanted.name or self.login.voice):
            raise SpeechFailed(
                f'ElevenLabs needs the ID of a voice for "{wanted.language}". '
                "Give one under models.voices, under Providers or in ELEVENLABS_VOICE_ID."
            )
        if not 0.7 <= wanted.speed <= 1.2:
            raise SpeechFailed(f'The speed of an ElevenLabs voice for "{wanted.language}" is 0.7 to 1.2.')
        return replace(wanted, name=name, model=wanted.model or self.login.model or MODEL)

    def speaker(self, voice: Voice) -> Speaker:
        return ElevenLabsSpeaker(self.login, voice)
