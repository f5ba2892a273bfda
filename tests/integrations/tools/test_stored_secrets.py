"""A flow that was stored before Check knew its secret for one."""

import copy

import pytest
from django.urls import reverse

from calls.review import examples
from flows.models import Agent
from tests.support.chat_client import chat  # noqa: F401
from tests.support.http_server import Server
from tests.support.stepped_call import ai, flow_of, line

# ruff: noqa: F811

HEADERS = {"X-Auth-Token": "opensesame"}


@pytest.fixture
def shop():
    with Server() as server:
        yield server


@pytest.fixture
def agent(make_agent, shop):
    steps = [
        {"id": "save", "kind": "action", "tool": "save"},
        line("more", "Saved. More?", ai("save", examples=["I am Ana Ruiz"])),
    ]
    agent = make_agent(flow_of(*steps, tools=[{"name": "save", "url": shop.url}], opening="speak"))
    # A copy, as a row that is read afresh is: the parsed flow is kept beside the document that it came from.
    agent.published.document = copy.deepcopy(agent.published.document)
    for document in (agent.body, agent.published.document):
        document["tools"][0]["headers"] = HEADERS
    Agent.objects.update(body=agent.body)
    agent.versions.update(document=agent.published.document)
    return agent


def test_its_published_version_runs(agent, chat, shop):
    chat.make_agent = lambda flow: agent
    chat.start()
    chat.say("Hello")
    assert shop.received[0].headers["X-Auth-Token"] == "opensesame"


def test_its_draft_opens_and_is_neither_saved_nor_published_again(agent, api, staff):
    url = f"/api/v1/agents/{agent.pk}/"
    flow = api.get(url).json()["flow"]
    assert flow["tools"][0]["headers"] == HEADERS
    assert "sets the header X-Auth-Token" in staff.get(reverse("canvas", args=[agent.pk])).text
    Agent.objects.update(body=agent.body | {"name": "Edited"})
    for refused in (api.put(url, {"flow": flow}), api.post(f"{url}publish/")):
        assert (refused.status_code, "X-Auth-Token" in refused.text) == (400, True)
    assert agent.published_versions().count() == 1


def test_a_callers_words_can_still_be_erased_from_it(agent):
    assert examples.edit_draft(agent, lambda path: bool(path.pop("examples")))
    assert "Ana Ruiz" not in str(agent.document())
