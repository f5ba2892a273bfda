"""Whose a refusal is, by what it does to a campaign's contacts."""

import pytest

from calls.models import Call
from calls.phone.carrier_status import take_report
from calls.phone.models import Leg
from calls.phone.outbound import send
from integrations.telephony import sip
from integrations.telephony.base import Progress, Report
from tests.calls.campaigns.driven_campaign import phones
from tests.calls.phone.helpers import ended, faults
from tests.support.twilio_server import TOKEN, RequestValidator


@pytest.fixture
def reports(transactional_db, driven, client):
    """Twilio's signed word on the latest call."""

    def report(status, **more):
        phone = driven.twilio.dials[-1]
        url, fields = phone.form["StatusCallback"].partition("#")[0], phone.fields(CallStatus=status, **more)
        signed = {"X-Twilio-Signature": RequestValidator(TOKEN).compute_signature(url, fields)}
        assert client.post(url, fields, headers=signed).status_code == 200

    return report


def standing(driven, campaign):
    contact = campaign.contacts.order_by("pk").first()
    return driven.get(campaign)["status"], contact.status, contact.rings


KEPT, AGAIN, LOST = ("paused", "waiting", 0), ("running", "waiting", 0), ("finished", "finished", 1)


@pytest.mark.parametrize("code", [21215, 21216, 21219, 10001, 10004, 20005, 0, None, 98765])
def test_a_400_that_is_not_known_to_be_the_numbers_pauses_with_twilios_words(driven, code):
    driven.twilio.faults = [(400, code)]
    campaign = driven.campaign(phones(1))
    driven.dial(), driven.dial()

    assert standing(driven, campaign) == KEPT
    assert "Refused by the loopback" in driven.get(campaign)["pause_reason"]


@pytest.mark.parametrize(
    ("status", "told", "expected", "outcome", "words"),
    [
        ("failed", {"SipResponseCode": "404"}, LOST, "failed", "SIP 404"),
        ("no-answer", {"SipResponseCode": "604"}, LOST, "failed", "SIP 604"),
        ("failed", {"SipResponseCode": "403"}, KEPT, "failed", "SIP 403"),
        ("failed", {"SipResponseCode": "503"}, AGAIN, "failed", "SIP 503"),
        ("failed", {"SipResponseCode": "603"}, ("running", "waiting", 1), "busy", ""),
        ("failed", {"SipResponseCode": "²x"}, ("running", "waiting", 1), "failed", "couldn't connect"),
        ("failed", {"SipResponseCode": "404", "ErrorCode": "10001"}, KEPT, "failed", "error 10001"),
        ("completed", {"CallDuration": "9"}, ("running", "waiting", 1), "failed", "sound never reached us"),
    ],
)
def test_the_cause_in_a_callback_is_kept_and_acted_on(
    driven, reports, status, told, expected, outcome, words
):
    campaign = driven.campaign(phones(1), retry={"max_attempts": 2})
    driven.dial()
    reports(status, **told)

    call = Call.objects.get()
    assert (standing(driven, campaign), call.outcome) == (expected, outcome) and words in faults(call)


@pytest.mark.parametrize(("before", "seconds"), [("ringing", 0), ("ringing", 8), ("in-progress", 0)])
@pytest.mark.parametrize("sip_status", ["403", "503"])
def test_a_phone_that_rang_first_is_not_rung_again_for_free(driven, reports, before, seconds, sip_status):
    campaign = driven.campaign(phones(1))
    driven.dial()
    reports(before)
    driven.wait(seconds=seconds)
    reports("failed", SipResponseCode=sip_status)
    driven.wait(hours=1)

    assert (standing(driven, campaign), driven.dial()) == (LOST, [])


def test_one_blocked_call_among_good_ones_does_not_pause_but_a_second_does(driven, reports):
    campaign, seen = driven.campaign(phones(4), max_concurrent=1), []
    for status, sip_status in [("busy", "486"), ("failed", "403"), ("failed", "403")]:
        driven.wait(seconds=1)
        assert len(driven.dial()) == 1
        reports(status, SipResponseCode=sip_status)
        seen.append(driven.get(campaign)["status"])

    assert seen == ["running", "running", "paused"]


def test_a_status_that_meets_a_502_comes_again(twilio, agent, place):
    twilio.plays, twilio.bad_gateways = lambda call: 404, ["status"] * 3
    send(place(agent))

    assert "SIP 404" in faults(ended()) and Leg.objects.get().fate == "refused"


@pytest.mark.parametrize(("seconds", "expected"), [(3, AGAIN), (15, LOST)])
def test_a_ring_that_is_only_presumed_counts_once_it_has_lasted(driven, seconds, expected):
    campaign = driven.campaign(phones(1))
    driven.dial()
    leg = Leg.objects.get()
    take_report(leg.pk, Report(leg.reference, Progress.RINGING, is_presumed=True))
    driven.wait(seconds=seconds)
    take_report(leg.pk, sip.report(leg.reference, 503, "Congested."))

    assert standing(driven, campaign) == expected


@pytest.mark.parametrize("sip_status", ["403", "503"])
def test_a_number_that_is_turned_away_while_others_get_through_has_few_free_tries(
    driven, reports, sip_status
):
    campaign, dials = driven.campaign(phones(1, 50), max_concurrent=1, keep_open=True), []
    for turn in range(8):
        driven.add(campaign, phones(1, turn))
        while dialled := driven.dial():
            dials += dialled
            reports("failed", SipResponseCode=sip_status) if dialled == [phones(1)[0]] else reports("busy")
            driven.wait(seconds=1)
        driven.add(campaign, phones(1, 20 + turn))
        driven.dial(), reports("busy")
        driven.wait(seconds=301)

    contact = campaign.contacts.get(phone=phones(1)[0])
    assert (dials.count(contact.phone), contact.status, contact.rings) == (3, "finished", 1)
    assert driven.get(campaign)["status"] == "running"


def test_a_trunk_that_turns_everyone_away_pauses_the_campaign_and_loses_nobody(driven, reports):
    campaign = driven.campaign(phones(2), max_concurrent=1)
    for _ in range(10):
        while driven.dial():
            reports("failed", SipResponseCode="503")
        driven.wait(seconds=301)

    assert len(driven.twilio.dials) == 5 and "SIP 503" in driven.get(campaign)["pause_reason"]
    assert list(campaign.contacts.values_list("status", "rings")) == [("waiting", 0)] * 2
    driven.post(campaign, "start/")
    assert len(driven.dial()) == 1
