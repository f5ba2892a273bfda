"""Clients that are generated from the schema, as a CRM's would be, hold a chat."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TYPESCRIPT = Path(__file__).with_name("typescript")
FLOW = {"format": 1, "name": "Hello", "steps": [{"id": "bye", "kind": "end", "line": "Goodbye."}]}
pytestmark = [pytest.mark.slow, pytest.mark.sqlite]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_openapi_python_client(server, api_key, tmp_path, monkeypatch):
    tools = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    generate = ["generate", "--url", f"{server.url}/api/v1/schema/", "--meta", "none", "--fail-on-warning"]
    run("openapi-python-client", *generate, "--output-path", tmp_path / "made", env=os.environ | tools)
    monkeypatch.syspath_prepend(tmp_path)
    models = importlib.import_module("made.models")
    client = importlib.import_module("made").AuthenticatedClient(server.url, api_key)

    def send(route, *ids, **options):
        return importlib.import_module(f"made.api.{route}").sync(*ids, client=client, **options)

    agent = send("agents.agents_create", body=models.DraftRequest.from_dict({"flow": FLOW}))
    assert send("agents.agents_publish_create", agent.id, body=models.PublishRequest()).number == 1
    call = send("calls.calls_create", body=models.NewCallRequest(agent.id, models.ChannelEnum.CHAT))
    reply = send("calls.calls_messages_create", call.id, body=models.MessageRequest("Hello"))
    assert (reply.said, reply.outcome) == (["Goodbye."], "completed")
    (listed,) = send("calls.calls_list", updated_after=call.created_at).results
    assert [line.text for line in listed.transcript] == ["Hello", "Goodbye."]


def test_openapi_typescript(server, api_key, tmp_path):
    if not (TYPESCRIPT / "node_modules").exists():
        pytest.skip("Its packages aren't here. Run `npm ci` in tests/flows/api/typescript.")
    for name in ("chat.ts", "package.json"):
        shutil.copy(TYPESCRIPT / name, tmp_path)
    (tmp_path / "node_modules").symlink_to(TYPESCRIPT / "node_modules")
    schema = f"{server.url}/api/v1/schema/"
    run("node_modules/.bin/openapi-typescript", schema, "--output", "schema.d.ts", cwd=tmp_path)
    run(
        "node_modules/.bin/tsc",
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "chat.ts",
        cwd=tmp_path,
    )
    assert run("node", "chat.js", server.url, api_key, cwd=tmp_path) == "Goodbye. completed\n"
