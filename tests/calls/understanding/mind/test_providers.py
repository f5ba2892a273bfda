import pytest
from asgiref.sync import async_to_sync

from calls.understanding import publish_warnings
from calls.understanding.mind import Mind
from flows.spec.base import Model
from flows.spec.flow import Flow
from tests.support.effects import decide, reply, spoken
from tests.support.llm_server import LlmServer


@pytest.fixture
def theirs(settings, workspace):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    with LlmServer() as server:
        workspace.providers.create(name="onprem", base_url=server.url, model="qwen")
        yield server


def decided(workspace, **model):
    return async_to_sync(Mind.for_workspace(workspace).understand)(decide(model=Model(**model)))


def test_an_added_server_sees_nothing_of_the_installs_account(llm, mind, theirs, workspace, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-install")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-install")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: install")
    got = decided(workspace, provider="onprem")
    ((_, headers, _),) = theirs.received
    assert (got.failure, got.model, llm.requests) == ("", "qwen", [])
    assert ("install" in str(headers), headers["Authorization"]) == (False, None)


def test_an_added_server_passes_the_address_guard(theirs, workspace, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = []
    assert "isn't a public address" in decided(workspace, provider="onprem").stood_in
    assert theirs.requests == []


def test_the_flow_comes_before_the_workspace_and_that_before_the_install(llm, theirs, workspace, settings):
    settings.CALLPATH_DECISION_MODEL = "gpt-6-sol"
    assert decided(workspace).model == "gpt-6-sol"
    workspace.providers.update(is_default=True)
    assert decided(workspace).model == "qwen"
    assert decided(workspace, model="qwen-big").model == "qwen-big"
    assert decided(workspace, provider="openai").model == "gpt-6-sol"


def test_a_provider_that_is_missing_never_sends_the_call_to_another_server(llm, theirs, outsider):
    got, _ = async_to_sync(spoken)(
        Mind.for_workspace(outsider.workspace), reply(model=Model(provider="onprem"))
    )
    assert (got.model, llm.requests, theirs.requests) == ("builtin", [], [])


FLOW = {
    "format": 1,
    "name": "Orders",
    "models": {"decision": {"provider": "openai"}},
    "tools": [{"name": "lookup", "url": "https://shop.example", "credential": "shop"}],
    "steps": [
        {"id": "bare", "kind": "reply", "instructions": "Help."},
        {"id": "sampled", "kind": "reply", "samples": "Hello.", "model": {"provider": "groq"}},
    ],
}


def test_publishing_warns_of_all_that_the_install_lacks(make_agent):
    found = [str(each) for each in make_agent(FLOW).install_warnings(Flow.model_validate(FLOW))]
    for start in (
        "The provider “openai” isn't set up",
        "Step sampled: The provider “groq” isn't set up",
        "Step bare: There is no LLM",
        "The tool lookup will fail",
    ):
        assert sum(each.startswith(start) for each in found) == 1


def test_publishing_is_quiet_once_they_are_there(llm, workspace):
    workspace.providers.create(name="groq", base_url="https://llm.example", model="llama")
    workspace.credentials.create(name="shop", secret="x", hosts="elsewhere.example")
    [warning] = publish_warnings.warnings(Flow.model_validate(FLOW), workspace)
    assert str(warning).startswith("The tool lookup will fail.") and "shop.example" in str(warning)
    workspace.credentials.update(hosts="shop.example")
    assert list(publish_warnings.warnings(Flow.model_validate(FLOW), workspace)) == []
