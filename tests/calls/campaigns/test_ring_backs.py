"""People who ring back, and what a later call remembers."""

import uuid

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from calls.campaigns import private_data
from calls.campaigns.models import Campaign, Contact
from calls.lifecycle import transitions
from calls.live.lease import HeldCall
from calls.live.runner import run_chat
from calls.models import Call, Utterance
from calls.phone import carrier_status
from calls.phone.switchboard import CarrierSwitchboard
from calls.records import personal_data
from flows.models.sealed import unseal
from integrations.telephony.base import Progress, Report
from integrations.telephony.models import Number
from tests.calls.campaigns.driven_campaign import NEW_YORK
from tests.support.stepped_call import always, ask, flow_of
from tests.support.twilio_server import OURS
from tests.support.whole_database import database

ANN = {"phone": NEW_YORK, "external_id": "7", "data": {"name": "Ann"}}


def ring_in(driven, caller="(212) 555-0123"):
    found = CarrierSwitchboard(driven.carrier).incoming(uuid.uuid4().hex, caller, OURS)
    return found and Call.objects.get(pk=found.id)


def end(call, outcome, spoke=True, **collected):
    now = timezone.now()
    if spoke:
        Utterance.objects.create(call=call, number=1, at=now, speaker="caller", text="Hello.")
    Call.objects.filter(pk=call.pk).update(collected_fields=collected, started_at=now)
    transitions.end_unconnected(call.pk, outcome)
    carrier_status.take_report(call.pk, Report(call.leg.reference, Progress.COMPLETED))


def standing(driven, campaign):
    [contact] = driven.contacts(campaign)
    return tuple(contact[key] for key in ("status", "reason", "outcome", "attempts"))


@pytest.fixture
def missed(driven):
    """A campaign whose one contact didn't pick up, and has two attempts left."""
    campaign = driven.campaign([ANN], retry={"max_attempts": 3})
    driven.dial()
    driven.end("no_answer")
    return campaign


def test_someone_who_rings_back_and_declines_is_not_rung_again(driven, missed, staff):
    Number.objects.update(data={"name": "there", "shop": "Elm"})
    call = ring_in(driven)
    assert (call.agent, call.external_id, call.direction) == (driven.agent, "7", "inbound")
    assert call.data == {"name": "Ann", "shop": "Elm", "timezone": "America/New_York"}
    driven.wait(hours=2)
    assert driven.dial() == []
    end(call, "declined", why="moved")
    driven.wait(days=1)

    assert driven.dial() == [] and standing(driven, missed) == ("finished", "called", "declined", 1)
    [told] = driven.events("contact.finished")
    assert (told["ring_backs"], told["calls"][1], told["collected_fields"]) == (
        1,
        str(call.pk),
        {"why": "moved"},
    )
    assert driven.get(missed)["status"] == "finished"
    page = staff.get(f"/admin/campaigns/campaign/{missed.pk}/contacts/{told['id']}/").text
    assert "They rang back once" in page and "Rang back" in page


@pytest.mark.parametrize(("outcome", "spoke"), [("hung_up", False), ("no_response", False), ("failed", True)])
def test_a_ring_back_that_comes_to_nothing_costs_nothing(driven, missed, outcome, spoke):
    [before] = driven.contacts(missed)
    end(ring_in(driven), outcome, spoke)
    [after] = driven.contacts(missed)
    assert after | {key: before[key] for key in ("ring_backs", "calls", "updated_at")} == before
    driven.wait(hours=2)
    assert driven.dial() == [NEW_YORK]


@pytest.mark.parametrize("outcome", ["hung_up", "not_now", "failed", "unclear"])
def test_a_finished_contact_keeps_their_result_unless_they_give_another(driven, outcome):
    campaign = driven.campaign([ANN], retry={"max_attempts": 3})
    driven.dial()
    driven.end("confirmed", seats=2)
    end(ring_in(driven), outcome, seats=3)
    driven.wait(days=1)
    assert driven.dial() == [] and standing(driven, campaign) == ("finished", "called", "confirmed", 1)

    end(ring_in(driven), "changed", day="Friday")
    first, second = driven.events("contact.finished")
    assert (first["outcome"], second["outcome"]) == ("confirmed", "changed")
    assert second["collected_fields"] == {"seats": 2, "day": "Friday"}
    personal_data.erase_contact_data(campaign.workspace_id, list(Contact.objects.all()))
    assert driven.events("contact.finished") == []


@pytest.mark.parametrize(("first", "rung"), [("no_answer", [NEW_YORK]), ("opted_out", [])])
def test_a_call_back_that_they_ask_for_is_made_though_the_campaign_had_finished(driven, first, rung):
    campaign = driven.campaign([ANN])
    driven.dial()
    driven.end(first)
    later = timezone.now() + timezone.timedelta(hours=3)
    end(ring_in(driven), "not_now", callback_at=later.isoformat())
    assert driven.dial() == [] and driven.get(campaign)["status"] == ("running" if rung else "finished")
    driven.wait(hours=4)
    assert driven.dial() == rung


