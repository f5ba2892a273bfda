"""Listening through /audio/transcriptions."""

import re
from typing import Any

from flows.languages import base_language
from flows.spec.value_types import VALUE_TYPES
from integrations.speech.audio import Sound, to_pcm, to_wav
from integrations.speech.base import Hint, SpeechFailed, Urgency, clean
from integrations.speech.clips import ClipListener, recites
from integrations.speech.openai.server import OnServer, SpeechServer


class RemoteListener(OnServer, ClipListener):
    def __init__(self, server: SpeechServer, model: str, languages: tuple[str, ...]) -> None:
        super().__init__(server, model or ("gpt-transcribe" if server.is_openai else "whisper-1"))
        self.languages = list(dict.fromkeys(map(base_language, languages)))

    async def hear(self, sound: Sound, hint: Hint, urgency: Urgency = Urgency.NOW) -> str:
        options: dict[str, Any] = {}
        terms = list(dict.fromkeys((*hint.choices, *hint.terms)))
        if self.model.startswith("gpt-transcribe"):
            options["languages"] = self.languages
            if terms:
                options["keywords"] = [re.sub(r"[<>\s]+", " ", term) for term in terms[:100]]
            if hint.question and base_language(hint.language) != "en":
                options["prompt"] = hint.question[
                    -300:
                ]  # English around it would draw the words into English.
            elif hint.question:
                expected = hint.expects and VALUE_TYPES[hint.expects].heard_as
                kind = f" The answer should be {expected}." if expected else ""
                options["prompt"] = f"A caller on the phone was just told: {hint.question[-300:]}{kind}"
        else:
            if len(self.languages) == 1:
                options["language"] = self.languages[0]
            # Whisper takes it as earlier speech.
            earlier = (", ".join(hint.terms)[:200], (", ".join(hint.choices) or hint.question)[-300:])
            if prompt := ". ".join(filter(None, earlier)):
                options["prompt"] = prompt
        file = ("turn.wav", to_wav(to_pcm(sound.samples), sound.rate), "audio/wav")
        answer = await self._request(
            lambda client: client.audio.transcriptions.create(model=self.model, file=file, **options)
        )
        if not isinstance(text := getattr(answer, "text", None), str):
            raise SpeechFailed(f"{self.who} answered with no transcript.")
        return "" if recites(text, hint.terms) else clean(text)
