"""The OpenAPI schema, and the server held to it."""

import json
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from calls.lifecycle.transitions import create_call
from integrations.http import guard
from integrations.telephony.models import Carrier
from integrations.webhooks.models import Webhook
from tests.support import sample_rows
from tests.support.http_server import Server

ROWS = {
    "agents": "agent", "calls": "chat", "campaigns": "campaign", "carriers": "carrier",
    "credentials": "credential",
    "decisions": "decision", "deliveries": "delivery", "do-not-call": "donotcall", "imports": "import",
    "knowledge": "knowledgebase", "numbers": "number", "replays": "replay", "webhooks": "webhook",
}  # fmt: skip


def test_the_schema_is_valid_and_is_made_with_no_warning(callpath, tmp_path):
    # In a process of its own, since each warning is given only once.
    made = callpath("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert (made.returncode, made.stderr) == (0, "")


def pinned(rows, url):
    """Settings that get past 404s with real rows, and leave no address to chance."""

    def pin(path, values):
        pairs = ", ".join(f'"{name}" = {json.dumps(value, default=str)}' for name, value in values.items())
        only = f"include-path-regex = '^/api/v1/{path}'\nexclude-method = 'DELETE'"
        return f"[[operations]]\n{only}\nparameters = {{ {pairs} }}\n"

    own = {name: {"path.id": rows[kind].pk} for name, kind in ROWS.items()}
    own["agents"]["path.number"] = 1
    own["campaigns"] |= {"path.contact_id": rows["contact"].pk, "body.from": ["+12025550199"]}
    own["carriers"]["body.base_url"] = own["webhooks"]["body.url"] = url
    own["numbers"]["body.carrier"] = rows["carrier"].pk
    for name in ("calls", "campaigns"):
        own[name]["body.agent"] = rows["agent"].pk
    documents = {"path.base_id": rows["knowledgebase"].pk, "path.id": rows["document"].pk}
    return pin("knowledge/.base_id", documents) + "".join(pin(*each) for each in own.items())


@pytest.fixture
def elsewhere(settings, monkeypatch):
    """The one address that the server may be given. No worker runs, and no name is looked up."""

    async def resolve(host, port):
        reached.append(host)
        assert host == "127.0.0.1"
        return [host]

    reached, settings.CALLPATH_ALLOWED_NETWORKS = [], ["127.0.0.1/32"]
    monkeypatch.setattr(guard, "resolve", resolve)
    with Server(lambda handler: handler.reply(404, b"{}")) as running:
        yield SimpleNamespace(url=running.url, reached=reached)


def test_schemathesis_finds_no_fault(server, workspace, api_key, elsewhere, tmp_path):
    rows = sample_rows.build(workspace)
    rows["chat"] = create_call(rows["agent"].published, "chat")
    Webhook.objects.update(url=elsewhere.url)
    known = Path(__file__).with_name("schemathesis.toml").read_text()
    (tmp_path / "schemathesis.toml").write_text(known + pinned(rows, elsewhere.url))

    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/schema/"]
    command += ["--header", f"Authorization: Bearer {api_key}", "--phases", "fuzzing", "--max-examples", "3"]
    command += [
        "--seed",
        "1",
        "--generation-database",
        "none",
        "--no-shrink",
        "--suppress-health-check",
        "all",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"Selected: (\d+)/\1\s+Tested: \1", run.stdout), run.stdout
    addresses = {carrier.config.get("base_url") for carrier in Carrier.objects.all()}
    assert addresses | set(Webhook.objects.values_list("url", flat=True)) <= {None, elsewhere.url}
    assert set(elsewhere.reached) <= {"127.0.0.1"}


def test_every_route_answers_options(api, workspace):
    rows = sample_rows.build(workspace)
    urls = [route.url(rows) for route in sample_rows.routes() if route.methods]
    assert {url: api.options(url).status_code for url in urls} == dict.fromkeys(urls, 200)


@pytest.mark.parametrize(("given", "count"), [("true", 1), ("1", 1), ("False", 2), ("0", 2), ("", 3)])
def test_a_yes_or_no_filter_is_read_in_each_spelling(api, make_agent, given, count):
    for publish in (True, False, False):
        make_agent(publish=publish)
    assert len(api.get(f"/api/v1/agents/?published={given}").json()["results"]) == count


@pytest.mark.parametrize("query", ["agents/?published=maybe", "webhooks/?enabled=x"])
def test_a_query_that_cannot_be_read_is_refused_by_name(api, query):
    answer = api.get(f"/api/v1/{query}")
    assert (answer.status_code, list(answer.json())) == (400, re.findall(r"\?(\w+)", query))


@pytest.mark.parametrize("size", ["all", "50.0", "0"])
def test_a_page_size_that_is_no_count_gives_the_usual_page(api, make_agent, size):
    made = make_agent()
    assert [agent["id"] for agent in api.get(f"/api/v1/agents/?page_size={size}").json()["results"]] == [
        str(made.pk)
    ]


def test_numbers_and_text_may_stand_for_each_other(api):
    body = {"name": 7, "kind": "rehearsal", "max_concurrent": "5", "calls_per_second": "0.5"}
    made = api.post("/api/v1/carriers/", body).json()
    assert (made["name"], made["max_concurrent"], made["calls_per_second"]) == ("7", 5, 0.5)
    for rate in (True, "nan"):
        assert api.post("/api/v1/carriers/", body | {"calls_per_second": rate}).status_code == 400


@pytest.mark.parametrize("body", [{"name": "a\0"}, {"name": "a", "\0": 1}, {"name": "a", "b": ["\0"]}])
def test_a_nul_is_refused_anywhere_in_a_body(api, body):
    assert "NUL" in api.post("/api/v1/knowledge/", body).json()["detail"]


@pytest.mark.parametrize("phone", ["00", "+00", 0.0])
def test_a_dialling_prefix_alone_is_no_number(api, phone):
    assert api.post("/api/v1/do-not-call/", {"phone": phone}).status_code == 400
