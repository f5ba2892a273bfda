"""What keeps a single call from ringing: the hour, and an agent that couldn't speak."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from calls.campaigns.models import CallingRules
from calls.lifecycle.transitions import end_unconnected
from calls.models import Call, DoNotCall
from calls.phone.calling_rules import safe_hours
from calls.phone.models import Leg
from calls.phone.outbound import send
from calls.records.models import AuditEntry
from integrations.telephony.models import Carrier, Number
from tests.calls.phone.helpers import FLOW, ended, faults
from tests.support.twilio_server import OURS

WASHINGTON, DELHI, TOLL_FREE = "+12025550142", "+919876543210", "+18002530000"
REHEARSAL = "+12025550199"


@pytest.fixture
def clock(monkeypatch, twilio):
    """A Tuesday, by default at 02:30 in Washington and 13:00 in Delhi."""

    def set_to(hour=7, minute=30, second=0):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2019, 1, 8, hour, minute, second, tzinfo=UTC))

    CallingRules.objects.update(hours=safe_hours())
    set_to()
    Carrier.objects.update(next_dial_at=timezone.now())
    return set_to


@pytest.fixture
def ask(api, agent, twilio, workspace):
    """Gives the refusal, or nothing when the call was queued."""
    stage = Carrier.objects.create(workspace=workspace, name="Stage", kind="rehearsal")
    Number.objects.create(workspace=workspace, carrier=stage, number=REHEARSAL)

    def post(to, **more):
        before = Call.objects.count()
        response = api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "phone", "to": to, **more})
        assert (response.status_code, Call.objects.count() - before) in [(201, 1), (400, 0)]
        return response.json().get("detail")

    return post


@pytest.fixture
def submit(staff, twilio, agent):
    form = {"agent": agent.pk, "number": twilio.number.pk}
    return lambda to, **more: staff.post("/admin/place-call/", form | {"to": to, **more})


def test_a_single_call_keeps_the_hours(ask, clock, workspace):
    assert ask(WASHINGTON) == (
        f"It is 02:30 on Tuesday in America/New_York, where {WASHINGTON} is. That is outside the calling "
        "hours (10:00 to 20:00, Monday to Saturday). It can be rung from 10:00 on Tuesday there."
    )
    assert "may be" in ask(TOLL_FREE) and "Give a timezone" in ask("+80012345678")
    assert not ask(DELHI) and not ask("+12025550143", data={"timezone": "Asia/Tokyo"})
    assert not ask(WASHINGTON, **{"from": REHEARSAL})
    CallingRules.objects.update(hours=None)
    assert not ask(WASHINGTON)


def test_a_call_that_waits_past_the_hours_is_not_dialled(ask, clock, twilio):
    clock(14, 29, 58)
    assert "from 10:00 on Wednesday" in ask(DELHI)
    clock(14, 29, 50)
    assert not ask(DELHI)
    clock(14, 30, 1)
    send(Leg.objects.get().pk)
    assert "time for this call passed" in faults(ended()) and not twilio.requests


def test_the_forms_tick_lets_one_call_past_the_hours_and_is_audited(clock, submit, twilio):
    assert "Nobody was rung. It is 02:30 on Tuesday in America/New_York" in submit(WASHINGTON).text
    assert not Call.objects.exists()

    assert submit(WASHINGTON, ignore_hours="on").status_code == submit(DELHI).status_code == 302
    send(Call.objects.get(to_number=WASHINGTON).pk)
    assert [call.to for call in twilio.dials] == [WASHINGTON]
    entry = AuditEntry.objects.get(detail__contains="calling hours")
    assert entry.subject_id == str(Call.objects.get(to_number=WASHINGTON).pk)
    assert "Nobody was rung" in submit("+14155550142").text


def test_ignore_hours_lets_one_call_past_the_hours_and_is_audited(ask, clock, twilio):
    assert "calling hours" in ask(WASHINGTON, ignore_hours=False)
    assert not ask(DELHI) and not AuditEntry.objects.filter(detail__contains="ignore_hours").exists()
    assert not ask(WASHINGTON, ignore_hours=True)
    send((call := Call.objects.get(to_number=WASHINGTON)).pk)
    assert [call.to for call in twilio.dials] == [WASHINGTON]
    entry = AuditEntry.objects.get(workspace=call.workspace, detail__contains="ignore_hours")
    assert entry.subject_id == str(call.pk) and entry.actor.startswith("API key")
    assert "calling hours" in ask("+14155550142")


def test_the_tick_lets_a_call_past_nothing_else(clock, submit, workspace):
    DoNotCall.objects.create(workspace=workspace, phone=WASHINGTON)
    assert "do-not-call" in submit(WASHINGTON, ignore_hours="on").text
    assert "premium-rate" in submit("+1 900 555 0100", ignore_hours="on").text
    assert not Call.objects.exists()


def test_a_number_that_is_being_called_is_not_rung_again(ask, clock, submit):
    assert submit(DELHI).status_code == 302
    first = Call.objects.get()
    assert f"being called already, in call {first.pk}" in submit("+91 98765 43210").text
    assert "being called already" in ask(DELHI) and "being called already" in ask(DELHI, external_id="a")
    end_unconnected(first.pk, "busy")

    assert not ask(DELHI, external_id="a") and "being called already" in ask(DELHI, external_id="a")
    assert not ask(DELHI, external_id="b")


@pytest.mark.parametrize(
    ("to", "given", "zone"),
    [
        ("+14155550142", {}, "America/Los_Angeles"),
        ("+447400123456", {}, "Europe/London"),
        ("+14155550142", {"timezone": "Asia/Tokyo"}, "Asia/Tokyo"),
        ("+14155550142", {"timezone": "EST"}, "America/New_York"),
        ("+14155550142", {"timezone": "UTC"}, "UTC"),
        ("+61412345678", {}, None),
    ],
)
def test_a_single_call_is_on_the_recipients_clock(ask, to, given, zone):
    assert not ask(to, data=given)
    assert Call.objects.get().data.get("timezone") == zone


def test_without_the_voice_extra_nobody_is_rung(ask, settings, monkeypatch):
    monkeypatch.setattr("integrations.speech.base.is_installed", lambda: False)
    assert not ask(WASHINGTON)  # A worker needn't have it.
    settings.CALLPATH_TAKES_CALLS = True
    assert 'couldn\'t speak to whoever picked up. Voice needs the "voice" extra' in ask(
        DELHI, **{"from": OURS}
    )
    assert not ask(DELHI, **{"from": REHEARSAL})


def test_an_agent_with_no_voice_rings_nobody(ask, settings, make_agent):
    settings.CALLPATH_TAKES_CALLS = True
    assert not ask(WASHINGTON)
    assert 'no voice for the language "zu"' in ask(DELHI, agent=make_agent(FLOW | {"languages": ["zu"]}).pk)
    settings.CALLPATH_SPEAK_PROVIDER = "openai"
    alone = make_agent(FLOW | {"models": {"voices": {"en": {"fallback": []}}}}).pk
    assert "needs OPENAI_API_KEY" in ask(DELHI, agent=alone)
    settings.CALLPATH_SPEECH_BASE_URL = "http://127.0.0.1:9/v1"
    assert not ask(DELHI, agent=alone)
