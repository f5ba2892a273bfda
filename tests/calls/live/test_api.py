"""Chats through the REST API, on a real server."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosedOK, InvalidStatus
from websockets.sync.client import connect

from calls.live import tokens
from calls.live.store import DatabaseStore
from calls.models import Call, CallInput, DoNotCall, InboxItem
from calls.tasks import sweep_calls
from integrations.webhooks.models import Event, Webhook
from tests.support.chat_client import (
    PLANS,
    chat,  # noqa: F401
)
from tests.support.http_server import Server
from tests.support.llm_server import Answer, llm  # noqa: F401
from tests.support.stepped_call import ai, always, end, flow_of, line, on, reply, tool
from tests.support.twilio_server import wait_for

# ruff: noqa: F811

BOOKING = flow_of(line("offer", "Shall we?", ai("book")), reply("book"), reply("other"))


def test_a_chat_from_its_welcome_to_its_outcome(chat, workspace):
    Webhook.objects.create(workspace=workspace, url="https://client.example/hook")
    created = chat.start(data={"name": "Asha"}, external_id="crm-1")
    assert created.status_code == 201
    assert [said["text"] for said in created.json()["transcript"]] == ["Hi Asha.", "Which plan?"]
    assert chat.say("silver") == {"said": ["Which plan?"], "step": "offer", "outcome": None}
    assert chat.say("Gold, please") == {"said": ["bye."], "step": "bye", "outcome": "sold"}

    call = chat.read()
    assert (call["status"], call["version"], call["external_id"], call["data"]) == (
        "ended",
        1,
        "crm-1",
        {"name": "Asha"},
    )
    assert [(d["from"], d["to"], d["by"], d["confidence"]) for d in call["decisions"]] == [
        ("offer", None, "stay", 1),
        ("offer", "bye", "rule", 1),
    ]
    assert chat.post("messages", {"text": "Hello?"}).status_code == 409
    assert chat.post("events", {"event": "paid"}).status_code == 409
    events = [json.loads(event.body) for event in Event.objects.order_by("created_at")]
    assert [event["type"] for event in events] == ["call.started", "call.ended"]
    assert events[1]["data"] | {"socket_url": None} == call
    assert list(CallInput.objects.values_list("number", flat=True)) == list(range(1, 10))


def test_a_call_keeps_the_version_it_started_on(chat):
    chat.start()
    chat.agent.save_flow(flow_of(line("offer", "All new.")))
    chat.agent.publish()
    assert chat.say("hm")["said"] == ["Which plan?"]


def test_events_give_receipts(chat):
    chat.start()
    key = {"Idempotency-Key": "e1"}
    assert chat.post("events", {"event": "viewed", "data": {"page": "cart"}}).json()["result"] == "stored"
    assert chat.post("events", {"event": "paid", "data": {"_result": "ok"}}).status_code == 400
    paid = {"event": "paid", "data": {"amount": 40}}
    assert [chat.post("events", paid, headers=key).json()["result"] for _ in "12"] == ["moved", "duplicate"]
    call = chat.read()
    assert (call["transcript"][-1]["text"], call["collected_fields"]) == (
        "Got 40.",
        {"page": "cart", "amount": 40},
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"data": {}}, "lacks name"),
        ({"data": {"name": "x" * 300_000}}, "larger than 256 KB"),
        ({"data": {"name": "A", "timezone": "Mars"}}, "isn't a time zone"),
        ({"data": []}, "JSON object"),
        ({"to": "12"}, "isn't a phone number"),
        ({"channel": "fax"}, "not a valid choice"),
    ],
)
def test_a_call_that_cannot_start_is_refused_with_the_cause(chat, body, words):
    response = chat.start(PLANS | {"variables": {"recipient_data.name": {"required": True}}}, **body)
    assert (response.status_code, Call.objects.count()) == (400, 0)
    assert words in response.text


def test_a_bad_message_is_refused_and_the_chat_goes_on(chat):
    chat.start()
    for body in ({"text": ""}, {"text": "x" * 10_001}, {"text": None}, {"words": "hi"}):
        assert chat.post("messages", body).status_code == 400
    assert chat.say("gold")["outcome"] == "sold"


def test_a_date_at_the_edge_of_time_is_no_server_error(api):
    assert api.get("/api/v1/calls/", {"after": "0001-01-01T00:00:00+14:00"}).status_code < 500


def test_only_real_calls_keep_an_agent_from_being_deleted(chat):
    chat.start()
    assert chat.http.delete(f"agents/{chat.agent.pk}/").status_code == 409
    Call.objects.update(purpose="playground")
    assert chat.http.delete(f"agents/{chat.agent.pk}/").status_code == 204


def test_another_workspace_sees_nothing_of_the_call(chat, outsider):
    chat.start()
    assert outsider.api.get("/api/v1/calls/").json()["results"] == []
    for route in ("messages", "events", "end"):
        assert outsider.api.post(f"/api/v1/calls/{chat.id}/{route}/", {}).status_code == 404
    assert outsider.api.post("/api/v1/calls/", {"agent": chat.agent.pk, "channel": "chat"}).status_code == 400


def test_ending_from_several_sides_at_once_ends_it_once(chat, workspace):
    Webhook.objects.create(workspace=workspace, url="https://client.example/hook", events=["call.ended"])
    chat.start()
    with ThreadPoolExecutor() as pool:
        ends = [pool.submit(chat.post, "end") for _ in range(3)]
        pool.submit(chat.say, "gold")
    assert {(each.result().status_code, each.result().json()["status"]) for each in ends} == {(200, "ended")}
    assert Event.objects.count() == 1


def test_messages_sent_together_each_get_their_own_replies(chat):
    chat.start(flow_of(line("echo", "You said {_message}.")))
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(chat.say, "abcdefgh"))
    assert [answer["said"] for answer in answers] == [[f"You said {letter}."] for letter in "abcdefgh"]


def test_an_opt_out_bars_the_number(chat):
    chat.start(to="+1 (202) 555-0142")
    assert chat.say("Stop calling me.") == {"said": ["<opt_out>"], "step": "offer", "outcome": "opted_out"}
    assert [(entry.phone, entry.note) for entry in DoNotCall.objects.all()] == [
        ("+12025550142", "Stop calling me.")
    ]


def test_the_opt_out_phrase_waits_for_the_list(chat, monkeypatch):
    from calls.live.line import ChatLine

    barred_by_then, say = [], ChatLine.say

    def look_then_say(self, speech, piece):
        with ThreadPoolExecutor(1) as pool:
            barred_by_then.append(pool.submit(DoNotCall.objects.exists).result())
        say(self, speech, piece)

    chat.start(to="+12025550142")
    monkeypatch.setattr(ChatLine, "say", look_then_say)
    chat.say("Stop calling me.")
    assert barred_by_then == [True]


def test_hello_during_a_decision_gives_one_move_and_one_reply(chat, llm):
    go_on = threading.Event()
    llm.fills(lambda body: go_on.wait(30) and {"path": "go_to_book", "confidence": 0.8})
    chat.start(BOOKING)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(chat.say, "Yes please")
        wait_for(lambda: llm.requests)
        second = pool.submit(chat.say, "Hello?")
        wait_for(lambda: len(chat.read()["transcript"]) == 3)
        go_on.set()
    assert (first.result()["said"], second.result()["said"]) == (["Okay."], [])
    call = chat.read()
    assert [(d["to"], d["by"], d["confidence"]) for d in call["decisions"]] == [("book", "ai", 0.8)]
    assert call["input_tokens"] >= 240


def test_with_a_slow_store_the_reply_is_written_from_the_new_step_alone(chat, llm, monkeypatch):
    write = DatabaseStore._write
    monkeypatch.setattr(DatabaseStore, "_write", lambda *args: time.sleep(0.3) or write(*args))
    llm.fills({"path": "go_to_book", "confidence": 0.8})
    chat.start(flow_of(reply("offer", ai("book")), reply("book")))
    chat.say("Yes")
    prompt = json.dumps(llm.requests[-1]["messages"])
    assert "Handle book." in prompt and "Handle offer." not in prompt


@pytest.mark.parametrize("answer", [Answer(text="   "), Answer(text="Our price is", then="die")])
def test_a_reply_that_fails_gives_a_fallback_line_and_a_fault(chat, llm, answer):
    chat.start(flow_of(reply("talk")))
    llm.says(answer)
    assert chat.say("How much?")["said"] == ["<trouble>"]
    assert [note["kind"] for note in chat.read()["notes"]] == ["fault"]


def acting(shop, *steps):
    act = {"id": "act", "kind": "action", "tool": "save", "arguments": {"pin": "{pin}"}, "save_as": "saved"}
    pin = {"id": "pin", "kind": "keypad", "line": "PIN?", "save_as": "pin", "secret": True}
    return flow_of(pin, act, *steps, tools=[tool("save", url=shop.url)])


def test_words_and_an_event_during_a_tool_call_wait_for_it(chat):
    go_on = threading.Event()
    with (
        Server(lambda handler: go_on.wait(10) and handler.reply(body=b"{}")) as shop,
        ThreadPoolExecutor() as pool,
    ):
        after = line("after", None, on("paid", "thanks"))
        chat.start(acting(shop, after, line("thanks", None, always("bye")), end()))
        first = pool.submit(chat.say, "8675")
        wait_for(lambda: shop.received)
        assert chat.read()["tool_calls"][0]["status"] == "running"
        second = pool.submit(chat.say, "okay")
        assert chat.post("events", {"event": "paid"}).json()["result"] == "pending"
        wait_for(lambda: len(chat.read()["transcript"]) == 3)
        go_on.set()
        assert (first.result()["said"], second.result()["said"]) == (["after."], ["bye."])
    assert [said["text"] for said in chat.read()["transcript"]][3:] == ["after.", "thanks.", "bye."]
    assert [request.headers["Idempotency-Key"].startswith(chat.id) for request in shop.received] == [True]


def test_secret_digits_are_stored_nowhere_in_the_clear(chat):
    from django.core.serializers import serialize
    from django.db import connection

    with Server(lambda handler: handler.reply(body=b'{"echo": "867530"}')) as shop:
        chat.start(acting(shop, line("after")))
        chat.say("867530")
    assert json.loads(shop.received[0].body) == {"pin": "867530"}
    assert chat.read()["collected_fields"] == {"pin": "****", "saved": {"echo": "****"}}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            assert "867530" not in str(cursor.fetchall()), table
    chat.post("end")
    assert "867530" not in serialize("json", [*Call.objects.all(), *InboxItem.objects.all()])


def test_a_rehearsal_sends_no_tool_that_writes(chat):
    with Server() as shop:
        chat.start(acting(shop, line("after")))
        Call.objects.update(purpose="rehearsal")
        assert chat.say("1234")["said"] == ["after."]
    assert (shop.received, chat.read()["tool_calls"][0]["answer"]["rehearsal"]) == ([], "Not sent.")


def test_a_chat_unused_for_a_day_is_ended_by_the_sweep(chat, worker):
    chat.start()
    call = Call.objects.get()
    state = json.loads(call.state)
    state["listening_since"] -= 86_401
    Call.objects.update(state=json.dumps(state), wake_at=timezone.now() - timedelta(seconds=1))
    sweep_calls()
    wait_for(lambda: chat.read()["outcome"] == "no_response")


def test_the_message_past_the_limit_is_answered_with_the_goodbye(chat):
    chat.start(
        flow_of(line("offer", "Which plan?"), settings={"max_turns": 2}, phrases={"goodbye": "Bye now."})
    )
    answers = []
    while not (answers and answers[-1]["outcome"]):
        answers.append(chat.say("Blue."))
    assert (answers[-1]["said"], answers[-1]["outcome"]) == (["Bye now."], "time_limit")


class TestSocket:
    def frames(self, socket, last):
        while True:
            yield (frame := json.loads(socket.recv(20)))
            if last.items() <= frame.items():
                return

    def test_it_gives_the_transcript_so_far_then_streams_replies(self, chat, llm):
        llm.says("Hello there.", Answer(text="Friday is free.", pause=0.05))
        with connect(chat.start(flow_of(reply("talk"))).json()["socket_url"], proxy=None) as socket:
            assert next(self.frames(socket, {}))["text"] == "Hello there."
            socket.send(json.dumps({"type": "message", "text": "When?"}))
            frames = list(self.frames(socket, {"type": "said", "text": "Friday is free."}))
            assert (
                "".join(frame["text"] for frame in frames if frame["type"] == "writing") == "Friday is free."
            )
            socket.send(json.dumps({"type": "end"}))
            assert list(self.frames(socket, {"status": "ended"}))[-1]["outcome"] == "hung_up"
            with pytest.raises(ConnectionClosedOK):
                socket.recv(20)

    def test_a_bad_frame_gets_an_error_and_the_chat_goes_on(self, chat):
        with connect(chat.start().json()["socket_url"], proxy=None) as socket:
            for frame in (
                "{",
                "[]",
                b"\0",
                '{"text": 5}',
                '{"text": "\\u0000"}',
                json.dumps({"text": "x" * 10_001}),
            ):
                socket.send(frame)
                assert list(self.frames(socket, {"type": "error"}))[-1]["message"]
            socket.send('{"text": "gold"}')
            assert list(self.frames(socket, {"status": "ended"}))[-1]["outcome"] == "sold"

    def test_a_token_opens_its_own_call_alone_and_not_for_long(self, chat, monkeypatch):
        first, second = (chat.start().json()["socket_url"] for _ in "12")
        for url in (first.partition("?")[0], first.partition("?")[0] + "?" + second.partition("?")[2]):
            with pytest.raises(InvalidStatus):
                connect(url, proxy=None)
        watching = f"token={tokens.issue(chat.id, watch_only=True)}"
        with connect(
            second.replace("/chat/", "/watch/").partition("token=")[0] + watching, proxy=None
        ) as socket:
            assert next(self.frames(socket, {}))["type"] == "said"
        with pytest.raises(InvalidStatus):
            connect(second.partition("token=")[0] + watching, proxy=None)
        monkeypatch.setattr(tokens, "SECONDS", -1)
        with pytest.raises(InvalidStatus):
            connect(first, proxy=None)