@pytest.mark.parametrize("ends_first", [True, False])
def test_a_call_that_is_reserved_as_they_ring_in_is_never_dialled(driven, ends_first):
    campaign = driven.campaign([ANN], retry={"max_attempts": 3})
    driven.reserve()
    call = ring_in(driven)
    if not ends_first:
        driven.send()
    end(call, "declined")
    driven.wait(days=1)
    driven.dial()
    assert driven.twilio.dials == [] and standing(driven, campaign) == ("finished", "called", "declined", 0)


@pytest.mark.parametrize("ours_ends_first", [True, False])
def test_our_call_that_crosses_theirs_does_not_undo_it(driven, ours_ends_first):
    campaign = driven.campaign([ANN], retry={"max_attempts": 3})
    driven.dial()
    call = ring_in(driven)
    if ours_ends_first:
        driven.end("busy", NEW_YORK)
    end(call, "declined")
    driven.end("busy", NEW_YORK)
    driven.wait(days=1)
    assert driven.dial() == [] and standing(driven, campaign) == ("finished", "called", "declined", 1)


def test_who_is_taken_for_a_contact(driven, make_agent):
    Number.objects.update(agent=(desk := make_agent()), data={"shop": "Elm"})
    old = driven.campaign([ANN])
    driven.dial()
    driven.end("no_answer")
    driven.campaign([ANN], start=False)
    assert ring_in(driven).campaign_id == old.pk
    Campaign.objects.exclude(pk=old.pk).delete()

    def is_a_stranger(call):
        return (call.agent, call.contact_id, call.data) == (desk, None, {"shop": "Elm"})

    assert is_a_stranger(ring_in(driven, "anonymous")) and is_a_stranger(ring_in(driven, "+12125550999"))
    Contact.objects.update(reason="wrong_number")
    assert is_a_stranger(ring_in(driven))
    Contact.objects.update(reason="called")
    driven.wait(days=29)
    assert ring_in(driven).contact_id
    driven.wait(days=2)
    assert is_a_stranger(ring_in(driven))


def test_a_numbers_data_is_set_in_the_api_and_the_admin(driven, api, staff):
    url, page = f"/api/v1/numbers/{driven.number.pk}/", f"/admin/telephony/number/{driven.number.pk}/change/"
    assert api.patch(url, {"data": {"shop": "Élm"}}).json()["data"] == {"shop": "Élm"}
    assert {api.patch(url, {"data": bad}).status_code for bad in ([1], {"timezone": "Mars"})} == {400}
    assert "{&quot;shop&quot;: &quot;Élm&quot;}" in staff.get(page).text
    form = {"number": OURS, "carrier": driven.carrier.pk, "workspace": driven.number.workspace_id}
    assert "JSON" in str(staff.post(page, form | {"data": "{shop"}).context["errors"])
    staff.post(page, form | {"data": '{"shop": "Oak"}'})
    assert api.get(url).json()["data"] == {"shop": "Oak"}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("next_call", ["a retry", "a ring-back"])
def test_the_next_call_does_not_ask_what_they_have_answered(driven, make_agent, next_call):
    questions = (ask(name, "number", skip_if_answered=True) for name in ("seats", "nights"))
    driven.agent = make_agent(flow_of(*questions, {"id": "bye", "kind": "end"}))
    driven.campaign([ANN], retry={"max_attempts": 2})
    driven.dial()
    driven.end("failed", seats=4, looked_up={"debt": 90})
    driven.wait(hours=1)
    driven.dial() if next_call == "a retry" else ring_in(driven)
    call = Call.objects.exclude(status="ended").get()
    async_to_sync(run_chat)(HeldCall.claim(call.pk))

    assert [line.text for line in call.transcript.all()] == ["nights?"]
    assert "earlier call" in call.decisions.get().reason
    assert call.inputs.first().body["earlier"] == {"seats": 4}


def test_a_numbers_private_data_reaches_its_calls_and_shows_nowhere(driven, monkeypatch):
    monkeypatch.setattr(private_data, "nudge", lambda task, *arguments: later.append((task, arguments)))
    later, route = [], f"/api/v1/numbers/{Number.objects.get().pk}/"
    driven.api.patch(route, {"agent": str(driven.agent.pk), "data": {"door": "elm-4417", "shop": "Elm St"}})
    driven.agent.save_flow(
        flow_of(ask("why"), ask("more", "text", always("why")), variables={"door": {"private": True}})
    )
    driven.agent.publish()
    [(task, arguments)] = later
    task(*arguments)
    shown = driven.api.get(route).json()["data"]
    assert shown == {"door": "****", "shop": "Elm St"}
    assert driven.api.patch(route, {"data": shown | {"shop": "Oak"}}).json()["data"]["door"] == "****"
    assert "elm-4417" not in driven.api.patch(route, {"agent": None, "data": shown | {"shop": "Ash"}}).text
    driven.api.patch(route, {"agent": str(driven.agent.pk), "data": shown | {"shop": "Oak"}})
    call = ring_in(driven)
    assert unseal(call.data) == {"door": "elm-4417", "shop": "Oak"} and "elm-4417" not in database()
