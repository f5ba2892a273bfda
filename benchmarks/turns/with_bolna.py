"""Runs in Bolna's venv: the plan on standard input, each turn's time and reply on standard output."""

import asyncio
import json
import logging
import os
import sys
from typing import Any

from bolna.agent_types.graph_agent import GraphAgent

from benchmarks.turns.reply_clock import ReplyClock


def node(at: int, topics: int) -> dict[str, Any]:
    others = (to for to in range(topics) if to != at)
    edges = [{"to_node_id": f"topic_{to}", "condition": f"The caller wants topic {to}."} for to in others]
    return {"id": f"topic_{at}", "prompt": f"Talk about topic_{at}.", "edges": edges}


async def main(plan: dict[str, Any]) -> None:
    agent = GraphAgent(
        {
            "provider": "openai",
            "model": "gpt-4.1-mini",
            "base_url": os.environ["OPENAI_BASE_URL"],
            "buffer_size": 1,
            "turn_based_conversation": True,
            "agent_information": "You are a guide.",
            "current_node_id": "topic_0",
            "nodes": [node(at, plan["topics"]) for at in range(plan["topics"])],
        }
    )
    history, turns = [], []
    for number, turn in enumerate(plan["turns"]):
        history.append({"role": "user", "content": turn["say"]})
        clock = ReplyClock()
        async for chunk in agent.generate(
            list(history), meta_info={"sequence_id": number, "turn_id": number}
        ):
            if isinstance(text := getattr(chunk, "data", None), str) and text.strip():
                clock.add(f" {text}")
        history.append({"role": "assistant", "content": clock.text})
        turns.append(clock.result())
        await asyncio.sleep(0.3)
    print(json.dumps({"turns": turns}))


logging.disable(logging.WARNING)
asyncio.run(main(json.load(sys.stdin)))
