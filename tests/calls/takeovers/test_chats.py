import json
import time
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse
from django.utils import timezone
from websockets.sync.client import connect

from calls.analysis.plain_summary import summarise
from calls.live import inbox
from calls.live.states import first_state
from calls.models import Call, CallInput, DoNotCall, InboxRule, Presence, Takeover
from calls.records.models import AuditEntry
from calls.records.personal_data import erase_calls
from calls.reports.daily_sums import route_marks
from calls.review.call_replay import replay
from calls.review.scenario_turns import Script
from calls.sign_in.models import SignInRule
from calls.takeovers import presence, tasks
from calls.takeovers.snapshot import snapshot
from calls.understanding.mind import Mind
from flows.engine import inputs
from integrations.webhooks.models import Event, Webhook
from tests.support.help_line import HELP_LINE

NOBODY = "I'm sorry, nobody is free to join this chat right now."
CARD = "4111 1111 1111 1111"


def desk(chat, what, name="Ben", **body):
    return chat.http.post(f"takeovers/{chat.id}/{what}/", json={"name": name, **body})


def said(chat):
    return [line["text"] for line in chat.read()["transcript"]]


def test_a_help_desk_claims_writes_and_hands_back(chat, workspace, asha):
    Webhook.objects.create(workspace=workspace, url="http://127.0.0.1:9/")
    chat.start(HELP_LINE)
    answer = chat.say("Four")
    assert answer["said"] == ["I'll get a colleague."]
    assert answer["takeover"] == {"status": "waiting", "name": None}
    [listed] = chat.http.get("takeovers/?status=waiting").json()["results"]
    assert (listed["call"], listed["reason"]) == (chat.id, "step")

    assert desk(chat, "messages", text="Hi").json()["detail"] == "Claim the chat first."
    assert desk(chat, "claim").json()["takeover"]["name"] == "Ben"
    assert desk(chat, "claim").status_code == 200
    for what in ("claim", "close"):
        assert desk(chat, what, "Cy").json()["detail"] == "Ben has this chat."
    desk(chat, "messages", text="Hello, Ben here.")
    answer = chat.say("Hello, can I talk to a person?")
    assert (answer["said"], answer["takeover"]) == ([], {"status": "claimed", "name": "Ben"})
    assert desk(chat, "hand-back", step="nowhere").status_code == 400

    after = desk(chat, "hand-back", step="message").json()
    assert after["takeover"] is None
    lines = [(line["speaker"], line["name"]) for line in after["transcript"][-3:]]
    assert lines == [("staff", "Ben"), ("caller", None), ("agent", None)]
    assert chat.say("Ring me about the boxes")["outcome"] == "noted"
    events = Event.objects.filter(type__startswith="takeover").order_by("created_at")
    whats = [json.loads(event.body)["data"]["what"] for event in events]
    assert whats == ["waiting", "joined", "message", "handed_back"]
    assert AuditEntry.objects.filter(subject_id=chat.id, detail__contains="hand-back").count() == 1

    call = Call.objects.get(pk=chat.id)
    assert "Ben joined the chat. Ben handed the chat back" in summarise(call)
    page = asha.get(f"/admin/calls/call/{chat.id}/change/").text
    assert "They have 4 boxes." in page and "Ben joined the chat." in page and "Handed back" in page
    recorded = [inputs.from_json(one.body) for one in call.inputs.all()]
    began = call.version.flow, first_state(call)
    assert async_to_sync(replay)(recorded, began, began, Mind.for_workspace(workspace)).difference is None
    script = Script(*began, recorded)
    assert [turn.act for turn in script.turns] == [{"connect": True}, {"say": "Four"}]
    assert script.state.outcome == "transferred"

    erase_calls(workspace.pk, [call.pk])
    assert not events.all() and not call.transcript.exists()


def test_with_nobody_available_the_customer_is_told_and_the_flow_goes_on(chat, asha):
    Presence.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    presence.seen(asha.user, [Presence.objects.get().workspace_id])  # Coming back doesn't turn it on.
    chat.start(HELP_LINE)
    assert chat.say("Four")["said"] == ["I'll get a colleague.", NOBODY, "What shall I pass on?"]
    chat.start(HELP_LINE)
    answer = chat.say("I want to talk to a human")
    assert answer["outcome"] == "needs_person"
    assert [line[:30] for line in answer["said"]] == ["I'm sorry, nobody is free righ"]


def test_when_nobody_comes_in_time_the_customer_is_told(chat, asha, workspace):
    InboxRule.objects.create(workspace=workspace, wait_seconds=1)
    chat.start(HELP_LINE)
    chat.say("Four")
    time.sleep(1.1)
    async_to_sync(inbox.attend)(chat.id)
    assert said(chat)[-2:] == [NOBODY, "What shall I pass on?"]
    assert not Takeover.objects.exists()


