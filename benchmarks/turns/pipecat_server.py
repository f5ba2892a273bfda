"""Runs in Pipecat's venv: one voice call with the streaming speech stand-ins, on the browser's frames.

With `eager`, it answers the words of a pause before the turn ends, as it can with Deepgram's Flux.
It starts nothing on a listener's interim words, so it isn't given them.
"""

import asyncio
import gc
import json
import os
import sys
import warnings
from collections.abc import AsyncGenerator
from typing import Any

import uvicorn
from fastapi import FastAPI, WebSocket
from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.flows import FlowManager
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators import llm_response_universal as turns
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.settings import STTSettings, TTSSettings
from pipecat.services.stt_service import STTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.websocket import fastapi as sockets
from pipecat.turns.eager_end_of_turn_mixin import EagerEndOfTurnSTTServiceMixin
from pipecat.workers.runner import WorkerRunner

from benchmarks.turns import speech_pace as pace
from benchmarks.turns.plan import TOPICS
from benchmarks.turns.with_pipecat import node

app = FastAPI()


class Samples(FrameSerializer):
    async def serialize(self, frame: Any) -> bytes | None:
        return frame.audio if isinstance(frame, frames.OutputAudioRawFrame) else None

    async def deserialize(self, data: Any) -> Any:
        return frames.InputAudioRawFrame(data, pace.RATE, 1) if isinstance(data, bytes) else None


class Ears(EagerEndOfTurnSTTServiceMixin, STTService):
    async def run_stt(self, audio: bytes) -> AsyncGenerator[None, None]:
        yield None

    async def process_frame(self, frame: Any, direction: Any) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.VADUserStartedSpeakingFrame):
            await self.broadcast_frame(frames.ProposedUserStartedSpeakingFrame)
        elif isinstance(frame, frames.VADUserStoppedSpeakingFrame):
            self.create_task(self._end_the_turn())

    async def _end_the_turn(self) -> None:
        pause = asyncio.create_task(asyncio.sleep(pace.PAUSE - pace.ASKED_AFTER))
        words = await pace.last_words()
        await self._push_eager_end_of_turn(words, user_id="")
        await pause
        self._clear_eager_end_of_turn()
        await self.push_frame(frames.TranscriptionFrame(words, "", "", finalized=True))
        await self.broadcast_frame(frames.ProposedUserStoppedSpeakingFrame)


class Voice(TTSService):
    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Any, None]:
        print(json.dumps(text), flush=True)
        async for samples in pace.sound_of(text):
            sound = (samples * 32767).astype("<i2").tobytes()
            yield frames.TTSAudioRawFrame(sound, pace.RATE, 1, context_id=context_id)


@app.websocket("/")
async def take_call(socket: WebSocket) -> None:
    await socket.accept()
    wire = sockets.FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=Samples())
    line = sockets.FastAPIWebsocketTransport(socket, wire)
    ears = Ears(
        enable_eager_end_of_turn=sys.argv[2] == "eager", settings=STTSettings(model=None, language=None)
    )
    hearing = turns.LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=pace.ASKED_AFTER, min_volume=0)),
        user_turn_strategies=ears.recommended_user_turn_strategies(enable_interruptions=True),
    )
    pair = turns.LLMContextAggregatorPair(LLMContext(), user_params=hearing)
    mind = OpenAILLMService(api_key="none", base_url=os.environ["OPENAI_BASE_URL"])
    voice = Voice(
        sample_rate=pace.RATE,
        push_start_frame=True,
        push_stop_frames=True,
        settings=TTSSettings(model=None, voice=None, language=None),
    )
    worker = PipelineWorker(
        Pipeline([line.input(), ears, pair.user(), mind, voice, line.output(), pair.assistant()]),
        params=PipelineParams(audio_in_sample_rate=pace.RATE, audio_out_sample_rate=pace.RATE),
        idle_timeout_secs=None,
        enable_rtvi=False,
        enable_turn_tracking=False,
    )

    @line.event_handler("on_client_connected")
    async def greet(*_: object) -> None:
        await FlowManager(worker=worker, llm=mind, context_aggregator=pair).initialize(node(0, TOPICS))

    await WorkerRunner(handle_sigint=False).run(worker)


logger.remove()
logger.add(sys.stderr, level="ERROR")
warnings.showwarning = lambda *_, **__: None  # It turns its own back on.
gc.freeze()
uvicorn.run(app, port=int(sys.argv[1]), log_level="error", ws_per_message_deflate=False)
