import pytest

from calls.review.scenario_turns import Script
from flows import engine
from flows.engine import inputs
from tests.support.stepped_call import Phone, ai, ask, end, flow_of, line, rule


def last_turn(phone):
    recorded = [inputs.from_json(each) for each in phone.stored]
    return Script(phone.flow, engine.begin(phone.flow, channel="voice"), recorded).turns[-1]


@pytest.mark.parametrize(("answer", "choices"), [(False, [{"to": "lawyer"}]), (True, None)])
def test_a_pick_that_came_with_an_answer_is_assumed_only_if_the_call_used_it(answer, choices):
    paid = ask("paid", "yes_no", rule("bye", "paid", "eq", True), ai("lawyer"))
    phone = Phone(flow_of(paid, end(), end("lawyer"))).play()
    assumed = last_turn(phone.turn("Well.", answer, path="ai_lawyer")).understood
    assert (assumed["answer"], assumed.get("choices")) == (answer, choices)


def test_an_opt_out_over_a_line_that_cant_be_interrupted_is_a_turn():
    phone = Phone(flow_of(line("a", words_to_interrupt=0))).hears("Stop calling me").screened("opt_out")
    turn = last_turn(phone)
    assert (turn.act, turn.over, turn.is_secret) == ({"say": "Stop calling me"}, True, False)
