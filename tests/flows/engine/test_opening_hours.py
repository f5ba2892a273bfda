"""Schedules, as rules, lines and hand-overs read them."""

import subprocess
import sys
from datetime import date, datetime

import pytest

from flows.engine import effects, inputs
from flows.spec import check
from integrations.speech.saying import sentences
from tests.support import stepped_call
from tests.support.stepped_call import Phone, always, ask, end, flow_of, rule

DAY = ["09:00-12:00", "13:00-17:00"]
OFFICE = {
    "timezone": "America/New_York",
    "hours": {"monday": DAY, "Tuesday": DAY, "friday": "09:00 – 17:00", "saturday": ["22:00-02:30"]},
    "holidays": "us-ca",
    "closed": ["2027-03-23"],
}


@pytest.fixture
def call(monkeypatch):
    def at(moment, *steps, office=OFFICE, **keys):
        monkeypatch.setattr(stepped_call, "START", datetime.fromisoformat(moment).timestamp())
        return Phone(flow_of(*steps, schedules={"office": office}, **keys)).play()

    return at


@pytest.mark.parametrize(
    ("moment", "said"),
    [
        ("2027-01-04T08:59-05:00", "no, today at 09:00"),
        ("2027-01-04T09:00-05:00", "yes, today at 13:00"),
        ("2027-01-04T12:00-05:00", "no, today at 13:00"),
        ("2027-01-04T17:00-05:00", "no, tomorrow at 09:00"),
        ("2027-01-06T10:00-05:00", "no, on Friday, January 8, 2027 at 09:00"),  # a day that isn't listed
        ("2027-01-10T02:29-05:00", "yes, tomorrow at 09:00"),  # past midnight
        ("2027-01-18T10:00-05:00", "no, tomorrow at 09:00"),  # Martin Luther King Jr. Day
        ("2027-11-26T10:00-05:00", "no, tomorrow at 22:00"),  # a holiday in California alone
        ("2027-03-22T17:00-04:00", "no, on Friday, March 26, 2027 at 09:00"),  # a closed day
        ("2027-03-15T13:00Z", "yes, today at 13:00"),  # summer time has begun
    ],
)
def test_whether_it_is_open_and_when_it_next_opens(call, moment, said):
    assert call(moment, end(line="{_schedule.office.open}, on {_schedule.office.next_open}")).heard == [said]


@pytest.mark.parametrize(("language", "said"), [("es", "mañana a las 09:00"), ("hi", "कल 09:00 बजे")])
def test_it_is_said_in_the_calls_language(call, language, said):
    last = end(line="{_schedule.office.next_open}")
    assert call("2027-01-04T18:00-05:00", last, languages=[language]).heard == [said]


@pytest.mark.parametrize(
    ("language", "written", "spoken"),
    [
        ("en", "on Friday, January 8, 2027 at 09:00", "on Friday, January eighth at nine in the morning"),
        (
            "es",
            "el viernes, 8 de enero de 2027 a las 09:00",
            "el viernes ocho de enero a las nueve de la mañana",
        ),
        ("hi", "शुक्रवार, 8 जनवरी 2027 को 09:00 बजे", "शुक्रवार, आठ जनवरी को सुबह नौ बजे"),
        ("xx", "2027-01-08, 09:00", "2027-01-08, 9:00"),
    ],
)
def test_a_later_day_has_its_weekday_in_a_chat_and_by_voice(call, language, written, spoken):
    phone = call("2027-01-06T10:00-05:00", end(line="{_schedule.office.next_open}"), languages=[language])
    said = sentences(phone.last(effects.Speak).pieces, language, date(2027, 1, 6))
    assert (phone.heard, " ".join(each.said for each in said)) == ([written], spoken)


def test_hours_that_never_begin_have_no_next_opening(call):
    every_day = dict.fromkeys(
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"], "00:00-24:00"
    )
    last = end(line="{_schedule.office.open} {_schedule.office.next_open}")
    assert call("2027-01-04T10:00Z", last, office={"hours": {}, "holidays": "IN"}).heard == ["no"]
    assert call("2027-01-04T10:00Z", last, office={"hours": every_day}).heard == ["yes"]
    shut = {"hours": every_day, "closed": ["2027-01-04"]}
    assert call("2027-01-04T10:00Z", last, office=shut).heard == ["no tomorrow at 00:00"]


def test_the_clock_is_live(call):
    question = ask("ok", "yes_no", rule("bye", "_schedule.office.open", "eq", True), always("shut"))
    phone = call("2027-01-04T16:59:58-05:00", question, end(), end("shut", line="{_schedule.office.open}."))
    assert phone.wait(3).turn("Yes", True).heard == ["ok?", "no."]


HANDOVER = {"handover_number": "+12025550100", "handover_schedule": "office"}


@pytest.mark.parametrize(("time", "said"), [("11:00", "<handover>"), ("12:30", "<no_person>")])
def test_nobody_is_offered_outside_the_handover_hours(call, time, said):
    phone = call(f"2027-01-04T{time}-05:00", ask("ok"), end(), settings=HANDOVER)
    assert phone.turn("A person, please", request="person").heard == ["ok?", said]
    assert bool(phone.all(effects.Transfer)) == (phone.outcome != "needs_person") == (time == "11:00")


def test_staff_and_a_step_with_its_own_number_keep_no_hours(call):
    night, step = "2027-01-04T23:00-05:00", {"id": "on", "kind": "transfer", "line": "Hold on."}
    assert (
        call(night, ask("ok"), end(), settings=HANDOVER)
        .send(inputs.HandedOver())
        .play()
        .all(effects.Transfer)
    )
    assert call(night, step | {"number": "+12025550111"}, settings=HANDOVER).all(effects.Transfer)
    assert call(night, step, settings=HANDOVER).heard == ["<no_person>"]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"timezone": "Mars"}, "schedules.office.timezone"),
        ({"hours": {"mondy": DAY}}, "schedules.office.hours.mondy"),
        ({"hours": {"monday": ["9-5"]}}, "schedules.office.hours.monday"),
        ({"hours": {"monday": ["9:00-5:00"]}}, "schedules.office.hours.monday"),
        ({"hours": {"monday": ["09:00-09:00"]}}, "schedules.office.hours.monday"),
        ({"hours": {"monday": ["09:00-24:30"]}}, "schedules.office.hours.monday"),
        ({"holidays": "US-ZZ"}, "schedules.office.holidays"),
        ({"holidays": "MON"}, "schedules.office.holidays"),
        ({"closed": ["2027-02-30"]}, "schedules.office.closed"),
    ],
)
def test_check_names_the_place_of_a_bad_schedule(change, place):
    [error] = check(flow_of(end(), schedules={"office": OFFICE | change})).errors
    assert f'"{place}"' in error.message


def test_check_finds_a_schedule_that_is_not_there():
    assert "handover_schedule" in check(flow_of(end(), settings=HANDOVER)).errors[0].message
    slip = ask("ok", "yes_no", rule("bye", "_schedule.ofice.open", "eq", True))
    warnings = check(flow_of(slip, end(), schedules={"office": OFFICE})).warnings
    assert any("_schedule.ofice.open is no value" in each.message for each in warnings)


def test_the_holidays_are_not_loaded_until_a_schedule_names_them():
    code = "import sys, flows.engine, flows.spec.hours; sys.exit('holidays' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
