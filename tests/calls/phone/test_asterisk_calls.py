"""Spoken calls over SIP, through a real Asterisk on the sample configuration."""

import uuid
from types import SimpleNamespace

import numpy as np
import pytest
from asgiref.sync import async_to_sync
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from calls.campaigns.models import CallingRules
from calls.live import capacity
from calls.models import Call, Utterance
from calls.phone import consumers
from calls.phone.carrier_status import settle_call
from calls.phone.models import Leg
from calls.phone.outbound import send
from integrations.speech import Hint, audio
from integrations.speech.builtin import whisper
from integrations.speech.providers import fetch_models
from integrations.telephony.asterisk import driver
from integrations.telephony.models import Carrier, Number
from tests.calls.phone.helpers import (
    BYE,
    CODE,
    LONG,
    PERSON,
    READY,
    TRANSFER,
    TRANSFER_OR_CODE,
    ended,
    faults,
    flow,
    line_is_freed,
    said,
    voice,
)
from tests.support.asterisk_server import asterisk
from tests.support.sip_trunk import QUIET, header
from tests.support.twilio_server import OURS, wait_for

THEIRS = "+12025550142"


@pytest.fixture(autouse=True, scope="module")
def _models_loaded():
    fetch_models()


@pytest.fixture
def edits():
    return {}


@pytest.fixture
def pbx(server, workspace, settings, edits):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    CallingRules.objects.update_or_create(workspace=workspace, defaults={"hours": None})
    carrier = Carrier(id=uuid.uuid4(), workspace=workspace, name="PBX", kind="asterisk", calls_per_second=20)
    with asterisk(carrier.stream_url(), edits) as running:
        carrier.configure(**running.settings).save()
        number = Number.objects.create(workspace=workspace, carrier=carrier, number=OURS)
        yield SimpleNamespace(trunk=running.trunk, carrier=carrier, number=number)
        running.trunk.reset()


@pytest.fixture
def ring_in(pbx, make_agent):
    def ring(document):
        Number.objects.update(agent=make_agent(document))
        return pbx.trunk.ring("2025550100", "12025550142")  # As trunks write them: neither has its plus.

    return ring


def hears(lines):
    wait_for(lambda: Utterance.objects.filter(speaker="agent").count() >= lines)


def test_an_outbound_call_takes_words_and_keys_and_hangs_up_after_its_goodbye(pbx, make_agent, place):
    send(place(make_agent(flow(READY, CODE, BYE | {"line": "Thank you very much."}))))
    phone = wait_for(lambda: pbx.trunk.rung)[0]
    hears(1)
    phone.say(voice("Yes."))
    hears(2)
    phone.sound.clear()
    phone.press("0042#")

    call = ended()
    assert (call.outcome, call.collected_fields) == ("completed", {"ready": True, "code": "0042"})
    assert (phone.number, phone.caller_id) == (THEIRS, OURS)
    assert line_is_freed() and wait_for(lambda: phone.state == "hung up on")
    assert "thank you" in words_in(phone.sound)


def test_an_inbound_caller_interrupts_and_then_hangs_up(ring_in):
    talk = {"id": "talk", "kind": "line", "line": LONG, "paths": [{"to": "ready", "when": "always"}]}
    phone = ring_in(flow(talk, READY, BYE))
    wait_for(lambda: len(phone.sound) > 8000)
    phone.say(voice("All right, that sounds good to me."))
    hears(2)
    phone.hang_up()

    call = ended()
    assert (call.direction, call.from_number, call.to_number, call.outcome) == (
        "inbound",
        THEIRS,
        OURS,
        "hung_up",
    )
    first, last = said(call)
    assert len(first) < len(LONG) - 50 and last == "Ready?" and not faults(call)
    assert line_is_freed()


def test_a_transfer_joins_the_caller_to_the_person(pbx, ring_in):
    phone = ring_in(flow(TRANSFER))

    assert ended().outcome == "transferred"
    wait_for(lambda: not consumers._running)
    [person] = pbx.trunk.rung
    phone.say(words := voice("Hello there."))
    wait_for(lambda: words[4000:4160] in person.sound)
    assert (person.number, person.caller_id) == (PERSON, OURS)
    person.hang_up()
    wait_for(lambda: phone.state == "hung up on")


