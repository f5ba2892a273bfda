"""Which listeners and voices a flow gets: its own choice, then the workspace's, then the install's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from flows.languages import base_language
from flows.spec.base import BUILTIN, Model
from flows.spec.flow import Flow
from integrations.speech.accounts import NO_ACCOUNTS, Accounts
from integrations.speech.base import (
    NOT_INSTALLED,
    Listener,
    SpeechFailed,
    SpeechProvider,
    Voice,
    is_installed,
)

FALLBACK = BUILTIN  # It hears secrets, and stands in when the others have failed.
# A flow that names one of these, and no provider, wasn't written for the workspace's default.
OTHERS_MODELS = re.compile(r"(openai/)?(whisper|gpt-|tts-|tiny|base(\.en)?$|small|medium|large-)")


def provider(name: object, accounts: Accounts = NO_ACCOUNTS) -> SpeechProvider:
    known = settings.CALLPATH_SPEECH_PROVIDERS
    if not isinstance(name, str) or (name not in known and name not in accounts.by_name):
        names = ", ".join({**known, **accounts.by_name})
        raise SpeechFailed(
            f'"{name}" isn\'t a provider of speech. Use one of {names}, or add it under Providers.'
        )
    account = accounts.by_name.get(name)
    found: SpeechProvider = import_string(known[account.kind if account else name])()
    found.account = account
    return found


def voice_for(flow: Flow, language: str, accounts: Accounts = NO_ACCOUNTS) -> Voice:
    """The first choice. Raises SpeechFailed when the language has no voice."""
    return _voice(voice_choices(flow, language, accounts)[0], language, accounts)


def voice_choices(flow: Flow, language: str, accounts: Accounts = NO_ACCOUNTS) -> list[dict[str, Any]]:
    """In the order that they are tried, each with its provider."""
    given = _by_language(flow.models.voices, language) or {}
    first: dict[str, Any] = {"voice": given} if isinstance(given, str) else given
    listed = first.get("fallback")
    rest = (
        [each if isinstance(each, dict) else {"provider": each} for each in listed or ()]
        if isinstance(listed, list)
        else []
    )
    choices = [each | {"provider": _speaks(each, language, accounts)} for each in (first, *rest)]
    if listed != [] and all(each["provider"] != FALLBACK for each in choices):
        choices.append({"provider": FALLBACK})
    return choices


def voices_for(
    flow: Flow, language: str, accounts: Accounts = NO_ACCOUNTS
) -> Iterator[tuple[str, Voice | SpeechFailed]]:
    """Each choice's provider, with its voice or with what keeps it from speaking."""
    for choice in voice_choices(flow, language, accounts):
        try:
            voice = _voice(choice, language, accounts)
            lack = provider(voice.provider, accounts).lack()
            yield voice.provider, SpeechFailed(lack) if lack else voice
        except SpeechFailed as failure:
            yield str(choice["provider"]), failure


def built_in_voice(language: str) -> Voice:
    return _voice({"provider": FALLBACK}, language, NO_ACCOUNTS)


def listen_choices(choice: Model, accounts: Accounts = NO_ACCOUNTS) -> list[Model]:
    """In the order that they are tried, each with its provider."""
    usual = Model(provider=settings.CALLPATH_LISTEN_PROVIDER, model=settings.CALLPATH_LISTEN_MODEL or None)
    if accounts.listens and not choice.provider and not OTHERS_MODELS.match(choice.model or ""):
        choice = choice.model_copy(update={"provider": accounts.listens})
    first = choice.over(usual)
    rest = first.stand_ins
    if first.provider == FALLBACK and first.fallback is None:
        rest = ()
    return [first, *(each.over(usual) for each in rest)]


def listener_for(choice: Model, languages: tuple[str, ...], *, accounts: Accounts = NO_ACCOUNTS) -> Listener:
    """The first choice alone."""
    first = listen_choices(choice, accounts)[0]
    return provider(first.provider, accounts).listener(first.model or "", languages)


