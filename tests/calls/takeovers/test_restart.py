"""Two real servers, which share PostgreSQL and Redis. Without those, one server plays both."""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from tests.support.help_line import HELP_LINE
from tests.support.install import MANAGE, Install, YesCaller, new_call, publish
from tests.support.staff import PASSWORD
from tests.support.stock import services

pytestmark = pytest.mark.database


@pytest.fixture
def install():
    with Install(**services() if os.environ.get("DATABASE_URL") else {}) as made:
        yield made


def test_one_of_many_claims_wins_and_the_chat_outlives_its_servers(install):
    started = [install.serve() for _ in range(2 if "REDIS_URL" in install.env else 1)]
    servers = one, two = install.wait_for(started[0]), install.wait_for(started[-1])
    one.api.patch("takeovers/settings/", json={"taken_by": "help_desk"}).raise_for_status()
    chat = one.api.post("calls/", json={"agent": publish(one, HELP_LINE), "channel": "chat"}).json()
    ours = f"takeovers/{chat['id']}"
    one.api.post(f"calls/{chat['id']}/messages/", json={"text": "4"}).raise_for_status()

    def claim(n):
        return servers[n % 2].api.post(f"{ours}/claim/", json={"name": f"Person {n}"}).status_code

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(claim, range(8)))
    assert sorted(answers) == [200] + [409] * 7, install.log.read_text()
    winner = {"name": f"Person {answers.index(200)}"}
    with connect(chat["socket_url"], proxy=None) as socket:
        two.api.post(f"{ours}/messages/", json=winner | {"text": "Hello."}).raise_for_status()
        while (frame := json.loads(socket.recv(20))).get("speaker") != "staff":
            pass
    assert (frame["name"], frame["text"]) == (winner["name"], "Hello.")

    for server in servers:
        server.kill()
        server.wait()
    three = install.wait_for(install.serve())
    assert three.api.post(f"{ours}/claim/", json={"name": "Late"}).status_code == 409
    back = three.api.post(f"{ours}/hand-back/", json=winner | {"step": "message"}).json()
    assert back["transcript"][-1]["text"] == "What shall I pass on?"


def test_staff_listen_from_the_board_of_another_server(install, browser):
    started = [install.serve() for _ in range(2 if "REDIS_URL" in install.env else 1)]
    one, two = install.wait_for(started[0]), install.wait_for(started[-1])
    install.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    install.start(*MANAGE, "createsuperuser", "--noinput", "--username=alice", "--email=a@example.com").wait()
    steps = [{"id": "talk", "kind": "line", "line": "Shall I go on with this?"}]
    call = new_call(one, publish(one, {"format": 1, "name": "Talker", "opening": "speak", "steps": steps}))
    with ThreadPoolExecutor(1) as pool, browser.new_context() as context:
        pool.submit(asyncio.run, YesCaller(call).run())
        try:
            page, frames = context.new_page(), []
            page.on("websocket", lambda socket: socket.on("framereceived", lambda sent: frames.append(sent)))
            page.goto(f"http://127.0.0.1:{two.port}/admin/live/")
            page.fill("[name=username]", "alice")
            page.fill("[name=password]", PASSWORD)
            page.press("[name=password]", "Enter")
            page.get_by_role("button", name="Listen in").click()
            for _ in range(150):
                if is_heard := any(isinstance(frame, bytes) and any(frame) for frame in frames):
                    break
                page.wait_for_timeout(200)
            page.get_by_role("button", name="Stop listening").click()
        finally:
            one.api.post(f"calls/{call['id']}/end/")
    assert is_heard
    [entry] = two.api.get("audit/?action=listened").json()["results"]
    assert (entry["actor"], entry["subject_id"]) == ("alice", call["id"])
