"""An agent that books tables, and an LLM that plays its callers from a list of lines."""

import json

GUEST = {"caller": "Maya, a regular guest.", "goal": "To book a table for four."}


def rule(name, to, field, op, value):
    return {"id": name, "to": to, "when": "rule", "rules": [{"field": field, "op": op, "value": value}]}


def end(name, title, line, outcome):
    return {"id": name, "kind": "end", "title": title, "line": line, "outcome": outcome}


def booking(url="https://cafe.example.invalid"):
    table = {"condition": "The caller wants to book a table.", "examples": ["A table, please."]}
    return {
        "format": 1,
        "name": "Cafe",
        "opening": "speak",
        "tools": [
            {"name": "free_tables", "method": "GET", "url": f"{url}/tables", "read_only": True},
            {"name": "book_table", "url": f"{url}/book"},
        ],
        "steps": [
            {"id": "menu", "kind": "line", "title": "Menu", "line": "How can I help?", "paths": [
                {"id": "table", "to": "size", "when": "ai", **table},
                {"id": "open", "to": "hours", "when": "ai", "condition": "The caller asks when we are open."},
            ]},
            {"id": "size", "kind": "ask", "title": "How many?", "line": "For how many?", "required": True,
             "answer": {"name": "size", "type": "number", "min": 3, "max": 12},
             "paths": [rule("large", "too_many", "size", "gt", 8)]},
            {"id": "look", "kind": "action", "title": "Look", "tool": "free_tables", "save_as": "free"},
            {"id": "book", "kind": "action", "title": "Book it", "tool": "book_table",
             "arguments": {"size": "{size}"}, "paths": [rule("failed", "sorry", "_result", "eq", "error")]},
            end("booked", "Booked", "You're booked.", "booked"),
            end("too_many", "Too many", "Please write to us.", "too_many"),
            end("sorry", "Not booked", "That didn't work.", "not_booked"),
            end("hours", "Hours", "From nine to five.", "told"),
        ],
    }  # fmt: skip


def acting(*lines):
    """Each caller says these in turn, then hangs up. They are content once they have heard of a booking."""

    def answer(body):
        messages = body["messages"]
        if body["response_format"]["json_schema"]["name"] == "caller_verdict":
            is_met = "You're booked." in messages[-1]["content"]
            return json.dumps(
                {"goal_met": is_met, "reason": "I got my table." if is_met else "I got no table."}
            )
        left = lines[sum(message["role"] == "assistant" for message in messages) :]
        return {"does": "speaks", "words": left[0]} if left else {"does": "hangs_up"}

    return answer
