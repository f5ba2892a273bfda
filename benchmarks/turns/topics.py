"""Callpath's flow in these benchmarks: some topics, with a path from each to every other."""

from typing import Any


def flow(topics: int) -> dict[str, Any]:
    def path(at: int, to: int) -> dict[str, Any]:
        return {
            "id": f"{at}_{to}",
            "to": f"topic_{to}",
            "when": "ai",
            "condition": f"The caller wants topic {to}.",
        }

    def step(at: int) -> dict[str, Any]:
        paths = [path(at, to) for to in range(topics) if to != at]
        return {
            "id": f"topic_{at}",
            "kind": "reply",
            "instructions": f"Talk about topic_{at}.",
            "paths": paths,
        }

    steps = [step(at) for at in range(topics)]
    return {"format": 1, "name": "Topics", "opening": "speak", "settings": {"max_turns": 0}, "steps": steps}
