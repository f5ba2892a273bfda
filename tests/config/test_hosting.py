"""An install is safe behind HTTPS, TLS to Redis and PgBouncer, and says when its disk is full."""

import json
import os
import resource
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import connection

from calls.api import calls
from calls.models import Call
from calls.records.models import AuditEntry
from tests.support.install import REPO, Install, free_port
from tests.support.staff import PASSWORD
from tests.support.twilio_server import wait_for

HSTS = "Strict-Transport-Security"


def needs(program):
    if not (path := shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip(f"{program} isn't on PATH.")
    return path


@contextmanager
def listening(port, *command):
    def is_up():
        with socket.socket() as trial:
            return trial.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(is_up)
            yield
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("public", "host", "is_kept"),
    [
        ("https://calls.example.com", "calls.example.com", True),
        ("https://calls.example.com", "CALLS.example.com:443", True),
        ("https://calls.example.com", "127.0.0.1:8000", False),
        ("https://calls.example.com", "localhost:8000", False),
        ("https://127.0.0.1:8443", "127.0.0.1:8443", True),
        ("https://127.0.0.1:8443", "127.0.0.1:8000", False),
        ("http://calls.example.com", "calls.example.com", False),
    ],
)
def test_cookies_keep_to_https_at_the_public_host_alone(staff, client, settings, public, host, is_kept):
    settings.CALLPATH_PUBLIC_URL, settings.ALLOWED_HOSTS = public, ["*"]
    answer = client.post("/admin/login/", {"username": "alice", "password": PASSWORD}, HTTP_HOST=host)
    secure = {name: bool(cookie["secure"]) for name, cookie in answer.cookies.items()}
    assert secure == {"callpath_session": is_kept, "csrftoken": is_kept}
    assert (HSTS in answer) == is_kept
    assert client.get("/healthz", HTTP_HOST=host).status_code == 200


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process's files.")
@pytest.mark.slow
def test_readiness_fails_while_nothing_can_be_written():
    with Install() as install:
        server = install.wait_for(install.serve())
        probe = f"http://127.0.0.1:{server.port}/readyz"
        before = resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        answer = server.api.get(probe)
        checks = answer.json()["checks"]
        assert answer.status_code == 503
        assert "can't be written" in checks["database"] and "can't be stored" in checks["disk"]
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)
        assert {"database": "ok", "disk": "ok"}.items() <= server.api.get(probe).json()["checks"].items()


@pytest.mark.sqlite
@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL syncs each commit by itself.")
def test_sqlite_syncs_each_commit(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)  # FULL


def test_a_client_that_leaves_mid_request_is_still_audited(server, api_key, api, make_agent, monkeypatch):
    call = api.post("/api/v1/calls/", {"agent": str(make_agent().pk), "channel": "chat"}).json()["id"]
    begun, wait = threading.Event(), calls.wait_for
    monkeypatch.setattr(calls, "wait_for", lambda *work: (begun.set(), time.sleep(0.5), wait(*work)))
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        head = (
            f"POST /api/v1/calls/{call}/end/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {api_key}"
        )
        client.sendall(f"{head}\r\nContent-Length: 0\r\n\r\n".encode())
        assert begun.wait(30)
    wait_for(AuditEntry.objects.exists)
    assert Call.objects.get().outcome == "hung_up"


@pytest.mark.slow
def test_celery_checks_the_certificate_of_redis(callpath, tmp_path):
    port, key, certificate = free_port(), tmp_path / "key.pem", tmp_path / "certificate.pem"
    made = [
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=localhost",
        "-addext",
        "subjectAltName=DNS:localhost",
    ]
    subprocess.run(
        [needs("openssl"), "req", "-x509", *made, "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    tls = ["--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key]
    redis = [needs("redis-server"), "--bind", "127.0.0.1", "--port", "0", *tls, "--tls-auth-clients", "no"]

    def connecting(address, **env):
        program = "from config.celery import app; app.connection_for_write().connect(); print('connected')"
        env = callpath.env | env | {"REDIS_URL": address, "DJANGO_SETTINGS_MODULE": "config.settings"}
        done = subprocess.run(
            [sys.executable, "-c", program], cwd=REPO, env=env, capture_output=True, text=True
        )
        return done.stdout or done.stderr

    with listening(port, *redis, "--save", "", "--dir", tmp_path):
        assert "CERTIFICATE_VERIFY_FAILED" in connecting(f"rediss://localhost:{port}/0")
        assert "mismatch" in connecting(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
        assert connecting(f"rediss://localhost:{port}/0", SSL_CERT_FILE=str(certificate)) == "connected\n"


@pytest.fixture
def pgbouncer(tmp_path_factory):
    """The URL of a new PostgreSQL, behind a pool of three sessions that are handed out in turn."""
    bouncer, port = needs("pgbouncer"), free_port()
    if not list(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        pytest.skip("PostgreSQL isn't installed.")
    services = [REPO / ".ci/with-services", "sh", "-c", 'echo "$DATABASE_URL"; read -r _']
    with subprocess.Popen(services, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as postgres:
        behind = postgres.stdout.readline().rpartition(":")[2].partition("/")[0]
        (settings := tmp_path_factory.mktemp("pgbouncer") / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={behind} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
            "unix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        with listening(port, bouncer, *(["--user", "nobody"] if os.geteuid() == 0 else []), settings):
            yield f"postgres://postgres@127.0.0.1:{port}/postgres"


def test_servers_start_together_behind_pgbouncer(pgbouncer):
    with Install(DATABASE_URL=pgbouncer, DJANGO_SETTINGS_MODULE="config.settings") as install:
        first, second = [install.wait_for(server) for server in (install.serve(), install.serve())]
        agents = first.api.get("agents/").json()["results"]
        assert len(agents) == len({agent["name"] for agent in agents}) > 0
        agent = next(agent["id"] for agent in agents if "upport" in agent["name"])
        chat = {"agent": agent, "channel": "chat", "to": "+12025550142"}
        call = first.api.post("calls/", json=chat).json()["id"]
        said = second.api.post(f"calls/{call}/messages/", json={"text": "Stop calling me."}).json()
        assert said["outcome"] == "opted_out"
        assert first.api.post("erasures/", json={"phone": chat["to"]}).status_code == 201
        assert chat["to"] not in json.dumps(first.api.get("calls/").json())
