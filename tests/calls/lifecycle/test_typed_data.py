"""Each way in reads a typed variable, or refuses it by its cause."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from calls.campaigns import roster
from calls.campaigns.models import Campaign
from calls.models import Call
from calls.scenarios import play, read_scenario
from flows.models import Agent
from flows.setup import examples
from flows.spec import load
from integrations.telephony.models import Carrier, Number
from tests.support.stepped_call import always, end, flow_of, line, on, rule

SORT = {
    "id": "sort",
    "kind": "branch",
    "paths": [rule("large", "recipient_data.owed", "gt", 1000), always("small")],
}
DUES = flow_of(
    SORT,
    line("large", "You owe {owed} dollars by {due}.", on("paid", "small")),
    end("small"),
    variables={
        "recipient_data.owed": {"type": "money", "required": True},
        "recipient_data.due": {"type": "date", "default": "soon"},
        "left": {"type": "number"},
    },
)
UNREADABLE = 'owed is "200+", which isn\'t an amount'


def start(api, agent, **data):
    return api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "chat", "data": data})


def heard(api, call):
    return [said["text"] for said in api.get(f"/api/v1/calls/{call['id']}/").json()["transcript"]]


def test_the_api(server, api, make_agent):
    agent = make_agent(DUES)
    for data, cause in [({"owed": "200+"}, UNREADABLE), ({"owed": 5, "due": "whenever"}, "isn't a date")]:
        refused = start(api, agent, **data)
        assert (refused.status_code, cause.replace('"', '\\"') in refused.text) == (400, True)
    assert not Call.objects.exists()

    call = start(api, agent, owed="$18,000.25", due="9 Mar 2027").json()
    assert heard(api, call) == ["You owe 18,000.25 dollars by 2027-03-09."]
    refused = api.post(f"/api/v1/calls/{call['id']}/events/", {"event": "paid", "data": {"left": "some"}})
    assert (refused.status_code, "isn't a number" in refused.text) == (400, True)


async def test_a_scenario():
    scenario = read_scenario({"name": "Vague", "data": {"owed": "200+"}, "turns": [{"connect": True}]})
    [failure] = (await play(load(DUES), scenario)).failures
    assert failure.startswith(f"The call is refused: {UNREADABLE}")


def test_chat_in_the_terminal(callpath, tmp_path):
    (path := tmp_path / "dues.json").write_text(json.dumps(DUES))
    run = callpath("chat", path, "--data", '{"owed": "200+"}', input="")
    assert (run.returncode, UNREADABLE in run.stderr, "Traceback" in run.stderr) == (1, True, False)


def test_the_playground(server, staff, make_agent):
    url = f"/admin/flows/agent/{make_agent(DUES).pk}/playground/calls/"
    refused = staff.post(url, {"data.owed": "200+"})
    assert (refused.status_code, "an amount" in refused.json()["fields"]) == (400, True)
    started = staff.post(url, {"data.owed": "1,18,000", "data.due": "soon", "data.left": "1,200"})
    assert (started.status_code, Call.objects.get().data) == (201, {"owed": "1,18,000", "left": 1200})


def test_the_example_reads_its_sample_order_to_nobody(server, api, make_agent):
    agent = make_agent(examples()["order-verification"])
    refused = start(api, agent, order_id=" ", total="$48.00")
    assert (refused.status_code, "order_id" in refused.text) == (400, True)


@pytest.mark.parametrize(
    ("total", "sum_"), [("$48.00", "48.00"), ("48.5", "48.50"), (48.5, "48.50"), (" ", "")]
)
def test_the_example_states_only_a_total_that_it_was_given(server, api, make_agent, total, sum_):
    said = heard(
        api, start(api, make_agent(examples()["order-verification"]), order_id="1002", total=total).json()
    )
    assert said[1:] == [f"It comes to {sum_} dollars."] * bool(sum_) + ["Do you still want it?"]


@pytest.mark.parametrize("use", ["none", "edited", "contacts with ids", "contacts without", "a number"])
def test_an_installs_own_example_comes_to_require_it_unless_calls_would_be_lost(workspace, use):
    document = examples()["order-verification"]
    del document["variables"]["recipient_data.order_id"]["required"]
    agent = Agent(workspace=workspace)
    agent.save_flow(document)
    first = agent.publish("Example")
    if use == "edited":
        agent.save_flow(document | {"welcome": "Unpublished."})
    elif use == "a number":
        carrier = Carrier.objects.create(workspace=workspace, name="Main", kind="rehearsal")
        Number.objects.create(workspace=workspace, carrier=carrier, number="+12025550100", agent=agent)
    elif use != "none":
        campaign = Campaign.objects.create(workspace=workspace, agent=agent, name="Orders")
        roster.add(campaign, [roster.Entry("+12025550101", {"order_id": "7"} if "ids" in use else {})])

    import_module("flows.migrations.0007_example_order_is_required").require_the_order(apps, None)

    agent = Agent.objects.get()
    flows = (agent.published.flow, load(agent.document()))
    is_safe = use not in ("contacts without", "a number")
    assert [flow.variables["recipient_data.order_id"].required for flow in flows] == [is_safe, is_safe]
    assert [flow.welcome for flow in flows] == ["", "Unpublished." if use == "edited" else ""]
    assert (agent.published.revision != agent.revision) == (use == "edited")
    assert agent.versions.get(number=1).document == first.document