def publish_warnings(flow: Flow, workspace: Any = None) -> list[str]:
    """What this install lacks for running the flow by voice. It loads and fetches nothing."""
    if not is_installed():
        return [f"This agent can only chat here. {NOT_INSTALLED}"]
    accounts = Accounts.of(workspace.pk) if workspace else NO_ACCOUNTS
    warnings: list[str] = []
    for choice in listen_choices(flow.models.listen, accounts):
        try:
            used = provider(choice.provider, accounts)
            used.listener(choice.model or "", flow.languages)
            warnings += [used.lack(), *used.warnings(choice.model or "")]
        except SpeechFailed as error:
            warnings.append(str(error))
    for language in flow.languages:
        for place, chosen in enumerate(voice_choices(flow, language, accounts)):
            try:
                voice = _voice(chosen, language, accounts)
                used = provider(voice.provider, accounts)
                warnings += [used.lack(), *used.warnings(voice.model)]
            except SpeechFailed as error:
                is_last_resort = place and chosen == {"provider": FALLBACK}
                lone = f'No built-in voice can stand in for "{language}". Name one in its fallback.'
                warnings.append(lone if is_last_resort else str(error))
    return list(dict.fromkeys(filter(None, warnings)))


def fetch_models() -> None:
    """Gets the local models that an English call needs. Others come when a flow first uses them."""
    if is_installed():
        for choice in listen_choices(Model()):
            listener_for(choice, ("en",)).fetch()
        for language in ("en", *settings.CALLPATH_VOICES):
            name = str(_by_language(settings.CALLPATH_VOICES, language) or "")
            if language == "en" or _speaks({"voice": name}, language, NO_ACCOUNTS) == FALLBACK:
                provider(FALLBACK).speaker(built_in_voice(language)).fetch()


def _speaks(own: dict[str, Any], language: str, accounts: Accounts) -> Any:
    if named := own.get("provider"):
        return named
    name, model = str(own.get("voice") or ""), str(own.get("model") or "")
    if accounts.speaks and not OTHERS_MODELS.match(model) and not (name and _has_an_owner(name)):
        return accounts.speaks
    name = name or _by_language(settings.CALLPATH_VOICES, language) or ""
    return FALLBACK if name and provider(FALLBACK).owns_voice(name) else settings.CALLPATH_SPEAK_PROVIDER


def _has_an_owner(name: str) -> bool:
    return any(provider(each).owns_voice(name) for each in settings.CALLPATH_SPEECH_PROVIDERS)


def _voice(own: dict[str, Any], language: str, accounts: Accounts) -> Voice:
    if unknown := sorted(own.keys() - {"provider", "voice", "model", "speed", "fallback"}):
        raise SpeechFailed(
            f'The voice for "{language}" has the unknown key "{unknown[0]}". '
            "Use provider, voice, model, speed or fallback."
        )
    speed = own.get("speed", 1)
    if not isinstance(speed, int | float) or not 0.5 <= speed <= 1.5:
        raise SpeechFailed(f'The speed of the voice for "{language}" must be a number from 0.5 to 1.5.')

    by, used = own["provider"], provider(own["provider"], accounts)
    name, model = str(own.get("voice") or ""), str(own.get("model") or "")
    if not name and (usual := _by_language(settings.CALLPATH_VOICES, language)):
        owner = FALLBACK if provider(FALLBACK).owns_voice(usual) else settings.CALLPATH_SPEAK_PROVIDER
        name = usual if by == owner else ""
    if by == settings.CALLPATH_SPEAK_PROVIDER:
        model = model or settings.CALLPATH_SPEAK_MODEL
    return replace(used.voice(Voice(language, by, name, model, speed)), account=used.account)


def _by_language(table: dict[str, Any], language: str) -> Any:
    return table.get(language) or table.get(base_language(language))
