import asyncio
import random
import socket

import pytest
import uvicorn
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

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


@pytest.mark.parametrize("seed", range(5))
async def test_messages_come_whole_and_in_order_however_the_network_cuts_them(seed):
    chance, got, wire, sent = random.Random(seed), [], b"", []
    for _ in range(60):
        size = chance.choice([0, 5, 126, 300, 300, 640, 70_000])
        # Some look like a frame themselves, which a reader that lost its place would take for one.
        message = chance.choice(["a" * size, "é" * size, (b"\x82\xfe\0\x80" + bytes(132)) * (size // 136)])
        opcode, data = (
            (Opcode.TEXT, message.encode()) if isinstance(message, str) else (Opcode.BINARY, message)
        )
        frames = [Frame(opcode, data)]
        if chance.random() < 0.2:
            frames = [
                Frame(opcode, data[:200], fin=False),
                Frame(Opcode.PING, b""),
                Frame(Opcode.CONT, data[200:]),
            ]
        for frame in frames:
            plain = frame.serialize(mask=False)
            head = len(plain) - len(frame.data)
            unchanged = bytes([plain[0], plain[1] | 0x80]) + plain[2:head] + bytes(4) + frame.data
            wire += chance.choice([unchanged, frame.serialize(mask=True)])
        sent.append(message)

    async def app(scope, receive, send):
        await receive()
        take_frames_early(scope, lambda frame: got.append(frame) or True)
        await send({"type": "websocket.accept"})
        while (message := await receive())["type"] == "websocket.receive":
            got.append(message["text"] if "text" in message else message["bytes"])

    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, ws=SocketProtocol, lifespan="off", log_config=None))
    serving = asyncio.create_task(server.serve([listener]))
    async with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}", compression=None):
        (protocol,) = server.server_state.connections
        while wire:
            cut = chance.choice([1, 8, 136, 308, 1000, 100_000])
            protocol.data_received(wire[:cut])
            wire = wire[cut:]
            await asyncio.sleep(0)
        await asyncio.sleep(0.05)
        assert protocol._is_between_frames  # Or the library has changed, and every frame goes the slow way.
    server.should_exit = True
    await serving
    assert got == sent
