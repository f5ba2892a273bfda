"""A real OpenAI-compatible server on loopback, which answers as a test tells it to.

    llm.fills({"path": "go_to_book", "confidence": 0.9})   # the next request that sends a JSON schema
    llm.says("Which day suits you?")                       # the next streamed reply
    llm.says(Answer(text="Which", then="die"))

Each takes several answers, for requests in turn. An answer can be a function of the request's body. With
none left, `form` and `reply` answer: no path and no request, and "Okay."
"""

import contextlib
import json
import math
import re
import select
import threading
import uuid
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Answer:
    text: str | list[str] = ""  # a list is streamed stretch by stretch, and a text word by word
    keys: dict | None = None  # for a form: laid over null for every key of its schema
    tools: list[tuple[str, dict | str]] = field(default_factory=list)
    refusal: str | None = None
    finish: str | None = "stop"
    tokens: list[dict[str, float]] | None = None  # logprobs: each token's chance first, then its rivals'
    delay: float = 0  # before the first byte
    pause: float = 0  # after each stretch
    # After the text: "done", "die", "close" (cleanly, but early), "stall" or "blanks". "drop" sends nothing.
    then: str = "done"
    status: int = 200
    headers: dict = field(default_factory=dict)
    deltas: list[dict] = field(default_factory=list)  # streamed as they are, before the text
    body: bytes | dict | None = None  # sent in place of a completion


def error(status, message):
    return Answer(status=status, body={"error": {"message": message, "type": "invalid_request_error"}})


def blank_form(schema):
    kind = schema.get("type")
    if kind == "object":
        return {name: blank_form(each) for name, each in schema["properties"].items()}
    if "enum" in schema:
        return None if None in schema["enum"] else schema["enum"][-1]
    return None if "null" in kind else {"string": "It seemed so.", "number": 0.9}[kind]


def schema_in(body):
    return body.get("response_format", {}).get("json_schema", {}).get("schema")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # Clients give up on purpose.
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer_to(self, body)
        self.wait(answer.delay)
        if answer.then == "drop":
            self.close_connection = True
        elif answer.body is not None:
            self.send_whole(answer.status, answer.body, answer.headers)
        elif body.get("stream"):
            self.send_stream(answer, body)
        else:
            self.send_whole(200, self.completion(answer, body))

    def wait(self, seconds):
        if seconds and select.select([self.connection], [], [], seconds)[0]:
            self.server.hung_up.set()
            raise ConnectionError

    def send_whole(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def completion(self, answer, body):
        text, logprobs = "".join(answer.text), None
        if answer.keys is not None:
            text = json.dumps((blank_form(schema_in(body)) if schema_in(body) else {}) | answer.keys)
        if answer.tokens:
            tops = [[{"token": t, "logprob": math.log(p)} for t, p in each.items()] for each in answer.tokens]
            text = "".join(top[0]["token"] for top in tops)
            if body.get("logprobs"):
                logprobs = {"content": [top[0] | {"top_logprobs": top} for top in tops]}
        message = {"role": "assistant", "content": text, "refusal": answer.refusal}
        choice = {"index": 0, "message": message, "logprobs": logprobs, "finish_reason": answer.finish}
        return {"object": "chat.completion", "model": body["model"], "choices": [choice], "usage": USAGE}

    def send_stream(self, answer, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.send_delta({"role": "assistant", "content": "", "refusal": answer.refusal})
        for delta in answer.deltas:
            self.send_delta(delta)
        whole = self.completion(answer, body)["choices"][0]
        texts = re.findall(r"\s*\S+|\s+", whole["message"]["content"])
        if isinstance(answer.text, list):
            texts = answer.text
        if whole["logprobs"]:
            texts = [token["token"] for token in whole["logprobs"]["content"]]
        for index, text in enumerate(texts):
            logprobs = whole["logprobs"] and {"content": [whole["logprobs"]["content"][index]]}
            self.send_delta({"content": text}, logprobs=logprobs)
            self.wait(answer.pause)
        for index, (name, arguments) in enumerate(answer.tools):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            for part in ({"name": name, "arguments": ""}, {"arguments": text[:5]}, {"arguments": text[5:]}):
                self.send_delta({"tool_calls": [{"index": index, "id": f"call_{index}", "function": part}]})

        while answer.then in ("stall", "blanks") and not self.server.closing.is_set():
            self.wait(0.02)
            if answer.then == "blanks":
                self.send_delta({"content": " "})
        if answer.then == "done":
            self.send_delta({}, "tool_calls" if answer.tools else answer.finish)
            if body.get("stream_options"):
                self.send_event(json.dumps({"choices": [], "usage": USAGE}))
            self.send_event("[DONE]")
        if answer.then in ("done", "close"):
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def send_delta(self, delta, finish=None, logprobs=None):
        choice = {"index": 0, "delta": delta, "logprobs": logprobs, "finish_reason": finish}
        self.send_event(json.dumps({"object": "chat.completion.chunk", "choices": [choice]}))

    def send_event(self, data):
        event = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))

    def log_message(self, *args):
        pass


USAGE = {"prompt_tokens": 120, "completion_tokens": 12}


class LlmServer(ThreadingHTTPServer):
    """`requests` holds each body, and `received` its path, headers and port. Use it in a `with` block."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.form, self.reply = {}, "Okay."
        self.refuses = set()  # parameters that get a 400
        self.requests, self.received = [], []
        self.hung_up = threading.Event()  # a client closed its connection before the answer was over
        self.closing = threading.Event()
        self._forms, self._replies = deque(), deque()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def fills(self, *answers):
        self._forms.extend(answers)

    def says(self, *answers):
        self._replies.extend(answers)

    def answer_to(self, handler, body):
        self.requests.append(body)
        self.received.append((handler.path, handler.headers, handler.client_address[1]))
        if refused := self.refuses & body.keys():
            return error(400, f"Unsupported parameter: '{min(refused)}'.")
        is_a_reply = body.get("stream") and "response_format" not in body
        waiting, usual = (self._replies, self.reply) if is_a_reply else (self._forms, self.form)
        answer = waiting.popleft() if waiting else usual
        answer = answer(body) if callable(answer) else answer
        if isinstance(answer, dict):
            return Answer(keys=answer)
        return Answer(text=answer) if isinstance(answer, str) else answer

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def llm(settings):
    """The install's `openai` provider, pointed at a server of this test's own."""
    with LlmServer() as server:
        # A key of its own, so that nothing learned of an earlier server on this port carries over.
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = server.url, f"sk-test-{uuid.uuid4().hex}"
        yield server
