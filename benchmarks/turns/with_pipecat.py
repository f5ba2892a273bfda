"""Runs in Pipecat's venv: the plan on standard input, each turn's time and reply on standard output."""

import asyncio
import json
import os
import sys
from typing import Any

from loguru import logger
from pipecat.flows import FlowManager, FlowsFunctionSchema
from pipecat.frames.frames import LLMFullResponseEndFrame, LLMMessagesAppendFrame, LLMTextFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from benchmarks.turns.reply_clock import ReplyClock


class Ear(FrameProcessor):
    def __init__(self) -> None:
        super().__init__()
        self.clock = ReplyClock()
        self.replies: asyncio.Queue[tuple[float, float, str]] = asyncio.Queue()

    async def process_frame(self, frame: Any, direction: Any) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, LLMTextFrame):
            self.clock.add(frame.text)
        elif isinstance(frame, LLMFullResponseEndFrame) and self.clock.text:
            self.replies.put_nowait(self.clock.result())
        await self.push_frame(frame, direction)


def node(at: int, topics: int) -> Any:
    def path(to: int) -> FlowsFunctionSchema:
        async def take(arguments: Any) -> Any:
            return None, node(to, topics)

        words = f"The caller wants topic {to}."
        return FlowsFunctionSchema(f"go_to_topic_{to}", words, properties={}, required=[], handler=take)

    return {
        "name": f"topic_{at}",
        "task_messages": [{"role": "system", "content": f"Talk about topic_{at}."}],
        "functions": [path(to) for to in range(topics) if to != at],
    }


async def main(plan: dict[str, Any]) -> None:
    llm, ear = OpenAILLMService(api_key="none", base_url=os.environ["OPENAI_BASE_URL"]), Ear()
    outside = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    pair = LLMContextAggregatorPair(LLMContext(), user_params=outside)
    worker = PipelineWorker(Pipeline([pair.user(), llm, ear, pair.assistant()]), idle_timeout_secs=None)
    running = asyncio.create_task(WorkerRunner(handle_sigint=False).run(worker))
    await FlowManager(worker=worker, llm=llm, context_aggregator=pair).initialize(node(0, plan["topics"]))
    await asyncio.wait_for(ear.replies.get(), 60)
    turns = []
    for turn in plan["turns"]:
        await asyncio.sleep(0.3)
        ear.clock = ReplyClock()
        await worker.queue_frame(
            LLMMessagesAppendFrame([{"role": "user", "content": turn["say"]}], run_llm=True)
        )
        turns.append(await asyncio.wait_for(ear.replies.get(), 60))
    print(json.dumps({"turns": turns}))
    await worker.cancel()
    await running


if __name__ == "__main__":
    logger.remove()
    asyncio.run(main(json.load(sys.stdin)))
