"""Which listener and which voices a flow gets: its own choice, then the install's, then the default."""

from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from flows.languages import base_language
from flows.spec.base import Model
from flows.spec.flow import Flow
from integrations.speech.base import (
    NOT_INSTALLED,
    Listener,
    Speaker,
    SpeechFailed,
    SpeechProvider,
    Voice,
    is_installed,
)

FALLBACK = "builtin"  # It hears secrets, and speaks when another has failed.


def provider(name: object) -> SpeechProvider:
    known = settings.CALLPATH_SPEECH_PROVIDERS
    if not isinstance(name, str) or name not in known:
        raise SpeechFailed(f'"{name}" isn\'t a provider of speech. Use {" or ".join(known)}.')
    kind: type[SpeechProvider] = import_string(known[name])
    return kind()


def voice_for(flow: Flow, language: str) -> Voice:
    """Raises SpeechFailed when the language has no voice."""
    return _voice(_by_language(flow.models.voices, language) or {}, language)


def speaker_for(voice: Voice) -> Speaker:
    return provider(voice.provider).speaker(voice)


def listener_for(choice: Model, languages: tuple[str, ...], *, secret: bool = False) -> Listener:
    """Secret sound never leaves this machine."""
    chosen, model = _listens(choice)
    if secret and not chosen.is_local:
        chosen, model = provider(FALLBACK), ""
    return chosen.listener(model, languages)


def publish_warnings(flow: Flow, workspace: object = None) -> list[str]:
    """What this install lacks for running the flow by voice. It loads and fetches nothing."""
    if not is_installed():
        return [f"This agent can only chat here. {NOT_INSTALLED}"]
    warnings: list[str] = []
    for language in (None, *flow.languages):
        try:
            if language:
                voice = voice_for(flow, language)
                used, model = provider(voice.provider), voice.model
            else:
                used, model = _listens(flow.models.listen)
                used.listener(model, flow.languages)
            warnings += [used.lack(), *used.warnings(model)]
        except SpeechFailed as error:
            warnings.append(str(error))
    return list(dict.fromkeys(filter(None, warnings)))


def fetch_models() -> None:
    """Gets the local models that an English call needs. Others come when a flow first uses them."""
    if is_installed():
        listener_for(Model(), ("en",)).fetch()
        for language in ("en", *settings.CALLPATH_VOICES):
            speaker_for(_voice({}, language)).fetch()


def _listens(choice: Model) -> tuple[SpeechProvider, str]:
    install = Model(provider=settings.CALLPATH_LISTEN_PROVIDER, model=settings.CALLPATH_LISTEN_MODEL or None)
    choice = choice.over(install)
    return provider(choice.provider), choice.model or ""


def _voice(chosen: str | dict[str, Any], language: str) -> Voice:
    own: dict[str, Any] = {"voice": chosen} if isinstance(chosen, str) else chosen
    if unknown := sorted(own.keys() - {"provider", "voice", "model", "speed", "fallback"}):
        raise SpeechFailed(
            f'The voice for "{language}" has the unknown key "{unknown[0]}". '
            "Use provider, voice, model, speed or fallback."
        )
    speed = own.get("speed", 1)
    if not isinstance(speed, int | float) or not 0.5 <= speed <= 1.5:
        raise SpeechFailed(f'The speed of the voice for "{language}" must be a number from 0.5 to 1.5.')

    by = own.get("provider") or settings.CALLPATH_SPEAK_PROVIDER
    name, model = str(own.get("voice") or ""), str(own.get("model") or "")
    if by == settings.CALLPATH_SPEAK_PROVIDER:
        name = name or _by_language(settings.CALLPATH_VOICES, language) or ""
        model = model or settings.CALLPATH_SPEAK_MODEL
    if name and not own.get("provider") and provider(FALLBACK).owns_voice(name):
        by = FALLBACK
    return provider(by).voice(Voice(language, by, name, model, speed))


def _by_language(table: dict[str, Any], language: str) -> Any:
    return table.get(language) or table.get(base_language(language))
