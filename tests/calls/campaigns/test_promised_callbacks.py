"""What a person is told on the phone is what the campaign then does."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.calls.campaigns.driven_campaign import phones
from tests.calls.campaigns.offer_flow import STEPS
from tests.support.twilio_server import OURS, wait_for

CALLERS = "# Later\nCall me back tomorrow at five about the quote.\n"


@pytest.mark.parametrize(
    ("max_callbacks", "heard", "due"),
    [
        (1, "We'll call you back tomorrow at 17:00. Thank you. Goodbye.", "17:00"),
        (0, "Sorry to have bothered you. Goodbye.", None),
    ],
)
def test_a_call_back_is_promised_only_if_it_is_booked(
    api, server, worker, make_agent, max_callbacks, heard, due
):
    carrier = api.post("/api/v1/carriers/", {"name": "Try", "kind": "rehearsal", "callers": CALLERS}).json()
    api.post("/api/v1/numbers/", {"number": OURS, "carrier": carrier["id"]})
    agent = make_agent({"format": 1, "name": "Renewals", "opening": "speak", "steps": STEPS})
    retry = {"max_attempts": 1, "max_callbacks": max_callbacks}
    body = {"name": "Renewals", "agent": agent.pk, "from": [OURS], "hours": None, "retry": retry}
    url = f"/api/v1/campaigns/{api.post('/api/v1/campaigns/', body).json()['id']}/"
    api.post(f"{url}contacts/", {"contacts": [{"phone": phones(1)[0]}]})
    api.post(f"{url}start/")

    [contact] = wait_for(
        lambda: [c for c in api.get(f"{url}contacts/").json()["results"] if c["attempts"]], 120
    )
    call = api.get(f"/api/v1/calls/{agent.calls.get().pk}/").json()
    assert call["transcript"][-1]["text"] == heard
    booked = contact["due_at"] and datetime.fromisoformat(contact["due_at"])
    assert (booked and f"{booked.astimezone(ZoneInfo('America/New_York')):%H:%M}") == due
