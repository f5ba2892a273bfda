"""Small flows for the tests of Check."""

END = {"id": "z", "kind": "end", "line": "Bye."}
TOOL = {"name": "look_up", "url": "https://shop.example/orders/{order}"}


def flow(*steps, **keys):
    return {"format": 1, "name": "F", "steps": [*steps, END], **keys}


def step(kind, *paths, id="a", **keys):
    return {"id": id, "kind": kind, **({"paths": list(paths)} if paths else {}), **keys}


def line(*paths, **keys):
    return step("line", *(paths or [always()]), **keys)


def ask(*paths, name="ok", type="yes_no", **keys):
    return step("ask", *paths, **{"line": "Well?", "answer": {"name": name, "type": type}, **keys})


def always(to="z", **keys):
    return {"to": to, "when": "always", **keys}


def ai(to="z", **keys):
    return {"to": to, "when": "ai", "condition": "The caller is done.", **keys}


def rule(field="_message", op="contains", value="bye", to="z", **keys):
    return {"to": to, "when": "rule", "rules": [{"field": field, "op": op, "value": value}], **keys}
