"""What a scenario says of checks and of the kind of call."""

import pytest

from calls.scenarios import ScenarioError, play, read_scenario
from flows.spec import load
from tests.support.stepped_call import ai, ask, end, flow_of

FLOW = load(flow_of(ask("amount", "number"), end(), end("lawyer"), global_paths=[ai("lawyer", urgent=True)]))


async def observed(*turns, **keys):
    scenario = read_scenario({"name": "", "turns": [{"connect": True}, *turns], **keys})
    return (await play(FLOW, scenario)).turns[1:]


async def test_a_check_is_observed_and_answered():
    doubt, yes = await observed(
        {"say": "Fifty", "assume": {"answer": 50, "confidence": 0.6}},
        {"say": "Yes", "assume": {"answer": True}},
    )
    assert (doubt["checking"], doubt["step"], doubt["values"]) == ("bye", "amount", {})
    assert (yes["checking"], yes["outcome"], yes["values"]) == (None, "completed", {"amount": 50})


async def test_an_assumed_urgent_path_comes_before_an_assumed_request():
    [seen] = await observed({"say": "Well", "assume": {"request": "opt_out", "choices": [{"to": "lawyer"}]}})
    assert (seen["step"], seen["decisions"]) == ("lawyer", 1)


@pytest.mark.parametrize(
    ("phone", "outcome"), [("inbound", None), ("outbound", "not_now"), (None, "not_now")]
)
async def test_only_an_inbound_phone_call_disturbed_nobody(phone, outcome):
    [seen] = await observed({"say": "I'm driving", "assume": {"request": "not_now"}}, phone=phone)
    assert seen["outcome"] == outcome


async def test_a_chat_is_no_phone_call():
    with pytest.raises(ScenarioError, match="isn't a phone call"):
        await observed(channel="chat", phone="inbound")
