"""`send` on real chats, against the loopback Twilio and a loopback SMTP server."""

import email
import email.policy
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from asgiref.sync import async_to_sync

from calls.campaigns.models import CallingRules
from calls.lifecycle.transitions import create_call
from calls.live.lease import HeldCall
from calls.live.runner import run_chat
from calls.models import DoNotCall
from calls.phone import messages
from tests.support.install import free_port
from tests.support.killed_server import killed_afterwards
from tests.support.stepped_call import ask, end, flow_of, rule
from tests.support.twilio_server import OURS, TwilioServer, wait_for

THEIRS = "+12025550142"
TEXT = {"id": "send", "kind": "send", "by": "sms", "to": "{call.from}", "text": "Your link: {link}"}
MAIL = TEXT | {"by": "email", "to": "{address}", "subject": "For {name}"}


def sending(step, *before):
    handled = step | {"paths": [rule("sorry", "_result", "eq", "error")]}
    return flow_of(*before, handled, end(outcome="sent"), end("sorry", outcome="not_sent"))


@pytest.fixture
def chat(api, make_agent):
    """Gives the call's outcome, and its one message's error."""

    def hold(step, ours=OURS, **data):
        body = {"agent": make_agent(sending(step)).pk, "channel": "chat", "from": THEIRS}
        body |= {"data": {"link": "https://example.com/?a=1&To=2"} | data} | ({"to": ours} if ours else {})
        call_id = api.post("/api/v1/calls/", body).json()["id"]
        hold.call = call = api.get(f"/api/v1/calls/{call_id}/").json()
        causes = [made["error"] or "" for made in call["tool_calls"]] + [n["text"] for n in call["notes"]]
        return call["outcome"], " ".join(causes)

    return hold


@pytest.fixture
def smtp(server, settings):
    got = []

    async def take(server, session, envelope):
        got.append(
            (envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default))
        )
        return "451 Try later" if "busy@example.com" in envelope.rcpt_tos else "250 OK"

    port = free_port()
    settings.EMAIL_BACKEND, settings.CALLPATH_SENDS_EMAIL = (
        "django.core.mail.backends.smtp.EmailBackend",
        True,
    )
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    (controller := Controller(SimpleNamespace(handle_DATA=take), "127.0.0.1", port, ready_timeout=30)).start()
    yield got
    controller.stop()


def test_a_text_goes_from_the_calls_own_number_or_the_one_named(twilio, chat, staff):
    assert chat(TEXT) == chat(TEXT | {"from": "(202) 555-0100", "to": "202 555 0142"}, None) == ("sent", "")
    assert (
        twilio.texts == [{"From": OURS, "To": THEIRS, "Body": "Your link: https://example.com/?a=1&To=2"}] * 2
    )
    assert "Text message" in staff.get(f"/admin/calls/call/{chat.call['id']}/change/").text


def test_no_text_goes_where_no_call_may(twilio, chat, workspace):
    DoNotCall.objects.create(workspace=workspace, phone=THEIRS, source="api")
    CallingRules.objects.update(countries=["US"])
    for to, why in [
        (THEIRS, "do-not-call"),
        ("(202) 555-0142", "do-not-call"),
        (f"{THEIRS}9", "isn't a phone number"),
        ("1 900 555 0100", "premium-rate"),
        ("+442079460123", "United Kingdom"),
        ("72345", "isn't a phone number"),
        (OURS, "{call.person}"),
    ]:
        outcome, cause = chat(TEXT | {"to": "{mobile}"}, mobile=to)
        assert outcome == "not_sent" and why in cause
    assert "isn't one of your numbers" in chat(TEXT | {"from": "+12025550111"})[1]
    assert '"from"' in chat(TEXT, None)[1] and not twilio.texts


@pytest.mark.parametrize("fault", [(400, 21610), (429, 20429), (503, 20503), "lose answer", "silence"])
def test_a_text_that_fails_is_an_error_and_is_asked_for_once(twilio, chat, fault, monkeypatch):
    twilio.faults, twilio.holds_texts = [fault] * (fault != "silence"), fault == "silence"
    monkeypatch.setattr(messages, "SECONDS", 1 if twilio.holds_texts else 15)
    outcome, cause = chat(TEXT)
    assert (outcome, bool(cause), len(wait_for(lambda: twilio.texts))) == ("not_sent", True, 1)


