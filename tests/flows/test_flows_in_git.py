import json

import pytest
from django.core.exceptions import ValidationError

from flows.models import Agent, WorkspaceValue
from flows.spec import check
from tests.support.http_server import Server
from tests.support.install import free_port

HELLO = {"format": 1, "name": "नमस्ते Desk", "steps": [{"id": "bye", "kind": "end", "line": "Bye."}]}
LOOK_UP = {
    "format": 1,
    "name": "Look up",
    "opening": "speak",
    "tools": [{"name": "find", "url": "{workspace.api}/orders/{id}", "method": "GET", "read_only": True}],
    "steps": [
        {"id": "find", "kind": "action", "tool": "find", "save_as": "order"},
        {"id": "add", "kind": "set", "values": {"next": "order.total + 1"}},
        {"id": "bye", "kind": "end", "line": "{order.total} from {workspace.brand}."},
    ],
}
HOLDER = {
    "format": 1,
    "name": "Holder",
    "opening": "speak",
    "parts": {"look": {"agent": "look-up"}},
    "steps": [
        {"id": "look", "kind": "part", "part": "look", "inputs": {"id": "7"}, "save_as": "found"},
        {"id": "bye", "kind": "end"},
    ],
}


@pytest.fixture
def run(callpath, server, api_key, tmp_path):
    def run(command, *given, key=api_key, url=server.url):
        names = [tmp_path / f"{n}.json" if isinstance(one, dict) else one for n, one in enumerate(given)]
        for name, one in zip(names, given, strict=True):
            if isinstance(one, dict):
                name.write_text(json.dumps(one))
        return callpath(command, *names, "--url", url, CALLPATH_API_KEY=key)

    return run


def test_pushing_twice_updates_one_agent_and_a_pull_goes_back_to_it(run, server, callpath):
    first = run("push", HOLDER, HELLO, LOOK_UP, "--publish", url=f"{server.url}/api/v1/")
    assert first.returncode == 0, first.stderr
    assert "workspace.api, which isn't set" in first.stdout
    pulled = json.loads(run("pull", "नमस्ते desk").stdout)
    assert pulled["slug"] == "nmste-desk"
    assert "is unchanged.\n  Version 1 is still published." in run("push", pulled, "--publish").stdout
    assert "was updated" in run("push", pulled | {"name": "Renamed"}).stdout
    assert sorted(Agent.objects.values_list("name", "published__number")) == [
        ("Holder", 1),
        ("Look up", 1),
        ("Renamed", 1),
    ]
    assert not callpath.home.exists()


def test_an_agent_from_the_admin_is_unchanged_by_a_pull_and_a_push(run, make_agent):
    make_agent(HELLO)
    pulled = json.loads(run("pull", HELLO["name"]).stdout)
    assert "is unchanged.\n  Version 1 is still published." in run("push", pulled, "--publish").stdout


def test_a_mistake_names_its_cause_and_sends_nothing(run):
    for done, cause in [
        (run("push", HELLO, HELLO | {"name": "Other", "steps": []}), "Nothing was sent"),
        (run("push", HELLO, HELLO), 'has the slug "nmste-desk" too'),
        (run("push", HOLDER), "no agent in this workspace has that slug"),
        (run("push", HELLO, key=""), "Set CALLPATH_API_KEY"),
        (run("push", HELLO, key="wrong"), "refused the key"),
        (run("push", HELLO, url=f"http://127.0.0.1:{free_port()}"), "can't be reached"),
        (run("pull", "nobody"), "No agent at"),
    ]:
        assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False), (
            done.stderr
        )
    assert not Agent.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_only_the_workspaces_own_value_says_whom_a_tool_calls(api, make_agent, workspace, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    make_agent(LOOK_UP)
    holder = make_agent(HOLDER)

    def chat(agent, **data):
        return api.post("/api/v1/calls/", {"agent": agent.pk, "channel": "chat", "data": data}).json()

    with Server(lambda handler: handler.reply(200, b'{"total": 48}')) as shop:
        assert (
            chat(Agent.objects.get(slug="look-up"), id=7, workspace={"api": shop.url})["outcome"] == "unclear"
        )
        assert shop.received == []
        WorkspaceValue.objects.create(workspace=workspace, name="api", value=f"{shop.url}/v2/")
        WorkspaceValue.objects.create(workspace=workspace, name="brand", value="Acme")
        call = chat(holder)
    assert [request.path for request in shop.received] == ["/v2/orders/7"]
    assert call["transcript"][0]["text"] == "48 from Acme."
    assert (call["collected_fields"]["found"]["order"], call["answers"]) == (
        {"total": 48},
        {"found": {"next": 49}},
    )


@pytest.mark.parametrize(
    ("url", "is_sound"),
    [
        ("https://{workspace.host}:{workspace.port}/x", True),
        ("{workspace.scheme}://{workspace.stage}.example.com/{id}", True),
        ("{workspace.api}{path}", False),
        ("https://{workspace.host}.{domain}/x", False),
        ("{api}/x", False),
    ],
)
def test_no_other_variable_may_stand_in_a_host(url, is_sound):
    assert (not check(LOOK_UP | {"tools": [{"name": "find", "url": url}]}).errors) == is_sound


def test_a_flow_with_a_field_called_workspace_runs_with_a_warning_and_gives_no_host():
    ask = {"id": "ask", "kind": "ask", "line": "Which?", "answer": {"name": "workspace"}}
    report = check(HELLO | {"steps": [ask, *HELLO["steps"]]})
    assert report.flow and "reserved" in report.warnings[0].message
    assert "variable in its host" in check(LOOK_UP | {"steps": [ask, *LOOK_UP["steps"]]}).errors[0].message


@pytest.mark.parametrize(
    ("name", "value"), [("api", "https://me:pw@example.com"), ("api_key", "d8f7a6s5d4f3g2h1")]
)
def test_a_secret_is_sent_to_credentials(workspace, name, value):
    with pytest.raises(ValidationError, match="Credentials"):
        WorkspaceValue(workspace=workspace, name=name, value=value).full_clean()