def test_when_the_person_is_busy_the_caller_comes_back_to_the_agent(pbx, make_agent, place):
    pbx.trunk.answers[PERSON] = 486
    send(place(make_agent(TRANSFER_OR_CODE)))
    hears(2)
    pbx.trunk.rung[0].press("7#")

    call = ended()
    assert (call.outcome, call.collected_fields["code"]) == ("completed", "7")
    assert "The line was busy" in faults(call)
    assert [(phone.number, phone.caller_id) for phone in pbx.trunk.rung] == [(THEIRS, OURS), (PERSON, OURS)]


def briefed(**keys):
    first, *rest = TRANSFER_OR_CODE["steps"]
    return flow(first | {"brief": "A customer wants a refund."} | keys, *rest)


def words_in(sound):
    heard = audio.Sound(audio.from_mulaw(bytes(sound)), 8000)
    return async_to_sync(whisper.WhisperListener("", ("en",)).hear)(heard, Hint()).lower()


def is_ringing(sound):
    """Nearly all of it is the two notes of the ringing tone."""
    power = abs(np.fft.rfft(samples := audio.from_mulaw(bytes(sound)))) ** 2
    pitch = np.fft.rfftfreq(len(samples), 1 / 8000)
    return power[(pitch > 430) & (pitch < 490)].sum() > 0.9 * power.sum() > 0


def test_the_person_alone_hears_the_brief_after_their_extension_and_presses_1(pbx, ring_in):
    phone = ring_in(briefed(extension="204#"))
    person = wait_for(lambda: pbx.trunk.rung)[0]
    wait_for(lambda: person.sound)
    phone.sound.clear()
    wait_for(lambda: len(person.sound) > 32000 and len(phone.sound) > 56000)
    brief, meanwhile = bytes(person.sound), bytes(phone.sound)
    assert not Call.objects.get().has_ended
    person.press("1")

    assert (ended().outcome, person.keys_heard) == ("transferred", "204#")
    wait_for(lambda: not consumers._running)
    person.sound.clear()
    phone.say(voice("Good morning."))
    assert "morning" in words_in(person.sound)
    assert "customer wants" in words_in(brief) and is_ringing(meanwhile)
    person.hang_up()
    wait_for(lambda: phone.state == "hung up on")
    assert Leg.objects.get().handover == ""


@pytest.mark.parametrize("who", ["a mailbox", "someone who hangs up", "someone who presses 2"])
def test_without_the_key_press_the_caller_comes_back_to_the_agent(pbx, make_agent, place, who):
    send(place(make_agent(briefed())))
    phone, person = wait_for(lambda: len(pbx.trunk.rung) == 2 and pbx.trunk.rung)
    wait_for(lambda: person.sound)
    if who == "a mailbox":
        phone.sound.clear()
        person.say(voice("Please leave a message after the tone."))
        assert is_ringing(wait_for(lambda: phone.sound))
    else:
        person.hang_up() if "hangs" in who else person.press("2")
    hears(2)
    phone.press("7#")

    call = ended()
    assert (call.outcome, call.transferred_to, person.state != "up") == ("completed", "", True)
    assert "didn't press 1" in faults(call)


def test_a_caller_who_leaves_during_the_brief_was_not_transferred(pbx, ring_in):
    phone = ring_in(briefed())
    person = wait_for(lambda: pbx.trunk.rung)[0]
    wait_for(lambda: person.sound)
    phone.hang_up()

    assert ended().outcome == "hung_up"
    wait_for(lambda: person.state == "hung up on", 8)


def test_a_trunk_that_sends_no_sound_ends_on_the_silence_timer(ring_in):
    phone = ring_in(flow(READY, BYE, settings={"still_there_after": 0.5}))

    assert ended().outcome == "no_response"
    wait_for(lambda: phone.state == "hung up on")


def test_each_way_of_not_connecting_has_its_outcome(pbx, agent, place, worker, api):
    expected = {486: ("busy", "dialled"), 480: ("no_answer", "dialled"), 404: ("failed", "refused")}
    expected |= {503: ("failed", "not_dialled"), 603: ("busy", "dialled"), 180: ("hung_up", "dialled")}
    expected |= dict.fromkeys((401, 402, 407), ("failed", "misconfigured"))
    pbx.trunk.answers = {f"+12025550{status}": status for status in expected}
    placed = {status: place(agent, number) for number, status in pbx.trunk.answers.items()}
    wait_for(lambda: len(pbx.trunk.rung) == len(expected))
    api.post(f"/api/v1/calls/{placed[180]}/end/")

    assert {
        status: (ended(pk=pk).outcome, Leg.objects.get(pk=pk).fate) for status, pk in placed.items()
    } == expected
    assert "The trunk answered SIP 401" in faults(ended(pk=placed[401])) and line_is_freed()
    wait_for(lambda: [phone.state for phone in pbx.trunk.rung].count("cancelled") == 1)


