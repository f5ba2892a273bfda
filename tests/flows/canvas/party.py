"""A table booking with a rule, two AI paths and two ends."""

TOO_MANY = {"field": "party_size", "op": "gt", "value": 6}
PARTY = {
    "format": 1,
    "name": "Party",
    "opening": "speak",
    "steps": [
        {
            "id": "size",
            "kind": "ask",
            "line": "How many?",
            "answer": {"name": "party_size", "type": "number"},
        },
        {
            "id": "sort",
            "kind": "branch",
            "paths": [
                {"to": "refused", "when": "rule", "rules": [TOO_MANY]},
                {"to": "offer", "when": "always"},
            ],
        },
        {
            "id": "offer",
            "kind": "line",
            "line": "We have a table for {party_size}.",
            "paths": [
                {"to": "booked", "when": "ai", "condition": "They take it."},
                {"to": "refused", "when": "ai", "condition": "They turn it down."},
            ],
        },
        {"id": "booked", "kind": "end", "line": "See you.", "outcome": "booked"},
        {"id": "refused", "kind": "end", "line": "Goodbye.", "outcome": "not_booked"},
    ],
}


def routes(flow):
    """For each step, how and where it can go on, by a path or by the list."""
    found = {}
    for step, after in zip(flow["steps"], [*flow["steps"][1:], {"id": "?"}], strict=True):
        ways = [(path["when"], path["to"]) for path in step.get("paths", [])]
        falls = step["kind"] in ("say", "ask", "keypad", "set") and "always" not in dict(ways)
        found[step["id"]] = ways + [("always", after["id"])] * falls
    return found
