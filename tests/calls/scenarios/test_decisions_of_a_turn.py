"""A pick that rides with an answer is a scenario's decision only where the call uses it."""

from calls.scenarios import play, read_scenario
from calls.understanding.mind import Mind
from flows.spec import load
from tests.support.llm_server import llm  # noqa: F401
from tests.support.stepped_call import ai, always, ask, end, flow_of, rule

SORT = {"id": "sort", "kind": "branch", "paths": [ai("own"), always("bye")]}
PAID = ask("paid", "yes_no", rule("sort", "paid", "eq", True))
FLOW = flow_of(PAID, end(), SORT, end("own"), end("lawyer"), global_paths=[ai("lawyer")])


async def observed(mind=None, **assume):
    scenario = read_scenario({"name": "", "turns": [{"connect": True}, {"say": "Well.", "assume": assume}]})
    seen = (await play(load(FLOW), scenario, mind)).turns[-1]
    return seen["step"], seen["decisions"]


async def test_an_assumed_choice_goes_to_the_first_decision_that_is_made():
    assert await observed(answer=False, choices=[{"to": "lawyer"}]) == ("lawyer", 1)
    assert await observed(answer=True, choices=["none", {"to": "own"}]) == ("own", 2)


async def test_an_llm_is_asked_once_as_on_a_call(llm):  # noqa: F811
    llm.fills({"answer": False, "path": "go_to_lawyer"})
    assert (await observed(Mind()), len(llm.requests)) == (("lawyer", 1), 1)
