"""Reading a tool call that a model wrote as text, because its server didn't recognise the syntax."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from flows.engine.effects import ToolOffer
from integrations.llm import FunctionCall

LONGEST = 8_000
PARAMETER = re.compile(r"<parameter(?:=| name=)\"?([\w-]+)\"?>(.*?)</parameter>", re.S)


def read_call(text: str, tools: Sequence[ToolOffer]) -> FunctionCall | None:
    """None unless it plainly calls one of these tools."""
    named = [(at, tool) for tool in tools if (at := re.search(rf"\b{re.escape(tool.name)}\b", text))]
    if not named or len(text) > LONGEST:
        return None
    at, tool = min(named, key=lambda each: each[0].start())
    with suppress(ValueError, SyntaxError, RecursionError, TypeError):
        if (arguments := next(_arguments(text, at, tool), None)) is not None:
            return FunctionCall(tool.name, arguments if isinstance(arguments, str) else json.dumps(arguments))
    return None


def _arguments(text: str, name: re.Match[str], tool: ToolOffer) -> Iterator[Any]:
    before, after = text[: name.start()], text[name.end() :]
    if "{" in before:
        whole = _json(text)
        call = whole["function"] if isinstance(whole.get("function"), dict) else whole
        if tool.name in (call.get(key) for key in ("name", "tool", "tool_name", "function")):
            yield next((call[key] for key in ("arguments", "parameters", "args", "input") if key in call), {})
    elif pairs := PARAMETER.findall(after):
        types = {key: shape.get("type") for key, shape in tool.parameters.get("properties", {}).items()}
        yield {k: v.strip() if types.get(k, "string") == "string" else json.loads(v) for k, v in pairs}
    elif re.match(r"\(\s*(\w+\s*=|\))", after):
        yield _keywords(after)
    elif "{" in after:
        yield _json(after)


def _json(text: str) -> dict[str, Any]:
    found: dict[str, Any] = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    return found


def _keywords(text: str) -> dict[str | None, Any] | None:
    for end in re.finditer(r"\)", text):
        with suppress(SyntaxError):
            call = ast.parse(f"f{text[: end.end()]}", mode="eval").body
            if isinstance(call, ast.Call):
                return {each.arg: ast.literal_eval(each.value) for each in call.keywords}
    return None
