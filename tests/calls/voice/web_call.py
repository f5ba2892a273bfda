"""For calls from a web page."""

import time

import pytest

FLOW = {
    "format": 1,
    "name": "Desks",
    "opening": "speak",
    "steps": [
        {
            "id": "desk",
            "kind": "line",
            "line": "We have a desk for sales, and another for refunds. " * 8,
            "paths": [
                {
                    "to": "code",
                    "when": "rule",
                    "rules": [{"field": "_message", "op": "contains", "value": "refund"}],
                }
            ],
        },
        {"id": "code", "kind": "keypad", "line": "Your code?", "save_as": "code", "max_digits": 2},
        {"id": "bye", "kind": "end", "line": "<b>Thanks.</b>", "outcome": "refunded"},
    ],
}


def keypad(name):
    return {"id": name, "kind": "keypad", "line": f"The {name}?", "save_as": name, "max_digits": 1}


def ended(api, call):
    for _ in range(600):
        if (stored := api.get(f"/api/v1/calls/{call['id']}/").json())["status"] == "ended":
            return stored
        time.sleep(0.1)
    pytest.fail("The call didn't end.")
