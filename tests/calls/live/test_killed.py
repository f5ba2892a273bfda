"""A real `callpath serve`, killed outright and started again on the same home."""

import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.http_server import Server
from tests.support.killed_server import killed_afterwards
from tests.support.stepped_call import ask, flow_of, line, rule, tool


def test_chats_carry_on_and_no_tool_is_called_twice(callpath):
    key = callpath("createapikey", "Tests").stdout.splitlines()[-1]
    called = threading.Event()
    act = {"id": "act", "kind": "action", "tool": "save", "paths": [rule("sorry", "_result", "eq", "error")]}

    with (
        Server(lambda handler: called.set() or handler.server.closing.wait(60)) as shop,
        ThreadPoolExecutor() as pool,
    ):
        steps = ask("seats", "number"), ask("sure"), act, line("sorry", "Not saved: {seats} seats.")
        with killed_afterwards(callpath, key) as api:
            agent = api.post(
                "agents/", json={"flow": flow_of(*steps, tools=[tool("save", url=shop.url)])}
            ).json()
            api.post(f"agents/{agent['id']}/publish/", json={})
            idle, busy = (
                api.post("calls/", json={"agent": agent["id"], "channel": "chat"}).json()["id"] for _ in "12"
            )
            for call in (idle, busy):
                api.post(f"calls/{call}/messages/", json={"text": "four"})
            pool.submit(api.post, f"calls/{busy}/messages/", json={"text": "yes"})
            assert called.wait(30)

        with killed_afterwards(callpath, key) as api:
            assert api.post(f"calls/{idle}/messages/", json={"text": "Hmm"}).json()["said"] == ["sure?"]
            assert api.post(f"calls/{busy}/messages/", json={"text": "Hello?"}).json()["step"] == "sorry"
            call = api.get(f"calls/{busy}/").json()

    assert [said["text"] for said in call["transcript"]][:5] == [
        "seats?",
        "four",
        "sure?",
        "yes",
        "Not saved: 4 seats.",
    ]
    assert ([tool_call["status"] for tool_call in call["tool_calls"]], len(shop.received)) == (["error"], 1)


def test_a_chat_that_is_killed_inside_a_part_carries_on_there(callpath):
    key = callpath("createapikey", "Tests").stdout.splitlines()[-1]
    verify = flow_of(ask("seats", "number"), ask("sure"), {"id": "bye", "kind": "end", "line": "For {name}."})
    who = {"id": "who", "kind": "part", "part": "p", "inputs": {"name": "{first}"}, "save_as": "got"}
    flow = flow_of(
        who,
        line("done", "{got.seats} for {first}."),
        parts={"p": verify},
        variables={"first": {"private": True}},
    )
    with killed_afterwards(callpath, key) as api:
        agent = api.post("agents/", json={"flow": flow}).json()["id"]
        api.post(f"agents/{agent}/publish/", json={})
        call = api.post("calls/", json={"agent": agent, "channel": "chat", "data": {"first": "Maya"}}).json()[
            "id"
        ]
        assert api.post(f"calls/{call}/messages/", json={"text": "four"}).json()["step"] == "who.sure"

    with killed_afterwards(callpath, key) as api:
        assert api.post(f"calls/{call}/messages/", json={"text": "yes"}).json()["said"] == [
            "For Maya.",
            "4 for Maya.",
        ]
