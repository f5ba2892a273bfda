"""The remote models and the carrier's API, on loopback: python -m benchmarks.load.models"""

import asyncio
import json
import random
import sys
from typing import Any

import numpy as np

from benchmarks.turns import model

TOPICS = 3
SECONDS_A_CHARACTER = 0.06
MORE = " Is there anything else that you would like to hear about?"
TONE = (6000 * np.sin(np.arange(24_000 * 30) / 10)).astype("<i2").tobytes()
chat = model.application(first_token=0.3, token=0.01, more=MORE)


async def respond(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"].endswith("/chat/completions"):
        return await chat(scope, receive, send)
    data, kind = await model.read(receive), b"application/json"
    await asyncio.sleep(0.1)
    if not data and scope["method"] == "POST":
        return  # The request was cancelled.
    if scope["path"].endswith("/transcriptions"):
        body = json.dumps({"text": f"I want topic_{random.randrange(TOPICS)}."}).encode()
    elif scope["path"].endswith("/speech"):
        seconds = len(json.loads(data)["input"]) * SECONDS_A_CHARACTER
        body, kind = TONE[: 2 * round(24_000 * seconds)], b"audio/pcm"
    else:
        body = b'{"status": "in-progress"}'
    headers = [(b"content-type", kind), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": body})


if __name__ == "__main__":
    with model.serving_application(respond) as url:
        print(url, flush=True)
        sys.stdin.read()
