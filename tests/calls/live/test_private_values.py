"""Private values in a whole chat, on a real server."""

import json
import logging
import re

from websockets.sync.client import connect

from calls.models import Call
from calls.review import replays
from integrations.webhooks.models import Event, Webhook
from tests.support.chat_client import chat  # noqa: F401
from tests.support.http_server import Server
from tests.support.llm_server import Answer, llm, schema_in  # noqa: F401
from tests.support.stepped_call import ai, always, ask, end, flow_of, line, reply, rule, tool
from tests.support.whole_database import database

# ruff: noqa: F811

# Each as it is stored, and as it is said. Encrypted text and ids can hold any few digits, so these are long.
SAID = re.compile(r"1980-03-04|march (fourth|4)|nineteen eighty|(?<![\w.-])3/4/(19)?80|july 9th", re.I)
SENT = re.compile(
    r"512\W?44\W?9087|five one two|lupus erythematosus|86,?420\.5|43,?210\.25|locker-combination", re.I
)
RECORD = {
    "ssn": "512-44-9087",
    "notes": {"ill": "lupus erythematosus"},
    "note": "SSN 512449087",
    "name": "Maya",
}
BORN = {"name": "dob", "type": "date", "private": True}


def clinic(url):
    verify = flow_of(ask("dob", "date", answer=BORN, skip_if_answered=True), end(outcome="verified"))
    find = {
        "id": "find",
        "kind": "action",
        "tool": "find",
        "arguments": {"dob": "{identity.dob}", "owed": "{owed}"},
        "save_as": "patient",
        "keep": ["ssn", "notes", "note", "name"],
        "private": ["ssn", "notes.ill"],
    }
    return flow_of(
        line("hi", None, always("who")),
        {"id": "who", "kind": "part", "part": "verify", "save_as": "identity"},
        find,
        {"id": "sums", "kind": "set", "values": {"half": "recipient_data.owed / 2"}},
        {"id": "tell", "kind": "say", "line": "You have {patient.notes.ill}, and owe {half}."},
        reply(
            "talk", rule("bye", "patient.ssn", "eq", "000"), ai("bye"), instructions="Help {patient}, {owed}."
        ),
        end(),
        parts={"verify": verify},
        tools=[tool("find", url=url)],
        variables={"owed": {"private": True, "type": "number"}},
    )


def reads_a_date(body):
    said = json.dumps(body["messages"][-1])
    is_asked = "answer" in schema_in(body)["properties"] and "nineteen eighty" in said
    return Answer(keys={"answer": "1980-03-04", "reasoning": "They said March 4."} if is_asked else {})


def test_a_private_value_is_nowhere(chat, llm, workspace, staff, api, caplog):
    caplog.set_level(logging.DEBUG, "calls")
    caplog.set_level(logging.DEBUG, "integrations")
    Webhook.objects.create(workspace=workspace, url="https://client.example/hook")
    llm.form = reads_a_date
    answer = json.dumps(RECORD | {"extra": "locker-combination"}).encode()
    with Server(lambda handler: handler.reply(200, answer)) as shop:
        started = chat.start(clinic(shop.url), data={"owed": "86420.50"}, **{"from": "+12025550142"}).json()
        chat.say("Hello")
        chat.say("Is it July 9th or so")
        before = len(llm.requests)
        told = chat.post(
            "messages", {"text": "March fourth nineteen eighty"}, headers={"Idempotency-Key": "k"}
        )
    readers, later = llm.requests[: before + 1], len(llm.requests)

    assert json.loads(shop.received[0].body) == {"dob": "1980-03-04", "owed": 86420.5}
    assert "You have lupus erythematosus, and owe 43210.25." in told.json()["said"]
    with connect(started["socket_url"], proxy=None) as socket:
        chat.say("I was born 3/4/80, and my number is five one two, four four, nine oh eight seven")
        chat.post("events", {"event": "noted", "data": {"about": "Lupus erythematosus, $86,420.50"}})
        while_open = database()
        page_while_open = staff.get(f"/admin/calls/call/{chat.id}/change/", follow=True).text
        chat.say("Stop calling me about lupus erythematosus")
        assert "You have lupus erythematosus" in "".join(socket)

    call = Call.objects.defer(None).get()
    replay = api.post(f"/api/v1/agents/{chat.agent.pk}/replay/").json()["id"]
    replays.work_on(replay, 60)
    [skipped] = api.get(f"/api/v1/replays/{replay}/").json()["skipped"]
    assert "private values" in skipped["reason"]
    places = {
        "database": while_open + database(),
        "log": caplog.text,
        "models": json.dumps(llm.requests[before + 1 :]),
        "webhooks": "".join(Event.objects.values_list("body", flat=True)),
        "api": json.dumps([started, chat.read(), chat.http.get("calls/").json()]),
        "page": page_while_open + staff.get(f"/admin/calls/call/{chat.id}/change/", follow=True).text,
    }
    assert {
        name: found[0] for name, text in places.items() if (found := SAID.search(text) or SENT.search(text))
    } == {}
    assert [name for name, text in places.items() if "****" not in text] == ["log"]
    assert (len(llm.requests) > later, SENT.search(json.dumps(readers))) == (True, None)
    assert (call.outcome, call.state, type(call.data), call.data) == ("opted_out", "", dict, {"owed": "****"})


def test_words_that_turn_out_to_be_private_are_masked_where_they_were_stored(chat):
    steps = ask("name", "text"), ask("seats", "number"), ask("dob", "date", answer=BORN), line("bye")
    chat.start(flow_of(*steps))
    for words in ("Maya, born March 4 1980", "four", "1980-03-04"):
        chat.say(words)
    call = chat.read()
    lines = [said["text"] for said in call["transcript"] if said["speaker"] == "caller"]
    assert lines == ["Maya, born ****", "four", "****"]
    assert (call["collected_fields"]["dob"], SAID.search(database())) == ("****", None)
