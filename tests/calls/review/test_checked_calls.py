"""A call with a check or a doubtful opt-out: on its page, in the API and the queue, and saved as a test."""

import pytest

from calls.models import DoNotCall
from calls.review import test_from_call as saving
from calls.review.models import Review
from flows.engine import inputs
from tests.calls.admin.reading import having, texts
from tests.calls.review.demo_agent import keep, ring


def checked(agent, said):
    phone = ring(agent).turn("I suppose so", path="ai_booked", confidence=0.75)
    return keep(agent, phone.turn("Yes" if said else "No", said))


def doubting(agent):
    phone = ring(agent, "chat").hears("Block my number")
    asked = inputs.Asked(request="opt_out", doubtful=True)
    return phone.send(inputs.Reading(id=phone.state.wait.id, asked=asked, choice=inputs.Choice())).play()


def test_the_page_and_the_api_show_the_doubt_the_question_and_the_answer(agent, staff, api):
    call = checked(agent, True)
    page = staff.get(f"/admin/calls/call/{call.pk}/change/", follow=True).content.decode()
    places = [page.index(words) for words in ("only 75% likely", "Just to check", "said yes to the check")]
    assert places == sorted(places)
    decisions = api.get(f"/api/v1/calls/{call.pk}/").json()["decisions"]
    assert [(each["flag"], each["to"]) for each in decisions] == [("checking", None), ("confirmed", "booked")]


def test_a_no_puts_the_misread_words_in_the_queue(agent, staff):
    checked(agent, True)
    checked(agent, False)
    assert texts(staff.get("/admin/review/review/?why=denied"), having("review-open")) == ["I suppose so"]
    assert Review.objects.get(why="denied").pick == "ai_booked"


@pytest.mark.parametrize("said", [True, False])
def test_a_checked_call_is_saved_whole(agent, said):
    saved = saving.of_call(checked(agent, said), "Checked", assume_models=True)
    steps = [turn["expect"]["step"] for turn in saved.scenario["turns"]]
    assert (steps, saved.cut_short) == (["offer", "offer", "booked" if said else "offer"], "")


def test_a_call_whose_opt_out_was_none_is_saved_whole(agent):
    phone = doubting(agent).hears("No").understands(False).understands(path="ai_booked").play()
    saved = saving.of_call(keep(agent, phone), "No opt-out", assume_models=True)
    assert [turn.get("say") for turn in saved.scenario["turns"]] == [None, "Block my number", "No"]
    assert (saved.scenario["turns"][-1]["expect"]["outcome"], saved.cut_short) == ("booked", "")


def test_the_number_is_set_aside_only_while_the_question_is_open(agent):
    number = {"from_number": "+12025550142", "direction": "inbound"}
    assert keep(agent, doubting(agent), **number).may_opt_out == "+12025550142"
    assert not DoNotCall.objects.exists()
    assert keep(agent, doubting(agent).send(inputs.HungUp()), **number).may_opt_out == ""
    assert DoNotCall.objects.get().phone == "+12025550142"
