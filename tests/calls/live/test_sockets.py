import asyncio
import socket

import uvicorn
from websockets.asyncio.client import connect

from calls.live.sockets import SocketProtocol, take_frames_early


async def test_sound_does_not_overtake_a_frame_that_is_still_being_dealt_with():
    got, early, is_busy = [], [], asyncio.Event()

    def take(frame):
        if isinstance(frame, bytes):
            early.append(frame)
            got.append(frame)
        return isinstance(frame, bytes)

    async def app(scope, receive, send):
        await receive()
        take_frames_early(scope, take)
        await send({"type": "websocket.accept"})
        while (message := await receive())["type"] == "websocket.receive":
            if message.get("text"):
                is_busy.set()
                await asyncio.sleep(0.05)
            got.append(message.get("text") or message["bytes"])
            await send({"type": "websocket.send", "text": "done"})

    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, ws=SocketProtocol, lifespan="off", log_config=None))
    serving = asyncio.create_task(server.serve([listener]))
    async with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}") as line:
        await line.send("start")
        await is_busy.wait()
        await line.send(b"first")
        assert [await line.recv(), await line.recv()] == ["done", "done"]
        await line.send(b"second")
    server.should_exit = True
    await serving
    assert got == ["start", b"first", b"second"]
    assert early == [b"second"]
