"""A flow whose chats reach a person."""

FAILED = {"to": "message", "when": "rule", "rules": [{"field": "_result", "op": "eq", "value": "error"}]}
HELP_LINE = {
    "format": 1,
    "name": "Help line",
    "opening": "speak",
    "steps": [
        {
            "id": "size",
            "kind": "ask",
            "line": "How many boxes?",
            "answer": {"name": "boxes", "type": "number"},
        },
        {
            "id": "desk",
            "kind": "transfer",
            "line": "I'll get a colleague.",
            "number": "+12025550177",
            "brief": "They have {boxes} boxes.",
            "paths": [FAILED],
        },
        {
            "id": "message",
            "kind": "ask",
            "line": "What shall I pass on?",
            "answer": {"name": "note", "type": "text"},
        },
        {"id": "bye", "kind": "end", "line": "Thank you.", "outcome": "noted"},
    ],
}
