"""Which listener and which voices a flow gets: its own choice, then the install's, then the default."""

import asyncio
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings

from flows.spec.base import Model, base_language
from flows.spec.flow import Flow
from integrations.speech import piper, whisper
from integrations.speech.activity import Stretch
from integrations.speech.audio import LISTENING_RATE, Sound, over_the_phone, read_sound, silence
from integrations.speech.base import NOT_INSTALLED, Hint, Listener, Speaker, SpeechFailed, is_installed
from integrations.speech.remote import RealtimeSpeaker, RemoteListener, RemoteSpeaker, Server
from integrations.speech.silero import Silero

PROVIDERS = ("builtin", "openai")
# By the start of a model's name, at OpenAI itself: its last day, and what takes its place.
SHUTDOWNS = {
    ("tts-1", "gpt-4o-mini-tts"): (date(2027, 1, 6), "gpt-realtime-2.1-mini"),
    ("whisper-1", "gpt-4o-transcribe", "gpt-4o-mini-transcribe"): (date(2027, 2, 26), "gpt-transcribe"),
}


@dataclass(frozen=True)
class Voice:
    """All that decides how a text sounds."""

    language: str
    provider: str
    name: str
    model: str = ""
    speed: float = 1

    def speaker(self) -> Speaker:
        if self.provider == "builtin":
            return piper.PiperSpeaker(self.name, self.speed)
        kind = RealtimeSpeaker if self.model.startswith("gpt-realtime") else RemoteSpeaker
        return kind(_server(), self.model, self.name, self.speed)


def voice_for(flow: Flow, language: str) -> Voice:
    """Raises SpeechFailed when the language has no voice."""
    chosen = _by_language(flow.models.voices, language) or {}
    own: dict[str, Any] = {"voice": chosen} if isinstance(chosen, str) else chosen
    if unknown := sorted(own.keys() - {"provider", "voice", "model", "speed"}):
        raise SpeechFailed(
            f'The voice for "{language}" has the unknown key "{unknown[0]}". '
            "Use provider, voice, model or speed."
        )
    speed = own.get("speed", 1)
    if not isinstance(speed, int | float) or not 0.5 <= speed <= 1.5:
        raise SpeechFailed(f'The speed of the voice for "{language}" must be a number from 0.5 to 1.5.')

    provider = own.get("provider") or settings.CALLPATH_SPEAK_PROVIDER
    name, model = str(own.get("voice") or ""), str(own.get("model") or "")
    if provider == settings.CALLPATH_SPEAK_PROVIDER:
        name = name or _by_language(settings.CALLPATH_VOICES, language) or ""
        model = model or settings.CALLPATH_SPEAK_MODEL
    if piper.NAME.fullmatch(name) and not own.get("provider"):
        provider = "builtin"
    if _known(provider) == "openai":
        usual = ("marin", "gpt-realtime-2.1-mini") if _server().is_openai else ("alloy", "tts-1")
        return Voice(language, provider, name or usual[0], model or usual[1], speed)
    if not (name := name or piper.VOICES.get(base_language(language), "")):
        raise SpeechFailed(
            f'There is no voice for the language "{language}". '
            "Name one under models.voices or in CALLPATH_VOICES."
        )
    piper.file_of(name)
    return Voice(language, provider, name, speed=speed)


def listener_for(choice: Model, languages: tuple[str, ...]) -> Listener:
    install = Model(provider=settings.CALLPATH_LISTEN_PROVIDER, model=settings.CALLPATH_LISTEN_MODEL or None)
    choice = choice.over(install)
    if _known(choice.provider) == "openai":
        return RemoteListener(_server(), choice.model or "", languages)
    return whisper.WhisperListener(choice.model or "", languages)


def local_listener(choice: Model, languages: tuple[str, ...]) -> Listener:
    """For sound that must not leave this machine."""
    usual = listener_for(choice, languages)
    return usual if isinstance(usual, whisper.WhisperListener) else whisper.WhisperListener("", languages)


def publish_warnings(flow: Flow, workspace: object = None) -> list[str]:
    """What this install lacks for running the flow by voice. It loads and fetches nothing."""
    if not is_installed():
        return [f"This agent can only chat here. {NOT_INSTALLED}"]
    warnings: list[str] = []
    used: list[Listener | Speaker] = []
    for language in (None, *flow.languages):
        try:
            if language:
                used.append(voice_for(flow, language).speaker())
            else:
                used.append(listener_for(flow.models.listen, flow.languages))
        except SpeechFailed as error:
            warnings.append(str(error))
    for part in used:
        if isinstance(part, RemoteListener | RemoteSpeaker) and part.server.is_openai:
            if not part.server.api_key:
                warnings.append("Speech through OpenAI needs OPENAI_API_KEY.")
            warnings += [
                f"OpenAI's last day for {part.model} is {day}. Use {successor}."
                for names, (day, successor) in SHUTDOWNS.items()
                if part.model.startswith(names)
            ]
    return list(dict.fromkeys(warnings))


def fetch_models() -> None:
    """Gets the built-in models that an English call needs. Others come when a flow first uses them."""
    if is_installed() and settings.CALLPATH_LISTEN_PROVIDER == "builtin":
        whisper.load(settings.CALLPATH_LISTEN_MODEL or whisper.model_for(("en",)))
    if is_installed() and settings.CALLPATH_SPEAK_PROVIDER == "builtin":
        for name in ({"en": piper.VOICES["en"]} | settings.CALLPATH_VOICES).values():
            piper.load(name)


def hear_file(
    path: Path | str,
    *,
    language: str = "en",
    expects: str | None = None,
    choices: tuple[str, ...] = (),
    question: str = "",
) -> str:
    """The words that a call would hear, were this file played down a phone line. Raises SpeechFailed."""
    if not is_installed():
        raise SpeechFailed(NOT_INSTALLED)
    try:
        sound = read_sound(path, LISTENING_RATE)
    except (OSError, ValueError, EOFError, IndexError) as error:
        cause = (
            error.strerror if type(error).__module__ == "builtins" and isinstance(error, OSError) else None
        )
        raise SpeechFailed(f"Couldn't read {path}: {cause or 'it is not an audio file'}.") from error
    gap = silence(0.5, sound.rate)
    carried = over_the_phone(Sound(np.concatenate([gap, sound.samples, gap]), sound.rate))
    stretch = Stretch()
    for frame, chance in Silero().feed(carried.at(LISTENING_RATE).samples):
        stretch.add(frame, chance)
    if not stretch.begun:
        return ""

    async def listen() -> str:
        listener = listener_for(Model(), (language,))
        try:
            return await listener.hear(stretch.sound(), Hint(language, expects, tuple(choices), question))
        finally:
            await listener.close()

    return asyncio.run(listen())


def _by_language(table: dict[str, Any], language: str) -> Any:
    return table.get(language) or table.get(base_language(language))


def _known(provider: object) -> object:
    if provider not in PROVIDERS:
        raise SpeechFailed(f'"{provider}" isn\'t a provider of speech. Use builtin or openai.')
    return provider


def _server() -> Server:
    return Server(
        settings.CALLPATH_SPEECH_BASE_URL, settings.CALLPATH_SPEECH_API_KEY, settings.CALLPATH_SPEECH_TIMEOUT
    )
