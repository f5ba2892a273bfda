from dataclasses import replace

import pytest

from calls.understanding.builtin.deciding import alarms, rank
from tests.calls.understanding.builtin.deciding.offers import offer


def urgent(id, condition, *examples):
    return offer(id, condition, examples, is_global=True, urgent=True)


ILL = urgent("ill", "The caller describes a medical emergency.")
DISPUTE = urgent("dispute", "The caller disputes the debt.")
LAWYER = urgent("lawyer", "The caller has a lawyer or threatens to sue.")
FIRE = urgent("fire", "The caller reports a fire or a gas leak.")


def taken(reply, paths, language="en"):
    return rank("Can you pay this week?", reply, paths, language, wants_answer=True).path


@pytest.mark.parametrize(
    ("reply", "language", "path"),
    [
        ("my husband is on the floor and blue", "en", "ill"),
        ("Mi madre no responde", "es", "ill"),
        ("पापा को होश नहीं आ रहा", "hi", "ill"),
        ("papa ko hosh nahi aa raha", "hi", "ill"),
        ("I've never shopped there in my life", "en", "dispute"),
        ("I had a heart attack two years ago and it feels the same right now", "en", "ill"),
        ("I need a doctor right now", "en", "ill"),
        ("Mi madre no viene", "es", None),
        ("No puedo pagar la deuda", "es", None),
        ("I'm not going to sue anyone", "en", None),
        ("Let's keep lawyers out of it", "en", None),
        ("Our kitchen caught fire three years ago", "en", None),
        ("What happens if there's a gas leak?", "en", None),
    ],
)
def test_an_urgent_matter_is_told_from_its_near_misses(reply, language, path):
    assert taken(reply, [ILL, DISPUTE, LAWYER, FIRE], language) == path


@pytest.mark.parametrize(
    ("reply", "language"),
    [("I went bankrupt", "en"), ("I filed chapter 7 last month", "en"), ("me declaré en bancarrota", "es")],
)
def test_a_conditions_other_case_still_takes_it(reply, language):
    either = urgent("either", "The caller says that they have a lawyer or have filed for bankruptcy.")
    assert taken(reply, [either], language) == "either"


def test_a_plain_emergency_covers_more_than_health():
    assert taken("A stranger is forcing my back door", [urgent("any", "There is an emergency.")]) == "any"


def test_an_example_widens_an_urgent_matter():
    reply = "I can't afford to pay this debt"
    assert taken(reply, [DISPUTE]) is None
    assert taken(reply, [replace(DISPUTE, examples=("I can't pay the debt",))]) == "dispute"


def test_a_path_of_its_own_takes_a_matter_from_a_wider_one():
    reply, harm = "quiero morirme", urgent("harm", "The caller talks about suicide.")
    assert taken(reply, [ILL], "es") == "ill"
    assert taken(reply, [ILL, harm], "es") == "harm"


@pytest.mark.parametrize(
    ("condition", "names"),
    [
        ("Hay un incendio o una fuga de gas.", {"fire", "gas"}),
        ("ग्राहक धोखाधड़ी की शिकायत करता है।", {"fraud"}),
        ("The customer does not owe the money.", {"dispute"}),
        ("The caller does not dispute the debt.", set()),
        ("The caller asks about fraud cover.", set()),
        ("The caller was fired.", set()),
        ("The caller has a dental emergency.", set()),
    ],
)
def test_the_matters_that_a_condition_names(condition, names):
    assert alarms.named(condition) == names
