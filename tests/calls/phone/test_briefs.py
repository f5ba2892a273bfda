"""A briefed hand-over on the loopback Twilio. Asterisk's is with its other calls."""

import pytest

from calls.phone.models import Leg
from integrations.telephony.models import Number
from tests.calls.phone.helpers import PERSON, TRANSFER_OR_CODE, ended, faults, flow, said
from tests.support.twilio_server import post, wait_for

NAME = "Ann </Say><Dial>900</Dial>"


@pytest.fixture
def ring_in(twilio, make_agent):
    def ring(presses="", person="answered", **keys):
        first, *rest = TRANSFER_OR_CODE["steps"]
        step = first | {"brief": "{name} wants a refund."} | keys
        Number.objects.update(agent=make_agent(flow(step, *rest, variables={"name": {"default": NAME}})))
        phone = twilio.ring_in(twilio.number.inbound_url)
        phone.person, phone.person_presses = person, presses
        return phone

    return ring


def test_the_person_hears_the_brief_and_takes_the_call_with_1(ring_in, api, staff):
    phone = ring_in("1", extension="ext. 204,#")

    call = ended()
    assert (call.outcome, call.transferred_to, said(call)) == ("transferred", PERSON, ["One moment."])
    [(language, brief)] = phone.briefs
    assert language == "en-US" and brief.startswith(NAME)
    assert brief.endswith("wants a refund. Press 1 to take the call.")
    assert wait_for(lambda: phone.is_joined) and phone.dialled_with.get("answerOnBridge") == "true"
    assert phone.dialled_with.find("Number").get("sendDigits") == "ww204ww#"
    [note] = api.get(f"/api/v1/calls/{call.pk}/").json()["notes"]
    assert (note["kind"], note["text"]) == ("brief", f"{NAME} wants a refund.")
    page = staff.get(f"/admin/calls/call/{call.pk}/change/").text
    assert "Brief for whoever takes over" in page and "Ann &lt;/Say&gt;" in page
    assert Leg.objects.get().handover == ""


@pytest.mark.parametrize(
    ("presses", "person", "times", "why"),
    [("", "answered", 2, "didn't press 1"), ("2", "answered", 1, "didn't press 1"), ("", "busy", 0, "busy")],
)
def test_without_the_key_press_the_caller_comes_back(ring_in, twilio, presses, person, times, why):
    phone = ring_in(presses, person)
    phone.hears(2)
    late = post(twilio.carrier.callback_url("brief-key", Leg.objects.get().pk), {"Digits": "1"})
    phone.press("7#")

    call = ended()
    assert (call.outcome, phone.is_joined, len(phone.briefs)) == ("completed", False, times)
    assert why in faults(call) and "Hangup" in late[1]


def test_an_extension_that_cannot_be_keyed_rings_nobody(ring_in):
    phone = ring_in(extension="{name}")
    phone.hears(2)
    phone.hang_up()
    assert "isn't an extension" in faults(ended()) and not phone.transfers
