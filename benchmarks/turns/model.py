"""A loopback model that answers each contender in the form that it asks for, at the same pace."""

import asyncio
import json
import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn

from benchmarks.turns.plan import NAMES

REASON = (
    "The caller plainly asked to hear about this topic, which matches that path's condition and no other."
)
CHARACTERS_A_TOKEN = 4


def answer(body: dict[str, Any]) -> tuple[str | None, str]:
    """The tool to call, if any, and the text or the arguments."""
    messages = body["messages"]
    words = next((str(m["content"]) for m in reversed(messages) if m["role"] == "user"), "")
    for number, name in enumerate(NAMES):
        words = words.replace(f"I want {name}", f"I want topic_{number}")
    wanted = (re.findall(r"I want (topic_\d)", words) or ["nothing"])[-1]
    if schema := body.get("response_format", {}).get("json_schema", {}).get("schema"):
        names = schema["properties"].get("path", {}).get("enum", ())
        path = next((name for name in names if wanted in name), "none")
        given = {"path": path, "reasoning": REASON, "confidence": 0.9}
        return None, json.dumps({key: given.get(key) for key in schema["properties"]})
    tools = {tool["function"]["name"]: tool["function"] for tool in body.get("tools") or []}
    if name := next((name for name in tools if wanted in name or name == "stay_on_current_node"), None):
        given = {"reasoning": REASON, "confidence": 0.9}
        return name, json.dumps({key: given[key] for key in tools[name]["parameters"].get("properties", {})})
    topic = re.findall(r"Talk about (topic_\d)", json.dumps(messages))[-1]
    return None, f"Well then, here is all that I know about {topic}."


async def read(receive: Any) -> bytes:
    data, more = b"", True
    while more:
        part = await receive()
        data, more = data + part.get("body", b""), part.get("more_body", False)
    return data


def application(first_token: float, token: float, more: str = "") -> Any:
    """`more` is added to each reply."""

    async def respond(scope: Any, receive: Any, send: Any) -> None:
        if not (data := await read(receive)).endswith(b"}"):
            return  # The request was cancelled.
        body = json.loads(data)
        tool, text = answer(body)
        text += "" if text.startswith("{") else more
        tokens = re.findall(f".{{1,{CHARACTERS_A_TOKEN}}}", text)

        async def write(text: str, more: bool = True) -> None:
            await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

        async def event(delta: dict[str, Any], finish: str | None = None) -> None:
            choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
            await write(f"data: {json.dumps({'id': 'a', 'model': body['model'], 'choices': choices})}\n\n")

        await asyncio.sleep(first_token)
        kind = b"text/event-stream" if body.get("stream") else b"application/json"
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", kind)]})
        if not body.get("stream"):
            await asyncio.sleep(token * (len(tokens) - 1))
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            return await write(json.dumps({"model": body["model"], "choices": [choice]}), more=False)
        if tool:
            await asyncio.sleep(token * (len(tool) // CHARACTERS_A_TOKEN))
            call = {"index": 0, "id": f"call_{len(body['messages'])}", "type": "function"}
            await event({"tool_calls": [call | {"function": {"name": tool, "arguments": ""}}]})
        began = time.monotonic()
        for number, each in enumerate(tokens, 1):
            await event(
                {"tool_calls": [{"index": 0, "function": {"arguments": each}}]} if tool else {"content": each}
            )
            await asyncio.sleep(began + number * token - time.monotonic())
        await event({}, "tool_calls" if tool else "stop")
        await write("data: [DONE]\n\n", more=False)

    return respond


@contextmanager
def serving_application(respond: Any) -> Iterator[str]:
    config = uvicorn.Config(respond, lifespan="off", log_level="error", timeout_keep_alive=60)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        server.should_exit = True
        thread.join()
