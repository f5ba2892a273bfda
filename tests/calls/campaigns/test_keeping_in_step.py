"""What a CRM needs to keep in step: changed rows, patched contacts, and events of its own agents."""

from datetime import timedelta

import pytest
from django.utils import timezone

from calls.models import Call
from calls.phone.switchboard import CarrierSwitchboard
from integrations.models import Credential
from integrations.webhooks.models import Delivery
from tests.support.twilio_server import OURS

ANA, BEN = "+12025550101", "+12025550102"


def changed(api, route, since):
    return api.get(f"/api/v1/{route}", {"updated_after": since.isoformat()}).json()["results"]


def patch(driven, campaign, place=0, /, **body):
    contact = driven.contacts(campaign)[place]["id"]
    return driven.api.patch(f"/api/v1/campaigns/{campaign.pk}/contacts/{contact}/", body)


def test_a_list_gives_only_what_changed_since(driven, api):
    campaign = driven.campaign([ANA, BEN])
    driven.dial()
    since = timezone.now()
    Call.objects.update(lease_until=None)
    routes = [
        "calls/",
        f"campaigns/{campaign.pk}/contacts/",
        "numbers/",
        "webhooks/",
        "do-not-call/",
        "agents/",
        "credentials/",
    ]
    assert [changed(api, route, since) for route in routes] == [[]] * 7
    driven.end("opted_out", BEN)
    assert [call["to"] for call in changed(api, routes[0], since)] == [BEN]
    assert [one["phone"] for route in (routes[1], "do-not-call/") for one in changed(api, route, since)] == [
        BEN
    ] * 2
    assert (
        api.get(f"/api/v1/calls/?updated_after={since.isoformat()}").status_code == 200
    )  # Its + is a space.
    assert api.get("/api/v1/calls/?updated_after=2027-01-02T10:00:00.250+05:30").status_code == 200
    assert api.get("/api/v1/calls/?updated_after=lately").status_code == 400
    for query, count in {
        "number=+1 202 555 0102": 1,
        f"number={OURS}": 2,
        f"from={BEN}": 0,
        f"from={OURS}": 2,
    }.items():
        assert len(api.get(f"/api/v1/calls/?{query}").json()["results"]) == count
    for route in (f"numbers/?number={OURS}", f"{routes[1]}?phone=001 (202) 555-0102"):
        assert len(api.get(f"/api/v1/{route}").json()["results"]) == 1


def test_a_patched_contact_is_rung_with_its_new_data_at_its_new_time(driven):
    campaign = driven.campaign(
        [{"phone": ANA, "data": {"name": "Ana", "owed": 40, "note": "x"}}, BEN], start=False
    )
    later = timezone.now() + timedelta(hours=1)
    shown = patch(driven, campaign, data={"owed": 25, "note": None}, not_before=later, external_id="a").json()
    assert (shown["data"], shown["external_id"]) == ({"name": "Ana", "owed": 25}, "a")
    assert patch(driven, campaign, **shown).status_code == 200
    assert patch(driven, campaign, phone="+1 (202) 555-0101").status_code == 200
    for body in (
        {"phone": ANA},
        {"external_id": "a"},
        {"data": {"timezone": "Mars"}},
        {"status": "finished"},
    ):
        assert patch(driven, campaign, 1, **body).status_code == 400
    driven.post(campaign, "start/")
    assert driven.dial() == [BEN] and patch(driven, campaign, 1, data={"owed": 1}).status_code == 409
    driven.end("completed")
    driven.wait(hours=1)
    assert driven.dial() == [ANA] and Call.objects.get(to_number=ANA).data["owed"] == 25


def test_no_patch_brings_a_retry_forward_or_rings_someone_at_night(driven):
    driven.set_clock("2027-03-09T15:00Z")
    campaign = driven.campaign(
        [ANA], hours={"start": "09:00", "end": "20:00"}, retry={"max_attempts": 2, "delays": {"busy": 3600}}
    )
    driven.dial()
    driven.end("busy")
    assert patch(driven, campaign, not_before=timezone.now() - timedelta(days=1)).status_code == 200
    assert driven.dial() == []
    patch(driven, campaign, data={"timezone": "Asia/Tokyo"})
    driven.wait(hours=2)
    assert driven.dial() == []
    driven.wait(hours=8)
    assert driven.dial() == [ANA]


def test_a_webhook_for_one_agent_never_hears_of_another(driven, api, make_agent):
    def hook(agent):
        return api.post("/api/v1/webhooks/", {"url": "http://127.0.0.1:9/", "agents": [agent]})

    other = make_agent()
    ours, theirs = hook(driven.agent.pk).json()["id"], hook(other.pk).json()["id"]
    assert api.delete(f"/api/v1/agents/{other.pk}/").status_code == 204
    assert hook(other.pk).status_code == 400
    driven.campaign([ANA])
    driven.dial()
    driven.end("opted_out")
    heard = set(Delivery.objects.filter(webhook=ours).values_list("event__type", flat=True))
    assert heard == {"call.ended", "contact.opted_out", "contact.finished", "campaign.finished"}
    assert not Delivery.objects.filter(webhook=theirs).exists()


def test_going_back_leaves_the_draft_and_a_number_can_stay_on_a_version(driven, api, make_agent):
    agent, number = driven.agent, f"/api/v1/numbers/{driven.number.pk}/"
    agent.save_flow(agent.document() | {"welcome": "New."})
    agent.publish()
    assert api.patch(number, {"agent": agent.pk, "version": 3}).status_code == 400
    assert api.patch(number, {"agent": agent.pk, "version": 2}).json()["version"] == 2

    publish = f"/api/v1/agents/{agent.pk}/publish/"
    assert api.post(publish, {"version": 9}).status_code == 400
    assert api.post(publish, {"version": 1}).json()["number"] == 1
    shown = api.get(f"/api/v1/agents/{agent.pk}/").json()
    assert (shown["published_version"], shown["flow"]["welcome"], shown["revision"]) == (
        1,
        "New.",
        agent.revision,
    )
    assert api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "web"}).json()["version"] == 1
    CarrierSwitchboard(driven.carrier).incoming("CA1", ANA, OURS)
    assert Call.objects.get(channel="phone").version.number == 2
    assert api.patch(number, {"agent": make_agent().pk}).json()["version"] is None


@pytest.mark.django_db
def test_a_credentials_secret_is_never_shown_or_sent_somewhere_new(api, outsider):
    body = {"name": "shop", "secret": "open-sesame", "hosts": ["api.example.com"]}
    made = api.post("/api/v1/credentials/", body)
    url = f"/api/v1/credentials/{made.json()['id']}/"
    assert "sesame" not in made.text + api.get(url).text + api.get("/api/v1/audit/").text
    assert list(api.post("/api/v1/credentials/", body).json()) == ["name"]
    assert list(api.patch(url, {"hosts": ["evil.example.org"]}).json()) == ["secret"]
    assert list(api.patch(url, {"kind": "header"}).json()) == ["header"]
    assert api.patch(url, {"secret": "rotated"}).status_code == 200
    assert (Credential.objects.get().secret, outsider.api.get(url).status_code) == ("rotated", 404)
