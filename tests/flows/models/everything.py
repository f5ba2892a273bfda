"""A flow with every kind of step and path, and most ways of writing a key."""

EVERYTHING = {
    "name": "Everything",
    "format": 1,
    "languages": ["en", "hi"],
    "welcome": {"en": "Hello {name}.", "hi": "नमस्ते {name}।"},
    "briefing": "Line one.\nLine two. ",
    "start": "intro",
    "variables": {
        "recipient_data.name": {"default": "there"},
        "recipient_data.size": {"type": "number", "default": 0, "required": True},
    },
    "requests": ["person", "repeat"],
    "on_request": {"person": "human"},
    "global_paths": [
        {
            "to": "bye",
            "when": "rule",
            "urgent": True,
            "rules": [{"field": "_message", "op": "eq", "value": "112"}],
        }
    ],
    "steps": [
        {"id": "intro", "kind": "say", "line": "Northwind here.", "paths": [], "position": [1.5, 2]},
        {
            "id": "talk",
            "paths": [
                {
                    "to": "sort",
                    "when": "ai",
                    "condition": "They have an order.",
                    "examples": ["I do"],
                    "collect": [{"name": "how", "choices": ["Post, signed", "Email"]}],
                },
                {"to": "bye", "when": "event", "event": "paid"},
            ],
            "kind": "reply",
            "instructions": "Help.",
            "samples": {"en": "Yes?"},
            "model": "small",
            "title": None,
        },
        {
            "id": "sort",
            "kind": "branch",
            "paths": [
                {
                    "to": "wait",
                    "when": "rule",
                    "match": "any",
                    "rules": [
                        {"field": "recipient_data.size", "op": "in", "value": [1, "2"]},
                        {"field": "how", "op": "not_exists"},
                    ],
                },
                {"to": "colour", "when": "always"},
            ],
        },
        {
            "id": "wait",
            "kind": "line",
            "hang_up_after_silence": 0,
            "paths": [{"to": "colour", "when": "always"}],
        },
        {
            "id": "colour",
            "kind": "ask",
            "line": "Which?",
            "answer": {"name": "colour", "choices": "red, blue"},
        },
        {"id": "sure", "kind": "confirm", "reads": ["colour"]},
        {"id": "pin", "kind": "keypad", "save_as": "pin", "finish_key": "", "secret": True},
        {"id": "send", "kind": "action", "tool": "order", "arguments": {"z": "{colour}", "a": 1e20, "b": ""}},
        {"id": "human", "kind": "transfer", "number": "+15550100"},
        {"id": "bye", "kind": "end", "line": "Bye.", "outcome": "done"},
    ],
    "tools": [
        {
            "name": "order",
            "method": "put",
            "url": "https://shop.example/o",
            "steps": ["send"],
            "parameters": {"type": "object"},
        }
    ],
    "sop": {"facts": {"add": "We open at nine."}},
    "models": {"decision": "builtin", "voices": {"en": {"voice": "amy"}}},
    "settings": {"voicemail": {"line": "Call us."}, "record": False, "words_to_interrupt": 0},
}
