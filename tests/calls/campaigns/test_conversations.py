"""What people really say, through the rehearsal carrier, a worker and the built-in understanding."""

from datetime import datetime
from zoneinfo import ZoneInfo

from tests.calls.campaigns.driven_campaign import phones
from tests.calls.campaigns.offer_flow import STEPS
from tests.calls.phone.helpers import ended, faults
from tests.support.twilio_server import OURS, wait_for

CALLERS = """
# Agrees | ends in 0
Yes.
# Later | ends in 1
Can you call me back tomorrow at 5 pm?
# Stranger | ends in 2
You have the wrong number.
# Annoyed | ends in 3
Stop calling me.
"""


def test_what_each_person_says_decides_whether_and_when_they_are_rung_again(api, server, worker, make_agent):
    carrier = api.post("/api/v1/carriers/", {"name": "Try", "kind": "rehearsal", "callers": CALLERS}).json()
    api.post("/api/v1/numbers/", {"number": OURS, "carrier": carrier["id"]})
    agent = make_agent({"format": 1, "name": "Renewals", "opening": "speak", "steps": STEPS})
    body = {"name": "Renewals", "agent": agent.pk, "from": [OURS], "hours": None}
    made = api.post("/api/v1/campaigns/", body | {"retry": {"max_attempts": 3, "delays": {"not_now": 0}}})
    url = f"/api/v1/campaigns/{made.json()['id']}/"
    api.post(f"{url}contacts/", {"contacts": [{"phone": phone} for phone in phones(4)]})
    api.post(f"{url}start/")

    def all_called():
        contacts = api.get(f"{url}contacts/").json()["results"]
        return all(contact["attempts"] for contact in contacts) and contacts

    contacts = wait_for(all_called, 120)
    assert [contact["reason"] for contact in contacts] == ["called", "callback", "wrong_number", "opted_out"]
    assert (contacts[0]["outcome"], contacts[0]["collected_fields"]) == ("answered", {"renew": True})
    due = datetime.fromisoformat(contacts[1]["due_at"]).astimezone(ZoneInfo("America/New_York"))
    assert f"{due:%H:%M}" == "17:00"
    transcript = api.get(f"/api/v1/calls/{contacts[1]['calls'][0]}/").json()["transcript"]
    assert "call you back tomorrow at 17:00" in transcript[-1]["text"]


def test_a_rehearsal_shows_that_a_transfer_would_be_refused(api, server, worker, make_agent):
    carrier = api.post("/api/v1/carriers/", {"name": "Try", "kind": "rehearsal", "callers": CALLERS}).json()
    api.post("/api/v1/numbers/", {"number": OURS, "carrier": carrier["id"]})
    steps = [{"id": "over", "kind": "transfer", "line": "One moment.", "number": "+1 900 555 0100"}]
    agent = make_agent({"format": 1, "name": "Desk", "opening": "speak", "steps": steps})
    api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "phone", "from": OURS, "to": phones(1)[0]})

    call = ended()
    assert call.outcome != "transferred" and "premium-rate" in faults(call)
