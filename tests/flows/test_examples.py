import pytest

from calls.scenarios import play, read_file
from calls.understanding.mind import Mind
from flows.setup import EXAMPLES, examples
from flows.spec import check

FILES = [read_file(path) for path in sorted((EXAMPLES / "scenarios").glob("*.json"))]
CASES = [
    pytest.param(flow, each, id=f"{flow.name}: {each.name}")
    for flow, scenarios in FILES
    for each in scenarios
]


@pytest.mark.parametrize("name", examples())
def test_check_has_nothing_to_say(name):
    assert check(examples()[name]).as_json() == {"errors": [], "warnings": []}


@pytest.mark.parametrize(("flow", "scenario"), CASES)
async def test_the_scenarios_pass_scripted(flow, scenario):
    assert (await play(flow, scenario)).failures == []


@pytest.mark.parametrize(("flow", "scenario"), CASES)
async def test_the_scenarios_pass_on_the_built_in_models_with_only_the_tools_assumed(flow, scenario):
    turns = [
        turn.model_copy(
            update={"assume": type(turn.assume)(**turn.assume.model_dump(include={"tools", "transfer"}))}
        )
        for turn in scenario.turns
    ]
    assert (await play(flow, scenario.model_copy(update={"turns": turns}), Mind.standalone())).failures == []


@pytest.mark.parametrize(
    ("number", "words"),
    [("1002", "Your order of a brass watering can is due on"), ("9999", "I can't find order 9999.")],
)
def test_the_support_line_really_calls_the_demo_shop(server, api, make_agent, number, words):
    agent = make_agent(examples()["support-line"])
    call = api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "chat"}).json()
    for text in ("Where is my order?", number):
        said = api.post(f"/api/v1/calls/{call['id']}/messages/", {"text": text}).json()["said"]
    assert said[1].startswith(words)


def test_chat_in_the_terminal_shows_each_decision_and_needs_no_server(callpath):
    run = callpath(
        "chat", EXAMPLES / "order-verification.json", "--data", '{"order_id": "1002"}', input="No\n"
    )
    assert "still_wanted → cancel, by rule, confidence 1.00: wanted is false" in run.stdout
    assert 'it answered {"result": "refused"}' in run.stdout
    assert run.stdout.endswith("The call ended: needs_team.\n")
    assert not callpath.home.exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["gone.json"], "can't be read"), ([EXAMPLES / "support-line.json", "--data", "[]"], "a JSON object")],
)
def test_chat_names_a_mistake(callpath, arguments, words):
    run = callpath("chat", *arguments, input="")
    assert run.returncode == 1 and words in run.stderr and "Traceback" not in run.stderr
