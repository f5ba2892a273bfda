from dataclasses import replace
from datetime import date

from integrations.llm.shutdowns import shutdown_warning
from integrations.speech.base import Listener, Speaker, SpeechFailed, SpeechProvider, Voice
from integrations.speech.openai.server import SpeechServer
from integrations.speech.openai.speakers import RealtimeSpeaker, RemoteSpeaker
from integrations.speech.openai.transcriptions import RemoteListener

REALTIME_VOICES = ("marin", "cedar", "alloy", "ash", "ballad", "coral", "echo", "sage", "shimmer", "verse")
NOT_ON_REALTIME = ("nova", "onyx", "fable")


class OpenAI(SpeechProvider):
    def __init__(self) -> None:
        self.server = SpeechServer()

    def listener(self, model: str, languages: tuple[str, ...]) -> Listener:
        return RemoteListener(self.server, model, languages)

    def voice(self, wanted: Voice) -> Voice:
        name, model = ("marin", "gpt-realtime-2.1-mini") if self.server.is_openai else ("alloy", "tts-1")
        voice = replace(wanted, name=wanted.name or name, model=wanted.model or model)
        if voice.model.startswith("gpt-realtime") and voice.name.lower() in NOT_ON_REALTIME:
            raise SpeechFailed(
                f'{voice.model} has no voice "{voice.name}". Use {", ".join(REALTIME_VOICES)}.'
            )
        return voice

    def owns_voice(self, name: str) -> bool:
        return name in REALTIME_VOICES + NOT_ON_REALTIME

    def speaker(self, voice: Voice) -> Speaker:
        kind = RealtimeSpeaker if voice.model.startswith("gpt-realtime") else RemoteSpeaker
        return kind(self.server, voice)

    def lack(self) -> str:
        return self.server.lack

    def warnings(self, model: str) -> list[str]:
        return [shutdown_warning(model, date.today())] if self.server.is_openai else []
