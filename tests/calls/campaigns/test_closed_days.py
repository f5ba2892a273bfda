"""Nobody is rung on a holiday or a closed day."""

from datetime import date, datetime, timedelta

import pytest
from django.urls import reverse

from calls.campaigns.models import CallingRules
from flows.spec.hours import Hours, closing, next_moment
from tests.calls.campaigns.driven_campaign import KOLKATA, NEW_YORK
from tests.calls.campaigns.gate_rules import single_call
from tests.calls.campaigns.promised_calls import ask_for, is_rung_at

at = datetime.fromisoformat
DAYTIME = {"start": "10:00", "end": "20:00"}
FORM = {"when": "set", "hours_start": "10:00", "hours_end": "20:00", "hours_days": ["monday", "tuesday"]}


def test_a_campaign_waits_out_a_holiday_and_says_why(driven, staff):
    driven.set_clock("2026-11-26T11:00-05:00")
    campaign = driven.campaign([NEW_YORK], hours=DAYTIME | {"holidays": " us ", "closed": ["2026-11-27"]})
    assert driven.get(campaign)["hours"].items() >= {"holidays": "US", "closed": ["2026-11-27"]}.items()
    assert driven.dial() == []
    contact = reverse("admin:campaign-contact", args=[campaign.pk, driven.contacts(campaign)[0]["id"]])
    for page in (contact, reverse("admin:campaigns_campaign_change", args=[campaign.pk])):
        assert "Today is a holiday, Thanksgiving Day." in staff.get(page).text
    assert is_rung_at(driven, at("2026-11-28T10:00-05:00"))


def test_the_day_is_the_persons_own(driven):
    driven.set_clock("2027-01-05T20:00-05:00")
    driven.campaign([KOLKATA, NEW_YORK], hours={"start": "00:00", "end": "24:00", "closed": ["2027-01-06"]})
    assert driven.dial() == [NEW_YORK]


def test_a_month_of_closed_days_finishes_nobody(driven):
    driven.set_clock("2027-02-01T11:00-05:00")
    closed = [str(date(2027, 2, 1) + timedelta(days)) for days in range(40)]
    driven.campaign([NEW_YORK], hours=DAYTIME | {"closed": closed})
    assert driven.dial() == []
    assert is_rung_at(driven, at("2027-03-13T10:00-05:00"))


def test_a_call_back_is_promised_for_the_next_open_day(driven):
    driven.set_clock("2027-01-05T11:00-05:00")
    driven.campaign([NEW_YORK], hours=DAYTIME | {"closed": ["2027-01-06"]})
    promised = ask_for(driven, "06T15:00")
    assert promised == at("2027-01-07T10:00-05:00") and is_rung_at(driven, promised)


def test_the_calling_rules_close_days_to_single_calls(driven, set_rules):
    set_rules(**FORM, hours_holidays="US-NY", hours_closed="2027-01-19,\r\n2027-01-25")
    driven.set_clock("2027-01-18T11:00-05:00")
    refusal = single_call(driven, NEW_YORK).json()["detail"]
    assert "That is a holiday, Martin Luther King" in refusal and "10:00 on Tuesday 2027-01-26" in refusal


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [("holidays", "Narnia", "No holidays are known"), ("closed", "24/12/2027", "dates, like 2027-12-24")],
)
def test_what_cannot_be_read_is_refused(driven, staff, key, value, cause):
    page = staff.get(reverse("admin:campaigns_callingrules_changelist")).url
    assert cause in staff.post(page, FORM | {"daily_cap": 3, f"hours_{key}": value}).text
    assert key not in CallingRules.objects.get().hours
    assert cause in driven.edit(driven.campaign(), hours=DAYTIME | {key: value}).text


def test_overnight_hours_stop_at_a_closed_days_midnight_and_do_not_begin_on_it():
    hours = Hours.read({"start": "22:00", "end": "02:00", "closed": ["2027-01-06"]})
    assert closing(hours, ["UTC"], at("2027-01-05T23:00Z")) == at("2027-01-06T00:00Z")
    assert next_moment(hours, ["UTC"], at("2027-01-06T00:00Z")) == at("2027-01-07T22:00Z")
