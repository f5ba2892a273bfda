"""Callpath's own time in a stored turn: from the caller's words to the next line, less the reader's."""

import asyncio
import json
import statistics
from typing import Any

from benchmarks.turns.with_callpath import published, talk

# isort: split
from calls.lifecycle.transitions import create_call
from calls.understanding.mind import Mind
from flows.engine.effects import Understand
from flows.engine.inputs import Answer, Reading

ROUNDS = 60
DATA = {
    "balance": 480.5,
    "born": "1985-03-04",
    "slots": [{"day": day, "time": f"{hour}:00"} for day in ("Monday", "Tuesday") for hour in range(9, 17)],
}
# What the caller says, the value in it, and how the next line begins.
ROUND = {
    "It's the fourth of March, 1985.": ("1985-03-04", "You owe"),
    "Make it 20 dollars.": (20, "I can take"),
    "I can do 150 dollars.": (150, "I have"),
    "Monday at 10:00 suits me.": ("Monday at 10:00", "Your date of birth"),
}


def rule(to: str, field: str, value: Any) -> dict[str, Any]:
    return {"to": to, "when": "rule", "rules": [{"field": field, "op": "eq", "value": value}]}


def ask(name: str, line: str, **answer: Any) -> dict[str, Any]:
    return {"id": name, "kind": "ask", "line": line, "answer": {"name": name, **answer}}


VERIFY = {
    "format": 1,
    "name": "Verify",
    "variables": {"recipient_data.born": {"type": "date", "private": True}},
    "steps": [
        ask("dob", "Your date of birth?", type="date", private=True)
        | {"paths": [rule("yes", "dob", "{recipient_data.born}"), {"to": "no", "when": "always"}]},
        {"id": "yes", "kind": "end", "outcome": "verified"},
        {"id": "no", "kind": "end", "outcome": "refused"},
    ],
}
FLOW = {
    "format": 1,
    "name": "Payment",
    "opening": "speak",
    "settings": {"max_turns": 0},
    "variables": {
        "recipient_data.balance": {"type": "money", "private": True},
        "recipient_data.born": {"type": "date", "private": True},
    },
    "schedules": {"office": {"hours": {"monday": ["09:00-17:00"]}, "holidays": "US"}},
    "parts": {"verify": VERIFY},
    "steps": [
        {"id": "who", "kind": "part", "part": "verify", "inputs": {"born": "{recipient_data.born}"}}
        | {
            "save_as": "identity",
            "paths": [rule("terms", "_result", "verified"), {"to": "bye", "when": "always"}],
        },
        {"id": "terms", "kind": "set", "values": {"least": "round(recipient_data.balance * 0.2, 2)"}},
        ask(
            "amount",
            "You owe {recipient_data.balance}. How much can you pay?",
            type="money",
            min="{least}",
            max="{recipient_data.balance}",
        )
        | {"invalid_line": "I can take {least} or more. How much?"},
        ask(
            "slot",
            "I have {_choices}. Which suits you?",
            type="choice",
            choices_from="recipient_data.slots",
            label="{item.day} at {item.time}",
        ),
        {"id": "hours", "kind": "branch"}
        | {"paths": [rule("who", "_schedule.office.open", True), {"to": "who", "when": "always"}]},
        {"id": "bye", "kind": "end", "line": "Goodbye."},
    ],
}


async def read_at_once(self: Mind, effect: Understand) -> Reading:
    return Reading(id=effect.id, answer=Answer(value=ROUND[effect.text][0]))


if __name__ == "__main__":
    Mind.understand = read_at_once  # type: ignore[method-assign]
    said = list(ROUND) * ROUNDS
    timed = asyncio.run(talk(create_call(published(FLOW), "web", data=DATA), said, 0.06))
    for words, (_, _, line) in zip(said, timed, strict=True):
        if not line.startswith(ROUND[words][1]):
            raise SystemExit(f"After {words!r} the line was {line!r}.")
    own = [ms for ms, _, _ in timed[len(ROUND) :]]
    print(json.dumps({"p50": statistics.median(own), "p95": statistics.quantiles(own, n=20)[-1]}))
