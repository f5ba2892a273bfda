"""The install's speech server, and how it is asked."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import openai
from django.conf import settings
from websockets.exceptions import InvalidStatus, WebSocketException

from integrations.llm import servers
from integrations.speech.base import SpeechFailed, SpeechService

T = TypeVar("T")


class SpeechServer:
    def __init__(self) -> None:
        self.url = settings.CALLPATH_SPEECH_BASE_URL or servers.OPENAI_URL
        self.api_key, self.timeout = settings.CALLPATH_SPEECH_API_KEY, settings.CALLPATH_SPEECH_TIMEOUT
        self.host = urlsplit(self.url).hostname or "api.openai.com"
        self.is_openai = self.host.endswith("api.openai.com")
        self.lack = (
            "Speech through OpenAI needs OPENAI_API_KEY." if self.is_openai and not self.api_key else ""
        )


class OnServer(SpeechService):
    """Its client and connections are kept for other calls."""

    def __init__(self, server: SpeechServer, model: str) -> None:
        self.server, self.model = server, model
        self.who = f"{model} at {server.host}"
        self._client: openai.AsyncOpenAI | None = None

    async def load(self) -> None:
        if self.server.lack:
            raise SpeechFailed(self.server.lack)
        self._client = self._client or await servers.on_own_loop(self._find_client())

    async def _find_client(self) -> openai.AsyncOpenAI:
        """The first time, it imports much of the SDK, so it stays off the audio loop."""
        client = servers.client_for(servers.Server(self.server.url, self.server.api_key, guarded=False))
        _ = client.audio.speech, client.realtime
        return client

    async def _request(self, send: Callable[[openai.AsyncOpenAI], Awaitable[T]]) -> T:
        async def run(client: openai.AsyncOpenAI) -> T:
            try:
                return await send(client)
            except openai.APIConnectionError as error:
                if not servers.may_be_stale(error):
                    raise
            return await send(client)

        async with self._asking() as client:
            return await servers.on_own_loop(run(client))

    @asynccontextmanager
    async def _asking(self) -> AsyncIterator[openai.AsyncOpenAI]:
        await self.load()
        assert self._client
        try:
            async with asyncio.timeout(self.server.timeout):
                yield self._client
        except TimeoutError as error:
            raise SpeechFailed.late(self.who, self.server.timeout) from error
        except openai.APIStatusError as error:
            # A refusal's text can quote the key.
            detail = "Check the key." if error.status_code in (401, 403) else error.message[:200]
            no_credit = error.code == "insufficient_quota"
            raise SpeechFailed.answered(self.who, error.status_code, detail, no_credit=no_credit) from error
        except InvalidStatus as error:
            status = error.response.status_code
            raise SpeechFailed.answered(
                self.who, status, "Check the key." * (status in (401, 403))
            ) from error
        except openai.APIConnectionError as error:
            message = f"{self.who} couldn't be reached, or its answer broke off."
            raise SpeechFailed(message, is_outage=True) from error
        except (openai.OpenAIError, WebSocketException, OSError, ValueError) as error:
            raise SpeechFailed(f"{self.who} failed: {str(error)[:200]}", is_outage=True) from error
