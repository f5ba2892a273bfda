"""Who the gate keeps a campaign from ringing, by the loopback carrier's own log."""

import pytest
from django.urls import reverse
from django.utils import timezone

from calls.campaigns import roster
from calls.campaigns.models import Batch, CallingRules, Lane
from calls.lifecycle.transitions import CallRefused, create_call
from calls.models import Call
from calls.phone import gate
from calls.phone.zones import zones_of
from integrations.telephony.models import Carrier, Number
from integrations.webhooks.models import Webhook
from tests.calls.campaigns.driven_campaign import BOGOTA, KOLKATA, LONDON, NEW_YORK, STAGE, phones
from tests.calls.campaigns.gate_rules import single_call
from tests.support.batches import stage
from tests.support.twilio_server import OURS

PREMIUM = ["+19005550100", "+449098790000", "+499001234567"]
DAYTIME = {"start": "10:00", "end": "20:00"}


def test_premium_rate_numbers_are_rung_only_once_the_rules_allow_them(driven, set_rules, staff):
    campaign = driven.campaign([*PREMIUM, NEW_YORK])
    assert all("premium-rate" in single_call(driven, number).json()["detail"] for number in PREMIUM)
    assert driven.dial() == [NEW_YORK] and driven.reasons(campaign)[:3] == ["not_allowed"] * 3
    page = reverse("admin:campaign-contact", args=[campaign.pk, driven.contacts(campaign)[0]["id"]])
    assert "is a premium-rate number" in staff.get(page).text

    set_rules(allows_premium_rate="on")
    driven.add(campaign, PREMIUM)
    assert driven.dial() == PREMIUM


def test_only_the_listed_countries_are_rung(driven, set_rules):
    set_rules(countries=["US", "IN"])
    driven.campaign([LONDON, "+18765230123", "+14165550123", "+881612345678", NEW_YORK, KOLKATA])
    assert "is in Colombia, which isn't one of the countries" in single_call(driven, BOGOTA).json()["detail"]
    assert driven.dial() == [NEW_YORK, KOLKATA]


def test_a_transfer_passes_the_destination_and_rehearsal_checks_only(driven, set_rules):
    set_rules(countries=["US"], when="set", hours_start="03:00", hours_end="03:01", hours_days=["monday"])
    driven.api.post("/api/v1/do-not-call/", {"phone": NEW_YORK})

    def refusal(number, purpose="real"):
        try:
            return gate.check_transfer(Call(workspace=driven.agent.workspace, purpose=purpose), number)
        except CallRefused as error:
            return str(error)

    assert refusal(NEW_YORK) is refusal("200") is None
    assert "premium-rate" in refusal(PREMIUM[0]) and "United Kingdom" in refusal(LONDON)
    assert "rehearsal" in refusal(NEW_YORK, "rehearsal")


@pytest.mark.parametrize("when", ["before its first call", "in mid-run", "as a call waits", "once finished"])
@pytest.mark.parametrize("change", ["carrier", "kind", "from"])
def test_a_rehearsal_never_rings_for_real(driven, when, change):
    number = driven.rehearsal_number()
    campaign = driven.campaign(
        phones(1 if when == "once finished" else 3), max_concurrent=1, **{"from": STAGE}
    )
    if when == "as a call waits":
        driven.reserve()
    elif when != "before its first call":
        driven.dial()
        driven.end("completed")
    # Past the pages' own refusals, as a race with them would be.
    if change == "carrier":
        Number.objects.filter(pk=number.pk).update(carrier=driven.carrier)
    elif change == "kind":
        stage = Carrier.objects.get(pk=number.carrier_id)
        stage.kind = "twilio"
        stage.configure(**driven.twilio.settings).save()
    else:
        assert "started for rehearsal calls" in driven.edit(campaign, **{"from": OURS}).json()["from"][0]
        campaign.numbers.set([driven.number])

    driven.add(campaign, phones(2, 10))
    for _ in range(3):  # With no sweep, which would pause it first.
        driven.send()
        driven.end("completed")
        driven.reserve()
    assert driven.twilio.requests == 0 and not Call.objects.filter(purpose="real").exists()
    assert "started for rehearsal calls" in driven.get(campaign)["pause_reason"]
    assert driven.post(campaign, "start/").status_code == 409


def test_a_rehearsals_events_say_so_and_skip_ordinary_webhooks(driven):
    driven.rehearsal_number()
    campaign = driven.campaign(phones(2), **{"from": STAGE})
    driven.post(campaign, f"contacts/{driven.contacts(campaign)[0]['id']}/cancel/")
    Webhook.objects.update(rehearsals=False)
    driven.dial()
    driven.end("completed")
    assert [event["purpose"] for event in driven.events("contact.finished")] == ["rehearsal"]
    assert driven.get(campaign)["status"] == "finished" and not driven.events("campaign.finished")


@pytest.mark.parametrize("through", ["the API", "the admin"])
def test_a_start_time_set_in_mid_run_is_waited_for(driven, staff, through):
    driven.set_clock("2027-01-05T15:00Z")
    campaign = driven.campaign(phones(3), max_concurrent=2)
    driven.reserve()
    driven.send()
    driven.reserve()
    if through == "the API":
        assert driven.edit(campaign, start_at="2027-01-06T15:00Z").json()["status"] == "scheduled"
    else:
        form = {"name": "Later", "numbers": [driven.number.pk], "when": "any", "max_attempts": 1}
        form |= {"max_callbacks": 1, "start_at_0": "2027-01-06", "start_at_1": "15:00"}
        assert staff.post(reverse("admin:campaign-settings", args=[campaign.pk]), form).status_code == 302
    assert driven.get(campaign)["status"] == "scheduled" and driven.dial() == []
    driven.end("completed")
    driven.wait(hours=23)
    assert driven.dial() == []
    driven.wait(hours=1)
    assert driven.dial() == phones(2, 1)


