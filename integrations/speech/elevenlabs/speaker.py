"""Speaking by one streamed request a sentence.

The pipeline has whole sentences, so ElevenLabs' sockets would save nothing over a kept connection, and they
bring a limit on contexts and an idle timer. Requests run on the model servers' loop, where calls share
connections and TLS stays off the audio loop.
"""

import asyncio
import os
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import cache, partial
from typing import Any

import httpx2

from flows.languages import base_language
from integrations.http import guard
from integrations.llm import servers
from integrations.speech import hosted
from integrations.speech.audio import Sound, from_pcm
from integrations.speech.base import Account, Speaker, SpeechFailed, Urgency, Voice

RATE = 16_000
PAUSES = (0.1, 0.3)  # before another try, while the plan's few generations at once are all in use
DIALOGUE = re.compile(r"eleven_v(3_|[4-9])")
LONGEST_SOUND = 120 * 2 * RATE  # in bytes; far more than any sentence


@cache
def _client(pid: int, guarded: bool) -> httpx2.AsyncClient:
    kept = servers.KEEP_ALIVE_SECONDS
    own = partial(httpx2.AsyncHTTPTransport, limits=httpx2.Limits(keepalive_expiry=kept))
    transport = guard.GuardedTransport(kept) if guarded else own()
    return httpx2.AsyncClient(transport=transport, trust_env=False, timeout=None)


class ElevenLabsSpeaker(Speaker):
    def __init__(self, account: Account, voice: Voice) -> None:
        self._account, self._voice = account, voice
        self._characters = 0

    @property
    def used(self) -> float:
        return self._characters

    async def say(self, text: str, urgency: Urgency = Urgency.NOW) -> AsyncGenerator[Sound, None]:
        data, size = b"", 0
        try:
            async with aclosing(servers.relayed(partial(self._ask, text), hosted.deadline())) as chunks:
                async for chunk in chunks:
                    if (size := size + len(chunk)) > LONGEST_SOUND:
                        raise SpeechFailed("ElevenLabs sent minutes of sound for one sentence.")
                    data = data[len(data) // 2 * 2 :] + chunk  # The last may have ended in mid-sample.
                    yield Sound(from_pcm(data), RATE)
        except TimeoutError:
            raise SpeechFailed.late("ElevenLabs", hosted.deadline()) from None
        if not size:
            raise SpeechFailed("ElevenLabs answered with no sound.")

    def _request(self, text: str) -> tuple[str, dict[str, Any]]:
        voice = self._voice
        body: dict[str, Any] = {"model_id": voice.model}
        if voice.model.endswith("v2_5"):  # Other models may refuse it, and go by the text.
            body["language_code"] = base_language(voice.language)
        text = re.sub(r"[<>\[\]]", " ", text)  # It acts on tags, such as [laughs], which a value may hold.
        if DIALOGUE.match(voice.model):
            return "text-to-dialogue", body | {"inputs": [{"text": text, "voice_id": voice.name}]}
        if voice.speed != 1:  # Otherwise the voice keeps the settings that its owner stored.
            body["voice_settings"] = {"speed": voice.speed}
        return f"text-to-speech/{voice.name}", body | {"text": text}

    async def _ask(self, text: str, deliver: Callable[[bytes], object]) -> None:
        try:
            answer = await self._answer(*self._request(text))
            try:
                if not answer.is_success:
                    raise hosted.refusal(
                        "ElevenLabs", self._account, answer.status_code, await _start(answer)
                    )
                if re.search("json|text|mpeg", answer.headers.get("Content-Type", "")):
                    raise SpeechFailed("ElevenLabs answered with no raw sound. Check its address.")
                self._characters += len(text)
                async for chunk in answer.aiter_bytes():
                    deliver(chunk)
            finally:
                await answer.aclose()
        except guard.AddressRefused as error:
            raise SpeechFailed(str(error), is_outage=True) from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError):
            message = "ElevenLabs couldn't be reached, or its answer broke off."
            raise SpeechFailed(message, is_outage=True) from None

    async def _answer(self, path: str, body: dict[str, Any]) -> httpx2.Response:
        client = _client(os.getpid(), bool(self._account.name))
        url = f"{self._account.url}/v1/{path}/stream?output_format=pcm_{RATE}"
        request = client.build_request("POST", url, json=body, headers={"xi-api-key": self._account.key})
        for pause in PAUSES:
            try:
                answer = await client.send(request, stream=True)
            except (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError):
                continue  # A kept connection was closed just as it was used.
            if answer.status_code != 429:
                return answer
            await answer.aclose()
            await asyncio.sleep(pause)
        return await client.send(request, stream=True)


async def _start(answer: httpx2.Response) -> bytes:
    body = b""
    async for chunk in answer.aiter_bytes():
        if len(body := body + chunk) > 10_000:
            break
    return body
