from collections import Counter

import pytest

from calls.models import Call, DoNotCall
from calls.phone.rehearsal import scripts
from flows.setup import examples
from tests.calls.phone.helpers import BYE, CODE, READY, TRANSFER, ended, flow, line_is_freed, said

FROM = {"from": "+12025550199"}


@pytest.fixture
def rehearse(api, server, worker):
    def add(**settings):
        carrier = api.post("/api/v1/carriers/", {"name": "Try", "kind": "rehearsal", **settings}).json()
        api.post("/api/v1/numbers/", {"number": FROM["from"], "carrier": carrier["id"]})

    return add


def test_the_default_callers_give_each_usual_outcome_and_bar_nobody(rehearse, make_agent, place):
    rehearse()
    agent = make_agent(flow(READY, BYE, settings={"voicemail": "hang_up"}))
    placed = [place(agent, f"+1202555010{ending}", **FROM) for ending in range(7)]

    calls = [ended(pk=pk) for pk in placed]
    outcomes = ["completed", "completed", "busy", "no_answer", "voicemail", "opted_out", "hung_up"]
    assert [call.outcome for call in calls] == outcomes
    assert set(Call.objects.values_list("purpose", flat=True)) == {"rehearsal"}
    assert line_is_freed() and not DoNotCall.objects.exists()


def test_a_script_of_ones_own_is_played_turn_by_turn(rehearse, make_agent, place):
    rehearse(
        callers="# Slow\n[silence]\nNo.\n[keys 0042#]\n\n# Wrong | share 0 | ends in 9\n[invalid number]"
    )
    agent = make_agent(flow(READY, CODE, TRANSFER, settings={"still_there_after": 1.5}))

    call = ended(pk=place(agent, **FROM))
    assert (call.outcome, call.collected_fields) == ("transferred", {"ready": False, "code": "0042"})
    assert "still there" in said(call)[1]
    assert ended(pk=place(agent, "+12025550149", **FROM)).leg.fate == "refused"


def test_callers_are_drawn_by_share_and_a_retry_may_get_another():
    callers = scripts.read("# A | share 3\nYes.\n# B\n[busy]")
    drawn = [
        [scripts.cast(callers, f"+1202555{n:04}", attempt).name for n in range(1000)] for attempt in (1, 1, 2)
    ]

    assert drawn[0] == drawn[1] != drawn[2] and 700 < Counter(drawn[0])["A"] < 800


def test_a_script_reads_the_same_however_it_was_typed():
    typed = "\ufeff#  A|SHARE  2 | Ends in 1,2 \r\n\r\n  Yes. \r\n[ Hang  Up ]\r\n"

    assert scripts.read(typed) == scripts.read("# A | share 2 | ends in 1 2\nYes.\n[hang up]")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("Yes.\n[dance]", "Line 2: .dance. isn't an action"),
        ("# A | often\nYes.", "Line 1: “often”"),
        ("[busy]\nYes.", "Nothing can follow"),
        ("Yes.\n[mailbox]", "stands alone"),
        ("# A\n# B\nYes.", "“A” does nothing"),
        ("# A | share 0\nYes.", "share above 0"),
    ],
)
def test_a_mistake_in_a_script_is_named(script, cause):
    with pytest.raises(ValueError, match=cause):
        scripts.read(script)


@pytest.mark.parametrize(
    ("example", "data", "outcomes"),
    [
        ("order-verification", {"order_id": "1001"}, ["confirmed", "cancelled"]),
        (
            "payment-plan",
            {"name": "Li Wei", "dob": "1971-11-30", "account": "9", "balance": 1250},
            ["plan_agreed"],
        ),
        ("table-booking", {}, ["booked"]),
        ("clinic-receptionist", {}, ["booked"]),
        ("demo-booking", {}, ["booked"]),
    ],
)
def test_a_first_rehearsal_of_an_example_shows_success(rehearse, make_agent, place, example, data, outcomes):
    rehearse()
    agent = make_agent(examples()[example])
    placed = [place(agent, f"+1202555010{ending}", data=data, **FROM) for ending in range(len(outcomes))]

    calls = [ended(pk=pk) for pk in placed]
    assert [call.outcome for call in calls] == outcomes, [said(call) for call in calls]
