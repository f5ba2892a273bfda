"""Secrets and limits in a whole chat, on a real server."""

import json
import logging
import re

import pytest
from asgiref.sync import async_to_sync
from django.db import OperationalError
from websockets.sync.client import connect

from calls.lifecycle import transitions
from calls.live import store
from calls.live.lease import HeldCall, LeaseLost
from calls.live.loop import TakenInput
from calls.models import Call, DoNotCall
from config.logs import Plain
from flows.engine import effects, inputs
from integrations.webhooks.models import Event, Webhook
from tests.support.chat_client import chat  # noqa: F401
from tests.support.llm_server import llm  # noqa: F401
from tests.support.stepped_call import ai, end, flow_of, line, reply, rule
from tests.support.whole_database import database

# ruff: noqa: F811

PIN = {"id": "pin", "kind": "keypad", "line": "PIN?", "save_as": "pin", "max_digits": 6, "secret": True}
TALK = reply("talk", rule("bye", "_message", "contains", "stop calling"), ai("bye"))
# Whatever parts their digits, and in words.
CARD = re.compile(r"4012\W*8888|8888\W*8888|5105\W*1051|four.{0,3}oh.{0,3}one", re.I)
THE_PIN = re.compile(
    r"(?<![\da-f.])7\W{0,2}3\W{0,2}6\W{0,2}4\W{0,2}1\W{0,2}9(?![\da-f])|seven.{0,3}three|७३६"
)


def test_a_card_and_a_pin_are_nowhere(chat, llm, workspace, caplog):
    caplog.set_level(logging.DEBUG, "calls")
    Webhook.objects.create(workspace=workspace, url="https://client.example/hook")
    llm.form = {"path": "none"}
    flow = flow_of(line("hi", None, rule("pin", "_message", "exists")), PIN, TALK, end())
    socket_url = chat.start(flow, **{"from": "+12025550142"}).json()["socket_url"]
    chat.say("Hello, my PIN is 736419")
    chat.say("736419")
    with connect(socket_url, proxy=None) as socket:
        chat.say("My card is 4012 8888 8888 1881")
        chat.say("That is four oh one two " + "eight " * 8 + "one eight eight one")
        chat.say("The PIN was seven three six four one nine, or 7, 3, 6, 4, 1, 9, or ७३६४१९")
        chat.post("events", {"event": "paid", "data": {"card": "4012888888881881", "pin": "736419"}})
        while_open = database()
        chat.say("Stop calling me about 4012-8888-8888-1881 and 736419")
        frames = list(socket)

    places = {
        "database": while_open + database(),
        "log": caplog.text,
        "models": json.dumps(llm.requests, ensure_ascii=False),
        "webhooks": "".join(Event.objects.values_list("body", flat=True)),
        "socket": "".join(frames),
        "api": json.dumps(chat.read(), ensure_ascii=False),
    }
    assert [name for name, text in places.items() if CARD.search(text) or THE_PIN.search(text)] == []
    assert [name for name, text in places.items() if "****1881" not in text] == ["log"]
    assert "Ended as opted_out" in caplog.text
    assert DoNotCall.objects.get().note == "Stop calling me about ****1881 and ****"


def test_a_card_in_two_messages_is_taken_out_of_what_was_stored(chat):
    chat.start(flow_of(line("talk", "Press 1.", rule("bye", "_message", "eq", "x")), end()))
    for words in ("Order 5105", "thanks, and here is how I will pay", "5105 1051", "0510 5100"):
        chat.say(words)
    said = [each["text"] for each in chat.read()["transcript"] if each["speaker"] == "caller"]
    assert (said[0], said[2:]) == ("Order 5105", ["****", "****5100"])
    assert not CARD.search(database())


def test_the_log_masks_a_card_in_an_error():
    record = logging.makeLogRecord({"msg": "Bad value %r", "args": ("4012 8888 8888 1881",)})
    assert Plain().format(record).endswith("Bad value '****1881'")


def test_a_chat_that_asks_for_a_person_is_told_that_nobody_is_free(chat):
    chat.start(flow_of(line("talk"), requests=["person"], settings={"handover_number": "+12025550199"}))
    assert chat.say("Let me talk to a human") == {
        "said": ["<no_person>"],
        "step": "talk",
        "outcome": "needs_person",
    }


def test_long_messages_make_requests_of_a_bounded_size_and_then_end_the_chat(chat, llm):
    llm.form = {"path": "none"}
    chat.start(flow_of(TALK, end(), settings={"max_turns": 8}))
    outcomes = [chat.say("la " * 3000)["outcome"] for _ in range(9)]
    assert outcomes == [None] * 8 + ["time_limit"]
    assert max(len(json.dumps(request)) for request in llm.requests) < 40_000


def test_events_cannot_make_a_calls_row_grow_without_bound(chat):
    chat.start()
    sent = [chat.post("events", {"event": "more", "data": {f"v{n}": "x" * 250_000}}) for n in range(4)]
    assert [response.status_code for response in sent] == [200, 200, 400, 400]
    assert "512 KB" in sent[-1].json()["detail"]
    assert list(chat.read()["collected_fields"]) == ["v0", "v1"]
    assert chat.say("gold")["outcome"] == "sold"


@pytest.fixture
def opting_out(transactional_db, make_agent):
    call = transitions.create_call(make_agent().published, "phone", to_number="+12025550142")
    lease = HeldCall.claim(call.pk)
    entry = TakenInput(inputs.Reading(id=1), [effects.OptOut("Stop calling me")])
    return lambda: async_to_sync(store.DatabaseStore(lease).save)(lease.state, [entry])


def test_an_opt_out_outlasts_any_outage(opting_out, monkeypatch):
    failures, query = iter(range(20)), store.query

    async def away(write):
        if next(failures, None) is not None:
            raise OperationalError
        return await query(write)

    monkeypatch.setattr(store, "RETRY_DELAYS", (0, 0))
    monkeypatch.setattr(store, "query", away)
    opting_out()
    assert DoNotCall.objects.get().phone == "+12025550142"


def test_an_opt_out_is_kept_though_another_process_has_taken_the_call(opting_out):
    Call.objects.update(owner="another")
    with pytest.raises(LeaseLost):
        opting_out()
    assert (DoNotCall.objects.get().phone, Call.objects.get().opted_out) == ("+12025550142", True)
