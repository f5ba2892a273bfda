"""What a scenario assumes that a tool answered, and the same for a real call that becomes a scenario."""

import pytest

from calls.review.scenario_turns import Script
from calls.scenarios import play, read_scenario
from flows import engine
from flows.engine import inputs
from flows.spec import load
from tests.support.stepped_call import Phone, end, flow_of, rule, tool

BOOK = {"id": "book", "kind": "action", "tool": "book", "paths": [rule("bye", "_result", "exists")]}
FLOW = flow_of(BOOK, end(line="{_result}/{_status}/{_error}"), tools=[tool("book")])


async def said(*tools):
    scenario = read_scenario({"name": "", "turns": [{"connect": True, "assume": {"tools": tools}}]})
    return (await play(load(FLOW), scenario)).turns[0]["said"]


@pytest.mark.parametrize(
    ("assumed", "line"), [({}, "ok/200/"), ("failure", "error//"), ("failure 409", "error/409/{}")]
)
async def test_an_assumed_answer_has_a_status(assumed, line):
    assert await said(assumed) == [line]


async def test_a_real_refusal_is_assumed_whole():
    phone = Phone(FLOW).tool_answers({"code": "taken"}, failure="It answered 409.", status=409).play()
    recorded = [inputs.from_json(each) for each in phone.stored]
    [turn] = Script(phone.flow, engine.begin(phone.flow, channel="voice"), recorded).turns
    assert await said(*turn.world["tools"]) == phone.heard == ['error/409/{"code": "taken"}']
