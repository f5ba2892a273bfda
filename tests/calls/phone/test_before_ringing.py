"""What keeps a single call from ringing: the hour, and an agent that couldn't speak."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from calls.campaigns.models import CallingRules
from calls.models import Call
from calls.phone.models import Leg
from calls.phone.placing import send
from flows.models import Workspace
from integrations.telephony.models import Carrier, Number
from tests.calls.phone.helpers import FLOW, ended, faults
from tests.support.twilio_server import OURS

WASHINGTON, DELHI, TOLL_FREE = "+12025550142", "+919876543210", "+18002530000"
REHEARSAL = "+12025550199"


@pytest.fixture
def clock(monkeypatch):
    """A Tuesday, by default at 02:30 in Washington and 13:00 in Delhi."""

    def set_to(hour=7, minute=30, second=0):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 1, 8, hour, minute, second, tzinfo=UTC))

    set_to()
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


def test_single_calls_keep_the_hours_only_where_the_workspace_says_so(ask, clock, workspace, staff):
    assert not ask(WASHINGTON)
    form = {"name": workspace.name, "single_calls_keep_hours": "on"}
    staff.post(f"/admin/flows/workspace/{workspace.pk}/change/", form)

    assert ask(WASHINGTON) == (
        f"It is 02:30 on Tuesday in America/New_York, where {WASHINGTON} is. That is outside the calling "
        "hours (10:00 to 20:00, Monday to Saturday). It can be rung from 10:00 on Tuesday there."
    )
    assert "may be" in ask(TOLL_FREE) and "Give a timezone" in ask("+80012345678")
    assert not ask(DELHI) and not ask(WASHINGTON, data={"timezone": "Asia/Tokyo"})
    assert not ask(WASHINGTON, **{"from": REHEARSAL})
    CallingRules.objects.create(workspace=workspace, hours=None)
    assert not ask(WASHINGTON)


def test_a_call_that_waits_past_the_hours_is_not_dialled(ask, clock, twilio):
    Workspace.objects.update(single_calls_keep_hours=True)
    clock(14, 29, 58)
    assert not ask(DELHI)
    clock(14, 30, 1)
    send(Leg.objects.get().pk)
    assert "time for this call passed" in faults(ended()) and not twilio.requests


def test_the_form_warns_of_the_hour_before_it_rings(clock, staff, twilio, agent):
    def submit(to, **more):
        return staff.post(
            "/admin/place-call/", {"agent": agent.pk, "number": twilio.number.pk, "to": to, **more}
        )

    warned = submit(WASHINGTON).text
    assert "It is 02:30 on Tuesday in America/New_York" in warned and "Call anyway" in warned
    assert "America/Los_Angeles" in submit("+14155550142", anyway=WASHINGTON).text
    assert not Call.objects.exists()
    assert submit(WASHINGTON, anyway=WASHINGTON).status_code == submit(DELHI).status_code == 302

    Workspace.objects.update(single_calls_keep_hours=True)
    refused = submit(WASHINGTON, anyway=WASHINGTON).text
    assert "Nobody was rung. It is 02:30" in refused and "Call anyway" not in refused
    assert Call.objects.count() == 2


def test_without_the_voice_extra_nobody_is_rung(ask, settings, monkeypatch):
    monkeypatch.setattr("integrations.speech.base.is_installed", lambda: False)
    assert not ask(DELHI)  # Another machine may have it.
    settings.CALLPATH_EMBEDDED_WORKER = True
    assert 'couldn\'t speak to whoever picked up. Voice needs the "voice" extra' in ask(
        DELHI, **{"from": OURS}
    )
    assert not ask(DELHI, **{"from": REHEARSAL})


def test_an_agent_with_no_voice_rings_nobody(ask, settings, make_agent):
    settings.CALLPATH_EMBEDDED_WORKER = True
    assert not ask(DELHI)
    assert 'no voice for the language "zu"' in ask(DELHI, agent=make_agent(FLOW | {"languages": ["zu"]}).pk)
    settings.CALLPATH_SPEAK_PROVIDER = "openai"
    assert "needs OPENAI_API_KEY" in ask(DELHI)
    settings.CALLPATH_SPEECH_BASE_URL = "http://127.0.0.1:9/v1"
    assert not ask(DELHI)
