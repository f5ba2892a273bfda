"""One call's voices, over a cache of fixed lines that every call shares."""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from functools import partial

import numpy as np

from flows.spec.flow import Flow
from integrations import outages
from integrations.speech import trial
from integrations.speech.accounts import NO_ACCOUNTS, Accounts
from integrations.speech.audio import Sound, Trimmer, silence
from integrations.speech.base import Speaker, SpeechFailed, Urgency, Voice
from integrations.speech.fallbacks import Chain, Ledger, Link, in_time
from integrations.speech.providers import built_in_voice, provider, voice_for, voices_for

CACHE_BYTES = 128_000_000  # over an hour of phone sound

CacheKey = tuple[str, Voice, int]


class Cache:
    """In memory only, since a line can hold a caller's name. The least recently used goes first."""

    def __init__(self, limit: int = CACHE_BYTES) -> None:
        self._sounds: OrderedDict[CacheKey, np.ndarray] = OrderedDict()
        self._room = limit
        self._lock = threading.Lock()

    def get(self, key: CacheKey) -> np.ndarray | None:
        with self._lock:
            if key in self._sounds:
                self._sounds.move_to_end(key)
            return self._sounds.get(key)

    def put(self, key: CacheKey, samples: np.ndarray) -> None:
        with self._lock:
            if key not in self._sounds:
                self._sounds[key] = samples
                self._room -= samples.nbytes
            while self._room < 0:
                self._room += self._sounds.popitem(last=False)[1].nbytes


cache = Cache()


class Voices:
    """A voice that fails is left for the rest of the call, so that the caller doesn't hear two take turns."""

    def __init__(
        self, flow: Flow, rate: int, accounts: Accounts = NO_ACCOUNTS, ledger: Ledger | None = None
    ) -> None:
        self._flow, self._rate, self._accounts = flow, rate, accounts
        self._ledger = ledger or Ledger()
        self._chains: dict[str, Chain[Speaker]] = {}  # by language
        self._voices: dict[Link[Speaker], Voice] = {}
        self._speakers: dict[Voice, Speaker] = {}

    async def load(self, language: str) -> None:
        await self._chain(language).usable()[0].service.load()

    def is_local(self, language: str) -> bool:
        return self._chain(language).usable()[0].is_local

    async def load_stand_in(self, language: str) -> None:
        """It would take a second just when it is needed."""
        for each in self._chain(language).candidates[1:]:
            if each.is_local:
                return await each.service.load()

    async def prepare(self, text: str, language: str, urgency: Urgency = Urgency.NOW) -> None:
        async for _ in self.say(text, language, keep=True, urgency=urgency):
            pass

    async def say(
        self, text: str, language: str, *, keep: bool, urgency: Urgency = Urgency.NOW
    ) -> AsyncIterator[np.ndarray]:
        """The sentence at this call's rate, in chunks as it is made. Raises SpeechFailed.

        When a voice breaks off, the next says the sentence from its start.
        """
        chain, since = self._chain(language), time.monotonic()
        queue = chain.usable()
        while True:
            who, *rest = queue
            try:
                async with aclosing(self._chunks(text, self._voices[who], keep, urgency, who)) as chunks:
                    while True:
                        async with in_time(queue, since):
                            samples = await anext(chunks, None)
                        if samples is None:
                            return
                        yield samples
                        since = time.monotonic()
            except SpeechFailed as failure:
                if urgency == Urgency.LATER and (failure.status == 429 or not failure.is_outage):
                    raise  # A line that may never be needed is no reason to change the voice.
                who.is_dropped = True
                chain.failed(who, failure, since, rest)
                if not (queue := rest):
                    raise

    def say_without_provider(self, text: str, language: str) -> AsyncIterator[np.ndarray]:
        """For the line after all have failed: as it was cached, or else in the built-in voice."""
        with suppress(SpeechFailed):
            voice = voice_for(self._flow, language, self._accounts)
            if cache.get((text, voice, self._rate)) is not None:
                return self._chunks(text, voice)
        with suppress(SpeechFailed):
            return self._chunks(text, built_in_voice(language))
        return self.say(text, language, keep=False)

    async def close(self) -> None:
        for speaker in self._speakers.values():
            await speaker.close()

    def _chain(self, language: str) -> Chain[Speaker]:
        if language not in self._chains:
            found = voices_for(self._flow, language, self._accounts)
            each = [(name, self._candidate(v) if isinstance(v, Voice) else v) for name, v in found]
            self._chains[language] = Chain("speaking", each, self._ledger)
        return self._chains[language]

    def _candidate(self, voice: Voice) -> Link[Speaker]:
        name, workspace_id = voice.provider, self._accounts.workspace_id
        health = outages.Service(workspace_id, name, "speaking")
        retry = partial(trial.speak_again, workspace_id, voice)
        candidate = Link(name, self._speaker(voice), provider(name, self._accounts).is_local, health, retry)
        self._voices[candidate] = voice
        return candidate

    def _speaker(self, voice: Voice) -> Speaker:
        if voice not in self._speakers:
            self._speakers[voice] = provider(voice.provider, self._accounts).speaker(voice)
        return self._speakers[voice]

    async def _chunks(
        self,
        text: str,
        voice: Voice,
        keep: bool = False,
        urgency: Urgency = Urgency.NOW,
        who: Link[Speaker] | None = None,
    ) -> AsyncGenerator[np.ndarray, None]:
        if (samples := cache.get(key := (text, voice, self._rate))) is not None:
            yield samples
            return
        trimmer, made = Trimmer(self._rate), []
        async with aclosing(self._speaker(voice).say(text, urgency)) as sounds:
            async for sound in sounds:
                made.append(await asyncio.to_thread(trimmer.feed, sound))
                if made[-1].size:
                    yield made[-1]
        made.append(trimmer.feed(Sound(silence(0, self._rate), self._rate), last=True))
        if who:
            who.health.worked()
        if keep:  # Only now, so that a sentence that was cut off or failed is never kept.
            cache.put(key, np.concatenate(made))
        yield made[-1]