def test_a_chat_that_staff_took_and_left_goes_back_to_the_agent(chat, asha, workspace):
    InboxRule.objects.create(workspace=workspace, wait_seconds=1)
    chat.start(HELP_LINE)
    for what in ("claim", "leave"):
        desk(chat, what)
    time.sleep(1.1)
    async_to_sync(inbox.attend)(chat.id)
    assert said(chat)[-2:] == [NOBODY, "How many boxes?"]


def test_opening_a_chat_is_audited_and_an_idle_session_is_shown_no_more(chat, asha):
    chat.start(HELP_LINE)
    asha.get(f"/admin/inbox/{chat.id}/")
    assert AuditEntry.objects.filter(actor=asha.user.username, subject_id=chat.id).exists()
    session = asha.session
    assert snapshot(session.session_key, chat.id)["chat"]["place"] == "agent"
    session["seen_at"] = 0
    session.save()
    assert snapshot(session.session_key, chat.id) is None


def test_an_open_page_is_shown_no_more_once_a_second_factor_is_required(asha, workspace):
    assert snapshot(asha.session.session_key)
    SignInRule.objects.create(workspace=workspace, needs_second_factor=True)
    assert snapshot(asha.session.session_key) is None


def test_the_canvas_tells_of_waiting_chats_too(asha, make_agent):
    assert "data-wanted" in asha.get(reverse("canvas", args=[make_agent().pk])).text


def test_a_workspaces_own_system_still_gets_transferred_chats(chat, asha):
    assert (
        chat.http.patch("takeovers/settings/", json={"taken_by": "own_system"}).json()["wait_seconds"] == 120
    )
    chat.start(HELP_LINE)
    assert chat.say("Four") == {"said": ["I'll get a colleague."], "step": "desk", "outcome": "transferred"}


def test_an_opt_out_cards_and_private_values_are_still_caught(chat, asha):
    private = {"variables": {"account": {"private": True}}}
    chat.start(HELP_LINE | private, data={"account": "ZX-99812"}, **{"from": "+12025550123"})
    assert chat.say("I want to talk to a human")["said"][0].startswith("I'm asking a person to join")
    desk(chat, "claim")
    for words in (f"My card is {CARD}", "Account ZX-99812", "Please stop calling me"):
        assert chat.say(words)["outcome"] is None
    desk(chat, "messages", text=f"Is {CARD} for ZX-99812?")
    ended = desk(chat, "close").json()
    assert (ended["outcome"], ended["opted_out"]) == ("taken_over", True)
    assert DoNotCall.objects.get().phone == "+12025550123"
    kept = json.dumps([ended, list(CallInput.objects.values_list("body", flat=True))])
    assert "4111 1111" not in kept and "99812" not in kept
    assert desk(chat, "claim").status_code == 409


def test_the_customers_socket_says_who_is_speaking(chat, asha):
    url = chat.start(HELP_LINE).json()["socket_url"]
    asha.post(f"/admin/inbox/{chat.id}/claim/")
    for _ in range(2):
        asha.post(f"/admin/inbox/{chat.id}/write/", {"text": "Hello.", "id": "same"})
    with connect(url, proxy=None) as socket:
        _, line, status = (json.loads(socket.recv(10)) for _ in range(3))
    assert (line["speaker"], line["name"], line["text"]) == ("staff", "Asha", "Hello.")
    assert status["takeover"] == {"status": "claimed", "name": "Asha"}


def test_a_chat_whose_person_has_gone_waits_again(chat, asha):
    chat.start(HELP_LINE)
    asha.post(f"/admin/inbox/{chat.id}/claim/")
    tasks.free_deserted_chats()
    assert Takeover.objects.get().status == "claimed"
    Presence.objects.update(seen_at=timezone.now() - timedelta(minutes=3))
    tasks.free_deserted_chats()
    assert Takeover.objects.get().status == "waiting"
    assert chat.post("end").json()["outcome"] == "needs_person"


@pytest.mark.parametrize("address", ["/admin/live/{}/end/", "/admin/calls/call/{}/end/"])
def test_the_timeline_says_who_ended_a_call_and_traffic_counts_it_apart(chat, staff, address):
    chat.start(HELP_LINE)
    staff.post(address.format(chat.id))
    page = staff.get(f"/admin/calls/call/{chat.id}/change/").text
    assert "alice ended the chat." in page and "Someone hung up" not in page
    assert list(route_marks(Call.objects.get(), [])) == ["step:size", "ended:size"]


def test_a_chat_is_not_handed_back_past_an_answer_that_the_agent_needs(chat, asha):
    size, _, message, bye = HELP_LINE["steps"]
    chat.start(HELP_LINE | {"steps": [size | {"required": True}, message, bye | {"line": "{boxes} boxes."}]})
    desk(chat, "claim")
    for step in ("message", "bye"):
        [why] = desk(chat, "hand-back", step=step).json()["step"]
        assert "needs boxes" in why and why.endswith("one of these steps: size.")

    desk(chat, "hand-back", step="size")
    chat.say("Four")
    desk(chat, "claim")
    assert desk(chat, "hand-back", step="bye").json()["transcript"][-1]["text"] == "4 boxes."
