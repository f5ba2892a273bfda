import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx2
import pytest
from django.core.management import CommandError, call_command

from flows import setup
from flows.models import ApiKey
from tests.flows.spec.build import always, flow, line
from tests.support.install import REPO


@contextmanager
def serving(callpath, stop):
    command = [sys.executable, REPO / "manage.py", "serve", "--port", "0"]
    env = callpath.env | {"CALLPATH_PRELOAD": "0"}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            with httpx2.Client(base_url=url, timeout=60) as server.client:
                assert server.client.get("/healthz").status_code == 200
                yield server
            server.send_signal(stop)
            assert server.wait(60) == 0
            server.printed = server.stdout.read()
            assert server.stderr.read() == ""
        finally:
            server.kill()


@pytest.mark.slow
def test_serve_sets_up_a_new_home_once_and_stops_cleanly(callpath):
    key = callpath("createapikey", "CRM").stdout.splitlines()[-1]
    with serving(callpath, signal.SIGINT) as first:
        pass
    password = re.search(r"Password: (\w+)", first.printed)[1]

    with serving(callpath, signal.SIGTERM) as second:
        client = second.client
        agents = client.get("/api/v1/agents/", headers={"Authorization": f"Bearer {key}"}).json()["results"]
        assert [agent["published_version"] for agent in agents] == [1] * len(setup.examples())
        token = client.get("/admin/login/").cookies["csrftoken"]
        client.post(
            "/admin/login/", data={"username": "admin", "password": password, "csrfmiddlewaretoken": token}
        )
        assert "Your agents" in client.get("/admin/").text
    assert "Password" not in second.printed


def test_a_busy_port_is_named():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(CommandError, match=r"in use.*--port"),
    ):
        call_command("serve", port=taken.getsockname()[1])


def test_checkflow_reports_on_each_file_and_leaves_no_home(callpath, tmp_path):
    contents = {"good": json.dumps(flow()), "bad": json.dumps(flow(line(always("x")))), "broken": "{"}
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    done = callpath("checkflow", "--json", *(tmp_path / name for name in [*contents, "absent"]))
    reports = [json.loads(report) for report in done.stdout.splitlines()]
    assert [[error["step"] for error in report["errors"]] for report in reports] == [
        [],
        ["a"],
        [None],
        [None],
    ]
    assert (done.returncode, done.stderr, callpath.home.exists()) == (1, "", False)


def test_a_warning_does_not_fail_checkflow(tmp_path, capsys):
    (path := tmp_path / "flow.json").write_text(json.dumps(flow(line(), line(id="b"))))
    call_command("checkflow", str(path))
    assert capsys.readouterr().out.startswith(f"{path}: 1 warning\n  warning: Step b: Nothing leads")


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({}, "FILE"),
        ({"CALLPATH_TIME_ZONE": "Mars/Base"}, "isn't a time zone"),
        ({"CALLPATH_ALLOWED_NETWORKS": "10.0.0.0/8, office"}, "CALLPATH_ALLOWED_NETWORKS"),
        ({"CALLPATH_PUBLIC_URL": "calls.example.com"}, "CALLPATH_PUBLIC_URL"),
        ({"DATABASE_URL": "nonsense"}, "DATABASE_URL"),
    ],
)
def test_a_mistake_prints_its_cause_and_exits_1(callpath, env, words):
    done = callpath("checkflow", **env)
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_createapikey_takes_a_workspace(workspace, capsys):
    for name in ("Acme", "acme"):
        call_command("createapikey", "CRM", workspace=name)
        assert ApiKey.find(capsys.readouterr().out.strip()).workspace.name == "Acme"


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out


def test_a_console_that_lacks_a_character_is_given_its_code(callpath, tmp_path):
    flow = {
        "format": 1,
        "name": "Dues",
        "opening": "speak",
        "steps": [{"id": "a", "kind": "end", "line": "₹500."}],
    }
    (path := tmp_path / "dues.json").write_text(json.dumps(flow))
    done = callpath("chat", path, input="", PYTHONIOENCODING="ascii")
    assert (done.returncode, "\\u20b9500." in done.stdout) == (0, True)


def test_readcontacts_starts_without_the_apps(callpath, tmp_path):
    (file := tmp_path / "list.csv").write_text("name,phone\nAsha,+12025550123\n")
    done = callpath("readcontacts", file, PYTHONPROFILEIMPORTTIME="1")
    assert "+12025550123" in done.stdout and "calls.models" not in done.stderr
    assert not callpath.home.exists()
