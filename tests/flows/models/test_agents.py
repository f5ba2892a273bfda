import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from flows.models import Agent, StaleRevision
from flows.spec import FlowError, check
from tests.flows.models.everything import EVERYTHING
from tests.flows.spec.build import always, flow, line, rule


def at_once(work, count=6):
    def run(number):
        try:
            return work(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_a_flow_comes_back_from_its_rows_as_it_was_written(make_agent):
    agent = Agent.objects.get(pk=make_agent(EVERYTHING).pk)
    assert json.dumps(agent.document()) == json.dumps(check(EVERYTHING).document)
    assert json.dumps(agent.published.document) == json.dumps(agent.document())
    assert (agent.name, agent.steps.count(), agent.paths.count()) == ("Everything", 10, 6)


def test_a_flow_with_an_error_changes_nothing(make_agent, workspace):
    agent = make_agent()
    before = agent.document()
    for target in (agent, Agent(workspace=workspace)):
        with pytest.raises(FlowError):
            target.save_flow(flow(line(always("nowhere"))))
    assert Agent.objects.get().document() == before


def test_only_a_change_makes_a_revision(make_agent):
    agent = make_agent(flow(line(rule("_result", "eq", 1))))
    agent.save_flow(flow(line(rule("_result", "eq", 1))))
    agent.save_flow(agent.document())
    assert agent.revision == 1
    agent.save_flow(flow(line(rule("_result", "eq", True))))
    assert agent.revision == 2


@pytest.mark.django_db(transaction=True)
def test_of_several_saves_over_one_revision_one_wins(make_agent):
    pk = make_agent().pk

    def save(number):
        try:
            return Agent.objects.get(pk=pk).save_flow(flow(name=f"Edit {number}"), revision=1).flow.name
        except StaleRevision:
            return None

    assert [name for name in at_once(save) if name] == [Agent.objects.get().name]


@pytest.mark.django_db(transaction=True)
def test_publishing_at_once_makes_one_version(make_agent):
    pk = make_agent(publish=False).pk
    assert set(at_once(lambda _: Agent.objects.get(pk=pk).publish().number)) == {1}


def test_a_version_keeps_its_flow_while_the_draft_moves_on(make_agent):
    agent = make_agent(flow(name="First"))
    first = agent.published
    agent.save_flow(flow(name="Second"))
    assert Agent.objects.get().published.flow.name == "First"
    assert (agent.publish("Renamed").number, agent.published.flow.name) == (2, "Second")
    with pytest.raises(TypeError):
        first.save()


def test_a_snapshot_lasts_a_revision_and_is_never_listed(make_agent):
    agent = make_agent(publish=False)
    snapshot = agent.snapshot()
    assert agent.snapshot() == snapshot
    Agent.objects.get().save_flow(flow(name="Edited elsewhere"))
    assert agent.snapshot().flow.name == "Edited elsewhere"
    assert (list(agent.published_versions()), agent.published, agent.publish().number) == ([], None, 1)
