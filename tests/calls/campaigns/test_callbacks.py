"""What a call may promise, and that the campaign then rings at that time."""

import pytest

from calls.campaigns.callbacks import terms_for
from calls.campaigns.models import CallingRules
from calls.models import Call
from tests.calls.campaigns.driven_campaign import NEW_YORK
from tests.calls.campaigns.promised_calls import ask_for, is_rung_at

DAYTIME = {"start": "10:00", "end": "20:00", "days": ["monday", "tuesday", "wednesday"]}


@pytest.mark.parametrize(
    ("asked", "chosen", "cap", "promised"),
    [
        ("05T17:00", {}, 3, "05 17:00"),
        ("05T17:00", {"goal": "not_now"}, 3, "05 17:00"),
        ("05T22:00", {}, 3, "06 10:00"),
        ("07T12:00", {}, 3, "11 10:00"),
        ("05T17:00", {}, 1, "06 11:01"),
    ],
)
def test_the_promise_is_a_time_that_the_hours_and_the_cap_allow_and_it_is_kept(
    driven, asked, chosen, cap, promised
):
    CallingRules.objects.create(workspace=driven.agent.workspace, daily_cap=cap)
    driven.campaign([NEW_YORK], hours=DAYTIME, **chosen)
    moment = ask_for(driven, asked)
    assert f"{moment:%d %H:%M}" == promised and is_rung_at(driven, moment)


@pytest.mark.parametrize(
    ("contact", "chosen"),
    [({"expires_at": "2027-01-06T09:00-05:00"}, {}), ({}, {"retry": {"max_callbacks": 0}})],
)
def test_nothing_is_promised_past_the_expiry_or_with_no_callback_left(driven, contact, chosen):
    campaign = driven.campaign([{"phone": NEW_YORK, **contact}], hours=DAYTIME, **chosen)
    assert ask_for(driven, "05T22:00") is None
    driven.set_clock("2027-01-06T10:01-05:00")
    assert driven.dial() == [] and driven.get(campaign)["status"] == "finished"


def test_another_campaign_leaves_room_under_the_cap_for_a_promise(driven):
    CallingRules.objects.create(workspace=driven.agent.workspace, daily_cap=2)
    first = driven.campaign([NEW_YORK])
    moment = ask_for(driven, "05T17:00")
    other = driven.campaign([NEW_YORK])
    assert driven.dial() == [] and driven.reasons(other) == ["capped"]
    assert is_rung_at(driven, moment) and driven.contacts(first)[0]["status"] == "calling"


def test_lowering_the_retry_rule_breaks_no_promise(driven):
    campaign = driven.campaign([NEW_YORK], retry={"max_attempts": 2, "delays": {"busy": 0}})
    driven.set_clock("2027-01-05T10:00-05:00")
    driven.dial()
    driven.end("busy")
    moment = ask_for(driven, "05T17:00")
    driven.edit(campaign, retry={"max_attempts": 1, "max_callbacks": 0})
    assert is_rung_at(driven, moment)


@pytest.mark.parametrize(
    ("phone", "chosen", "zone"),
    [
        ("+14155550123", {}, "America/Los_Angeles"),
        ("+14155550123", {"send_timezone": False}, "America/Los_Angeles"),
        ("+14235550123", {}, "America/Chicago"),
        ("+447400123456", {}, "Europe/London"),
        ("+61412345678", {}, "Australia/Sydney"),
    ],
)
def test_a_callback_is_by_the_contacts_own_clock(driven, phone, chosen, zone):
    driven.campaign([phone], **chosen)
    driven.dial()
    assert terms_for(Call.objects.get()).zone == zone
