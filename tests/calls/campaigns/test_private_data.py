"""A contact's private data serves each attempt, and shows nowhere."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from calls.campaigns import private_data
from calls.campaigns.models import Contact
from calls.live.states import first_state
from calls.models import Call
from flows.models.sealed import unseal
from tests.calls.campaigns.driven_campaign import NEW_YORK, ORDERS, phones
from tests.support.whole_database import database

SSN = re.compile(r"512-44-9087|512-44-1111")


def test_a_retry_has_the_private_data_that_no_page_export_or_webhook_has(driven, staff):
    driven.agent.save_flow(ORDERS | {"variables": {"ssn": {"private": True, "required": True}}})
    driven.agent.publish()
    campaign = driven.campaign(
        [{"phone": NEW_YORK, "data": {"ssn": "512-44-9087", "name": "Maya"}}], retry={"max_attempts": 2}
    )
    file = SimpleUploadedFile("may.csv", f"phone,ssn\n{phones(1)[0]},512-44-1111\n".encode())
    route = f"/api/v1/campaigns/{campaign.pk}"
    assert (
        driven.api.post(f"{route}/contacts/", {"file": file}, format="multipart").json()["counts"]["ready"]
        == 1
    )

    seen = []
    for outcome in ("no_answer", "confirmed"):
        assert len(driven.dial()) == 2
        ringing = Call.objects.exclude(status="ended")
        assert {first_state(call).private["recipient_data"]["ssn"] for call in ringing} == {
            "512-44-9087",
            "512-44-1111",
        }
        seen.append(database())
        driven.end(outcome)
        driven.wait(days=1)

    export = driven.api.get(f"{route}/results.csv").getvalue().decode()
    page = staff.get(f"/admin/campaigns/campaign/{campaign.pk}/contacts/").text
    shown = [export, page, str(driven.contacts(campaign)), str(driven.events("call.ended"))]
    assert [text for text in (*seen, database(), *shown) if SSN.search(text)] == []
    assert all("****" in text for text in shown)
    assert {type(call.data) for call in Call.objects.all()} == {dict}


def test_contacts_are_sealed_when_their_agent_makes_a_variable_private(driven, monkeypatch):
    monkeypatch.setattr(private_data, "nudge", lambda task, *arguments: task(*arguments))
    driven.campaign([{"phone": NEW_YORK, "data": {"ssn": "512-44-9087"}}], start=False)
    assert SSN.search(database())
    driven.agent.save_flow(ORDERS | {"variables": {"ssn": {"private": True}}})
    driven.agent.publish()
    assert (SSN.search(database()), unseal(Contact.objects.get().data)) == (None, {"ssn": "512-44-9087"})


def test_an_edit_that_sends_masks_back_loses_no_private_value(driven):
    driven.agent.save_flow(ORDERS | {"variables": {"who.ssn": {"private": True}}})
    driven.agent.publish()
    data = {"who": {"name": "Maya", "ssn": "512-44-9087"}, "note": "Has 512-44-9087"}
    campaign = driven.campaign([{"phone": NEW_YORK, "data": data}], start=False)
    [contact] = driven.contacts(campaign)
    route = f"/api/v1/campaigns/{campaign.pk}/contacts/{contact['id']}/"
    sent = contact["data"] | {"who": contact["data"]["who"] | {"name": "May"}}
    assert driven.api.patch(route, {"data": sent}).json()["data"]["who"] == {"name": "May", "ssn": "****"}
    refused = driven.api.patch(route, {"data": {"note": "Had ****"}})
    assert refused.status_code == 400 and "in full" in refused.text
    assert unseal(Contact.objects.get().data) == data | {"who": {"name": "May", "ssn": "512-44-9087"}}


def test_rejected_rows_have_masks_which_are_never_taken_for_values(driven):
    driven.agent.save_flow(ORDERS | {"variables": {"ssn": {"private": True}}})
    driven.agent.publish()
    campaign = driven.campaign([], start=False)
    rows = f"phone,SSN,name\n{NEW_YORK},512-44-9087,Ann\n12,512-44-1111,Ben\n{phones(1)[0]},****,Cy\n"
    file = {"file": SimpleUploadedFile("may.csv", rows.encode())}
    made = driven.api.post(f"/api/v1/campaigns/{campaign.pk}/contacts/", file, format="multipart").json()
    text = driven.api.get(f"/api/v1/imports/{made['id']}/rejected/").getvalue().decode()
    assert (made["counts"]["ready"], SSN.search(text)) == (1, None)
    assert '"****","Ben"' in text and "Put the true value back" in text


def test_a_widget_keys_private_data_reaches_only_its_calls(driven, client):
    driven.agent.save_flow(ORDERS | {"variables": {"ssn": {"private": True}}})
    driven.agent.publish()
    body = {"origins": ["https://example.com"], "data": {"ssn": "512-44-9087"}}
    key = driven.api.post(f"/api/v1/agents/{driven.agent.pk}/widget-keys/", body).json()
    start = {"key": key["key"], "channel": "web"}
    client.post("/api/v1/widget/calls/", start, "application/json", headers={"Origin": "https://example.com"})
    assert (key["data"], unseal(Call.objects.get().data)) == ({"ssn": "****"}, body["data"])
    assert not SSN.search(database())
