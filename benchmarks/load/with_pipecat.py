"""Runs in Pipecat's venv: a server of Twilio streams, with the stopwatch after its voice detection.

It is given its cheapest settings: detection at 8 kHz, so that nothing is resampled on the way in, and a
plain pause to end a turn, in place of its turn model. Its calls share one loaded detector, as ours do.
"""

import gc
import json
import os
import sys

import numpy as np

from benchmarks.load import stopwatch

stopwatch.start()

import onnxruntime  # noqa: E402
import uvicorn  # noqa: E402
from fastapi import FastAPI, WebSocket  # noqa: E402
from loguru import logger  # noqa: E402
from pipecat.audio.vad.silero import SileroVADAnalyzer  # noqa: E402
from pipecat.audio.vad.vad_analyzer import VADState  # noqa: E402
from pipecat.flows import FlowManager  # noqa: E402
from pipecat.pipeline.pipeline import Pipeline  # noqa: E402
from pipecat.pipeline.worker import PipelineParams, PipelineWorker  # noqa: E402
from pipecat.processors.aggregators import llm_response_universal as turns  # noqa: E402
from pipecat.processors.aggregators.llm_context import LLMContext  # noqa: E402
from pipecat.serializers.twilio import TwilioFrameSerializer  # noqa: E402
from pipecat.services.openai import llm, stt, tts  # noqa: E402
from pipecat.transports.websocket import fastapi as sockets  # noqa: E402
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy  # noqa: E402
from pipecat.turns.user_turn_strategies import UserTurnStrategies  # noqa: E402
from pipecat.workers.runner import WorkerRunner  # noqa: E402

from benchmarks.turns.with_pipecat import node  # noqa: E402

logger.remove()
logger.add(sys.stderr, level="ERROR")
app = FastAPI()
MODELS = {"api_key": "none", "base_url": os.environ["OPENAI_BASE_URL"]}
_detector = SileroVADAnalyzer()._model.session
onnxruntime.InferenceSession = lambda *_, **__: _detector


class TimedDetector(SileroVADAnalyzer):
    async def analyze_audio(self, buffer: bytes) -> VADState:
        state = await super().analyze_audio(buffer)
        stopwatch.note(np.frombuffer(buffer, "<i2"), 1)
        return state


@app.websocket("/")
async def take_call(socket: WebSocket) -> None:
    await socket.accept()
    await socket.receive_text()
    sid = json.loads(await socket.receive_text())["start"]["streamSid"]
    twilio = TwilioFrameSerializer(sid, params=TwilioFrameSerializer.InputParams(auto_hang_up=False))
    wire = sockets.FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=twilio)
    line = sockets.FastAPIWebsocketTransport(socket, wire)
    pause = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.3)])
    hearing = turns.LLMUserAggregatorParams(vad_analyzer=TimedDetector(), user_turn_strategies=pause)
    pair, mind = (
        turns.LLMContextAggregatorPair(LLMContext(), user_params=hearing),
        llm.OpenAILLMService(**MODELS),
    )
    ears, voice = stt.OpenAISTTService(**MODELS), tts.OpenAITTSService(**MODELS, sample_rate=24_000)
    worker = PipelineWorker(
        Pipeline([line.input(), ears, pair.user(), mind, voice, line.output(), pair.assistant()]),
        params=PipelineParams(audio_in_sample_rate=8000, audio_out_sample_rate=8000),
        idle_timeout_secs=None,
        enable_rtvi=False,
        enable_turn_tracking=False,
    )

    @line.event_handler("on_client_connected")
    async def greet(*_: object) -> None:
        await FlowManager(worker=worker, llm=mind, context_aggregator=pair).initialize(
            node(0, int(sys.argv[2]))
        )

    @line.event_handler("on_client_disconnected")
    async def leave(*_: object) -> None:
        await worker.cancel()

    await WorkerRunner(handle_sigint=False).run(worker)


gc.freeze()
uvicorn.run(app, port=int(sys.argv[1]), log_level="error", ws_per_message_deflate=False)