def test_a_finished_campaign_with_a_start_time_ahead_keeps_new_contacts_until_then(driven):
    campaign = driven.campaign(phones(1))
    driven.dial()
    driven.end("completed")
    driven.edit(campaign, start_at="2999-01-01T00:00Z")
    driven.add(campaign, phones(1, 1))
    assert driven.dial() == [] and driven.get(campaign)["status"] == "scheduled"
    assert driven.edit(campaign, start_at=None).json()["status"] == "running"
    assert driven.dial() == phones(1, 1)


@pytest.mark.parametrize("area", ["270", "423", "850", "812", "364", "448"])
def test_an_area_code_that_spans_zones_is_rung_only_within_the_hours_of_both(driven, area):
    phone = f"+1{area}5550123"
    driven.set_clock("2027-01-05T15:30Z")  # 10:30 in the east, 09:30 in the west
    campaign = driven.campaign([phone], hours=DAYTIME)
    assert driven.dial() == []
    driven.set_clock("2027-01-06T01:30Z")  # 20:30, and 19:30
    Lane.objects.filter(campaign=campaign).update(zone_names="America/Chicago")  # as it may have been filed
    assert driven.dial() == []
    driven.set_clock("2027-01-06T16:30Z")
    assert driven.dial() == [phone]


def test_a_listed_exchange_and_an_area_in_one_zone_keep_their_one_zone():
    assert zones_of("+12707810123") == ("America/Chicago",)  # Bowling Green
    assert zones_of(NEW_YORK) == ("America/New_York",) and zones_of("+34915550123") == ("Europe/Madrid",)


def test_a_campaign_and_a_single_call_never_ring_a_number_at_once(driven, set_rules):
    assert single_call(driven, NEW_YORK).status_code == 201
    campaign = driven.campaign([NEW_YORK])
    assert driven.dial() == [NEW_YORK] and driven.reasons(campaign) == ["on_another_call"]
    driven.end("completed")
    driven.wait(seconds=11)
    assert driven.dial() == [NEW_YORK]
    assert "being called already" in single_call(driven, NEW_YORK).json()["detail"]


@pytest.mark.parametrize(("ticked", "rings"), [(False, 1), (True, 2)])
def test_files_ring_a_number_again_only_when_ticked_and_then_once(driven, ticked, rings):
    campaign = driven.campaign([{"phone": NEW_YORK, "external_id": "1"}])
    driven.dial()
    driven.end("completed")
    tabs = [
        Batch.objects.create(campaign=campaign, again_before=timezone.now() if ticked else None) for _ in "ab"
    ]
    for row, batch in enumerate(tabs, 2):
        stage(batch, [roster.Entry(NEW_YORK, external_id=str(row))])
    for batch in tabs:
        roster.land(batch)
        driven.dial()
        driven.end("completed")
    assert len(driven.twilio.dials) == rings and driven.reasons(campaign)[-1] == "repeated"


def test_rules_changed_as_a_single_call_waits_still_bind_it(driven, set_rules):
    driven.set_clock("2027-01-05T08:00Z")
    assert single_call(driven, NEW_YORK).status_code == 201
    CallingRules.objects.update(hours=DAYTIME)
    assert driven.dial() == [] and Call.objects.get().outcome == "failed"


def test_est_is_new_yorks_clock_in_summer_too(driven):
    driven.set_clock("2027-07-06T20:30-04:00")
    driven.campaign([{"phone": NEW_YORK, "data": {"timezone": "EST"}}], hours=DAYTIME)
    assert driven.dial() == []
    driven.set_clock("2027-07-07T10:00-04:00")
    assert driven.dial() == [NEW_YORK]


def test_the_cap_counts_a_call_from_when_it_left_however_long_it_waited(driven):
    CallingRules.objects.create(workspace=driven.agent.workspace, daily_cap=1)
    driven.campaign([NEW_YORK], retry={"max_attempts": 2})
    driven.reserve()
    driven.wait(hours=2)
    driven.send()
    driven.end("busy")
    driven.wait(hours=23)
    assert driven.dial() == []
    driven.wait(hours=2)
    assert driven.dial() == [NEW_YORK]


def test_a_file_gives_way_to_a_contact_that_came_while_it_was_previewed(driven):
    campaign = driven.campaign()
    stage(batch := Batch.objects.create(campaign=campaign), [roster.Entry(NEW_YORK)])
    driven.add(campaign, [{"phone": NEW_YORK, "external_id": "crm-1"}])
    roster.land(batch)
    for _ in range(2):
        driven.dial()
        driven.end("completed")
        driven.wait(minutes=1)
    assert len(driven.twilio.dials) == 1 and driven.reasons(campaign) == ["repeated", "called"]


def test_nobody_is_rung_while_they_are_asked_whether_they_opted_out(driven):
    campaign = driven.campaign([NEW_YORK])
    chat = create_call(campaign.agent.published, "chat", may_opt_out=NEW_YORK)
    assert driven.dial() == [] and driven.reasons(campaign) == ["on_another_call"]
    assert "may have opted out" in single_call(driven, NEW_YORK).json()["detail"]
    chat.may_opt_out = ""
    chat.save()
    driven.wait(minutes=6)
    assert driven.dial() == [NEW_YORK]
