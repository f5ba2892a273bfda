"""Flows, exports and texts of any size."""

import random
from itertools import pairwise
from typing import Any

from tests.flows.convert import sources
from tests.support.staff import FLOW

Document = dict[str, Any]
REPLIES = ("One.", "It's two.")
GOODS = ("kettle", "lamp", "ladder", "blanket", "radio", "mirror", "tent", "clock", "drill", "stool")


def flow(steps: int, name: str = "Catalogue", thanks: str = "Thank you.") -> Document:
    """The sample rows' question, whose "no" leads into a tree of menus. Each leaf goes back to its root."""
    menus = (steps - len(FLOW["steps"]) - 1) // 2
    made: list[Document] = []
    for n in range(menus):
        rules = [[{"field": f"pick{n}", "op": "eq", "value": key}] for key in (1, 2)]
        paths = [
            {"when": "rule", "to": f"s{2 * n + key}", "rules": rule} for key, rule in enumerate(rules, 1)
        ]
        made.append(
            {
                "id": f"s{n}",
                "kind": "ask",
                "line": f"For the {GOODS[n % len(GOODS)]} in aisle {n}, is it one or two?",
                "answer": {"name": f"pick{n}", "type": "number"},
                "paths": [*paths, {"when": "always", "to": "dropped"}],
            }
        )
    for n in range(menus, 2 * menus + 1):
        line = f"You chose {{pick{(n - 1) // 2}}}. {thanks}"
        made.append({"id": f"s{n}", "kind": "say", "line": line, "paths": [{"when": "always", "to": "s0"}]})
    first, *endings = FLOW["steps"]
    first = first | {"paths": [*first["paths"][:-1], {"id": "no", "to": "s0", "when": "always"}]}
    return FLOW | {"name": name, "steps": [first, *made, *endings]}


def turns(count: int) -> list[str]:
    """What a caller says to wander through that flow, and never end it."""
    return ["No.", *random.Random(count).choices(REPLIES, k=count - 1)]


def scenario(count: int) -> Document:
    said = [{"say": words} for words in turns(count)]
    return {
        "name": "Browses",
        "channel": "chat",
        "turns": [{"connect": True, "expect": {"step": "ask"}}, *said],
    }


def export(platform: str, nodes: int) -> Document:
    """Another platform's agent: a chain of questions, each with a way to the end."""
    names = [*(f"n{n}" for n in range(nodes)), "bye"]
    links = [(name, [(after, "Has answered"), ("bye", "Gives up")]) for name, after in pairwise(names)]
    prompt = "Ask what they think of the {}.".format
    if platform == "retell":
        talks = [
            sources.talk(name, prompt(name), edges=[sources.edge(*way) for way in ways])
            for name, ways in links
        ]
        return sources.retell(*talks, sources.ending("bye", "Goodbye."))
    if platform == "vapi":
        talks = [
            {"name": name, "type": "conversation", "prompt": prompt(name), "isStart": name == "n0"}
            for name, _ in links
        ]
        edges = [sources.link(name, to, type="ai", prompt=why) for name, ways in links for to, why in ways]
        return {
            "nodes": [*talks, {"name": "bye", "type": "tool", "tool": {"type": "endCall"}}],
            "edges": edges,
        }
    talks = [
        {
            "id": name,
            "prompt": prompt(name),
            "edges": [{"to_node_id": to, "condition": why} for to, why in ways],
        }
        for name, ways in links
    ]
    agent = sources.bolna_agent()
    tools = agent["agent_config"]["tasks"][0]["tools_config"]
    del tools["api_tools"]
    bye = {"id": "bye", "node_type": "static", "static_message": "Goodbye."}
    tools["llm_agent"]["llm_config"] = {"current_node_id": "n0", "nodes": [*talks, bye]}
    return agent


def sentences(count: int) -> list[str]:
    return [
        f"The {GOODS[n % len(GOODS)]} in aisle {n} costs ${n + 4}.50, and is back on 2027-03-{n % 28 + 1:02}."
        for n in range(count)
    ]


def manual(sections: int) -> str:
    return "\n\n".join(f"# Aisle {n}\n\n{text}" for n, text in enumerate(sentences(sections)))


def phones(count: int, first: int = 0) -> list[str]:
    return [f"+9196{n * 7919 % 10**8:08}" for n in range(first, first + count)]
