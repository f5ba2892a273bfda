"""Trying a provider with one tiny request: for "Save and test", and to see whether an outage is over."""

import asyncio
import math
import time
from contextlib import aclosing

import numpy as np
from django.db import connections

from flows.spec.base import Model
from integrations.speech.accounts import NO_ACCOUNTS, Accounts
from integrations.speech.base import NOT_INSTALLED, Hint, SpeechFailed, Voice, is_installed
from integrations.speech.providers import listener_for, provider

SILENCE = [np.zeros(512, np.float32)] * 10


async def try_account(accounts: Accounts, name: str) -> list[tuple[bool, str]]:
    """Whether it went well, and what happened."""
    if not is_installed():
        return [(False, NOT_INSTALLED)]
    listens, began = accounts.by_name[name].kind == "deepgram", time.monotonic()
    try:
        if listens:
            await hear(SILENCE, Hint(), Model(provider=name), ("en",), accounts)
        else:
            await _speak(accounts, Voice("en", name))
    except SpeechFailed as failure:
        return [(False, f"{'Listening' if listens else 'Speaking'} failed. {failure}")]
    did = "took a moment of silence and answered" if listens else "said a word"
    return [(True, f"It {did} in {round(1000 * (time.monotonic() - began))} ms, connecting included.")]


async def listen_again(workspace_id: int | None, choice: Model, languages: tuple[str, ...]) -> None:
    await hear(SILENCE, Hint(languages[0]), choice, languages, await asyncio.to_thread(_afresh, workspace_id))


async def speak_again(workspace_id: int | None, voice: Voice) -> None:
    await _speak(await asyncio.to_thread(_afresh, workspace_id), voice)


def _afresh(workspace_id: int | None) -> Accounts:
    """Staff may have mended the key."""
    try:
        return Accounts.of(workspace_id) if workspace_id else NO_ACCOUNTS
    finally:
        connections.close_all()


async def hear(
    frames: list[np.ndarray], hint: Hint, choice: Model, languages: tuple[str, ...], accounts: Accounts
) -> str:
    """One turn, by this provider alone."""
    if lack := provider(choice.provider, accounts).lack():
        raise SpeechFailed(lack)
    listener = listener_for(choice, languages, accounts=accounts)
    try:
        await listener.load()
        session = listener.listen(hint, lambda: math.inf)
        for frame in frames:
            session.add(frame, is_speech=True)
        return (await session.final(hint)).text
    finally:
        await listener.close()


async def _speak(accounts: Accounts, voice: Voice) -> None:
    by = provider(voice.provider, accounts)
    if lack := by.lack():
        raise SpeechFailed(lack)
    speaker = by.speaker(by.voice(voice))
    try:
        async with aclosing(speaker.say("OK.")) as sounds:
            async for _ in sounds:
                pass
    finally:
        await speaker.close()