def test_a_phone_that_rang_before_the_trunk_failed_counts_as_rung(pbx, agent, place):
    for replies, has_rung in [
        ((180, 503), True),
        ((183, 503), True),
        ((180, 403), True),
        ((100, 503), False),
    ]:
        pbx.trunk.answers[THEIRS] = replies
        send(placed := place(agent))
        assert (replies, ended(pk=placed).leg.may_have_rung) == (replies, has_rung)


def test_a_trunk_that_forbids_calls_or_never_replies_is_not_the_contacts_doing(
    pbx, agent, place, monkeypatch
):
    monkeypatch.setattr(driver, "RING_SECONDS", 1)
    for status, words, expected in [
        (403, "SIP 403", ("failed", False)),
        (None, "never replied", ("failed", False)),
        (180, "", ("no_answer", True)),
    ]:
        pbx.trunk.answers[THEIRS] = status
        send(placed := place(agent))
        call = ended(pk=placed)
        assert (call.outcome, call.leg.may_have_rung) == expected and words in faults(call)


@pytest.mark.parametrize("edits", [{"STREAM_PASSWORD": "not-the-password"}])
def test_nobody_is_rung_by_an_asterisk_that_cannot_connect_to_us(pbx, agent, place):
    send(placed := place(agent))
    wait_for(lambda: settle_call(placed) or Call.objects.get().has_ended)

    call = ended()
    assert (pbx.trunk.rung, call.leg.may_have_rung) == ([], False) and "websocket_client.conf" in faults(call)


# With no local_net, since here the trunk and Asterisk have one address.
BEHIND_NAT = {";external": "external", "YOUR_PUBLIC_IP": "127.0.0.2"}


@pytest.mark.parametrize("edits", [BEHIND_NAT | {"rtp_timeout = 120": "rtp_timeout = 2"}])
def test_behind_nat_the_trunk_gets_the_public_address_and_a_dead_line_is_hung_up(pbx, agent, place):
    send(place(agent))
    phone = wait_for(lambda: pbx.trunk.rung)[0]
    phone.say(QUIET * 5)

    assert "@127.0.0.2:" in header(phone.invite, "Contact") and "c=IN IP4 127.0.0.2" in phone.invite
    wait_for(lambda: phone.state == "hung up on")
    assert ended().outcome == "hung_up" and line_is_freed()


@pytest.mark.parametrize(
    ("edits", "named"),
    [
        ({"load = res_pjsip_nat.so": ""}, "res_pjsip_nat.so"),
        ({"DIALPLAN=4": "DIALPLAN=3"}, "extensions.conf"),
    ],
)
def test_the_test_button_names_a_file_that_is_out_of_date(pbx, api, named):
    result = api.post(f"/api/v1/carriers/{pbx.carrier.pk}/test/").json()
    assert not result["ok"] and named in result["detail"]


def test_a_full_server_answers_busy_here(pbx, ring_in, settings):
    settings.CALLPATH_MAX_LIVE_CALLS, answers, take = 1, [], pbx.trunk._take
    pbx.trunk._take = lambda message: (answers.append(message.splitlines()[0]), take(message))
    with capacity.holding("another call"):
        phone = ring_in(flow(READY, BYE))
        wait_for(lambda: phone.state == "refused")
    assert answers[-1] == "SIP/2.0 486 Busy Here" and not Call.objects.exists()


def test_the_test_button_a_wrong_password_and_a_number_with_no_agent(pbx, api):
    def test():
        return api.post(f"/api/v1/carriers/{pbx.carrier.pk}/test/").json()

    assert "has chan_websocket and the dialplan" in test()["detail"]
    phone = pbx.trunk.ring(OURS, THEIRS)
    wait_for(lambda: phone.state == "refused")
    assert not Call.objects.exists()

    with (
        pytest.raises(InvalidStatus, match="403"),
        connect(pbx.number.inbound_url.replace("//", "//callpath:x@"), proxy=None),
    ):
        pass
    api.patch(f"/api/v1/carriers/{pbx.carrier.pk}/", {"password": "wrong"})
    assert test() == {"ok": False, "detail": "Asterisk refused the ARI user or password."}