@pytest.mark.parametrize("purpose", ["playground", "rehearsal"])
def test_a_trial_shows_the_message_and_sends_nothing(twilio, smtp, make_agent, staff, purpose):
    agent = make_agent(sending(TEXT, MAIL | {"id": "mail"}))
    data = {"link": "here", "address": "ann@example.com", "name": "Ann"}
    call = create_call(agent.published, "chat", data=data, purpose=purpose)
    async_to_sync(run_chat)(HeldCall.claim(call.pk))

    call.refresh_from_db()
    page = staff.get(f"/admin/calls/call/{call.pk}/change/").text
    assert (call.outcome, twilio.texts, smtp) == ("sent", [], [])
    assert page.count("shown here and not sent") == 2 and "Your link: here" in page


@pytest.mark.parametrize("name", ["अनु\r\nBcc: x@example.com", "=?utf-8?q?Bcc?= " + "and so on " * 12 + "end"])
def test_an_emails_subject_stays_text(smtp, chat, name):
    assert (
        chat(MAIL | {"from": "desk@example.com"}, None, address=" ann@example.com\n", name=name)[0] == "sent"
    )
    [(to, mail)] = smtp
    assert (to, mail["Bcc"], mail["Reply-To"]) == (["ann@example.com"], None, "desk@example.com")
    assert mail["Subject"].strip() == f"For {' '.join(name.split())}" and "a=1&To=2" in mail.get_content()


def test_a_value_gives_one_address_and_a_failure_is_not_repeated(smtp, chat, settings):
    for address in ["a@example.com\nBcc: b@example.com", "a@example.com, b@example.com", "ann at home"]:
        assert chat(MAIL, None, address=address, name="Ann")[0] == "not_sent"
    assert not smtp
    assert "451" in chat(MAIL, None, address="busy@example.com", name="Ann")[1]
    assert chat(MAIL | {"to": "a@example.com, b@example.com"}, None, name="Ann")[0] == "sent"
    assert [to for to, _ in smtp] == [["busy@example.com"], ["a@example.com", "b@example.com"]]
    settings.CALLPATH_SENDS_EMAIL = False
    assert "EMAIL_URL" in chat(MAIL, None, address="a@example.com", name="Ann")[1]


def test_publish_warns_of_a_message_that_the_install_cannot_send(make_agent, api):
    def warnings(step):
        agent = make_agent(sending(step), publish=False)
        return str(api.post(f"/api/v1/agents/{agent.pk}/publish/", {}).json())

    assert "EMAIL_URL" in warnings(MAIL) and "add a Twilio carrier" in warnings(TEXT)
    assert "one of your numbers" in warnings(TEXT | {"from": OURS})


@pytest.mark.slow
def test_a_call_killed_before_or_during_a_send_carries_on_and_sends_at_most_once(callpath):
    key = callpath("createapikey", "Tests").stdout.splitlines()[-1]
    with TwilioServer() as twilio, ThreadPoolExecutor() as pool:
        with killed_afterwards(callpath, key) as api:
            carrier = api.post("carriers/", json={"name": "T", "kind": "twilio", **twilio.settings}).json()
            api.post("numbers/", json={"number": OURS, "carrier": carrier["id"]})
            agent = api.post("agents/", json={"flow": sending(TEXT, ask("sure"))}).json()
            api.post(f"agents/{agent['id']}/publish/", json={})
            body = {"agent": agent["id"], "channel": "chat", "from": THEIRS, "to": OURS}
            before, during = (
                api.post("calls/", json=body | {"data": {"link": n}}).json()["id"] for n in "ab"
            )
            twilio.holds_texts = True
            pool.submit(api.post, f"calls/{during}/messages/", json={"text": "yes"})
            wait_for(lambda: twilio.texts)
        twilio.holds_texts = False

        with killed_afterwards(callpath, key) as api:
            for call in (before, during):
                api.post(f"calls/{call}/messages/", json={"text": "yes"})
            outcomes = [api.get(f"calls/{call}/").json()["outcome"] for call in (before, during)]

    assert outcomes == ["sent", "not_sent"]
    assert [text["Body"] for text in twilio.texts] == ["Your link: b", "Your link: a"]
