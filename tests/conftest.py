import gc
import os
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
import uvicorn
from channels.layers import channel_layers
from django.core.management.color import no_style
from django.db import connection
from django.template.base import VariableNode
from django.test import Client, TransactionTestCase
from hypothesis import settings as hypothesis
from rest_framework.test import APIClient

from calls.live.sockets import SocketProtocol
from flows.models import Agent, ApiKey, Workspace
from integrations import outages
from tests.support import quicker_models, strict_templates
from tests.support.install import REPO
from tests.support.staff import PASSWORD

SLOW_FIXTURES = {"browser", "pgbouncer", "server", "worker"}
SLOW_FILES = ("voice/*", "phone/test_*_calls.py", "test_killed.py", "test_crashes.py", "test_restart.py")

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")
VariableNode.render = strict_templates.render
quicker_models.install()


def empty_the_tables(case):
    """In place of Django's flush, which would delete every permission only to make it again."""
    tables = set(connection.introspection.django_table_names(only_existing=True, include_views=False))
    tables -= {"auth_permission", "django_content_type"}
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), sorted(tables)))


TransactionTestCase._fixture_teardown = empty_the_tables


def pytest_collection_finish():
    gc.freeze()  # What has loaded stays, so no search for garbage need go through it.


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")
        if SLOW_FIXTURES & set(item.fixturenames) or any(map(item.path.match, SLOW_FILES)):
            item.add_marker("slow")


def pytest_terminal_summary(terminalreporter, config):
    if config.option.markexpr == "not slow":
        terminalreporter.write_line(
            "Left to `make test-all`: running servers and workers, browsers, sound, Asterisk and PostgreSQL."
        )


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI a skipped test fails the run.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    # Analysed between two tests, the table would pass for empty, and one that counts rows read would fail.
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute("ALTER TABLE campaigns_contact SET (autovacuum_enabled = false)")
    yield
    # Threads that have ended can leave connections, and PostgreSQL won't drop a database that has any.
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )


@pytest.fixture(scope="session")
def shared():
    """The public data and acceptance cases, which are kept beside the repository."""
    if not (folder := REPO.parent / "shared").is_dir():
        pytest.skip("The folder ../shared, with the public data, is absent.")
    return folder


@pytest.fixture(autouse=True)
def no_outages(monkeypatch):
    """A try in the background would take the answer that a test has queued for the next turn."""
    monkeypatch.setattr(outages, "PAUSES", (3600,))
    yield
    outages.forget()


@pytest.fixture(autouse=True)
def no_gathering(monkeypatch):
    """A test that delivers in its own thread would wait after each event."""
    monkeypatch.setattr("integrations.webhooks.tasks.GATHER_SECONDS", 0)


@pytest.fixture(autouse=True)
def own_redis_layer():
    """A server has one event loop, but each test has its own, and the layer's locks belong to the first."""
    yield
    if os.environ.get("REDIS_URL"):
        channel_layers.backends.clear()


@pytest.fixture
def workspace(db):
    return Workspace.default()


@pytest.fixture
def api_key(workspace):
    return ApiKey.issue(workspace, "Tests")


@pytest.fixture
def api(api_key):
    """A client with a key. It sends JSON unless told another format."""
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {api_key}")
    return client


@pytest.fixture
def staff(workspace, django_user_model):
    """A client logged in as a superuser, who is `staff.user`."""
    client = Client()
    client.user = django_user_model.objects.create_superuser("alice", password=PASSWORD)
    client.force_login(client.user)
    return client


@pytest.fixture
def outsider(workspace, django_user_model):
    """Another workspace: its `workspace`, its `api`, and its `staff`, who has every permission there."""
    from django.contrib.auth.models import Permission

    other = Workspace.objects.create(name="Elsewhere")
    user = django_user_model.objects.create_user("bob", password=PASSWORD, is_staff=True)
    user.user_permissions.set(Permission.objects.all())
    other.members.add(user)
    staff, api = Client(), APIClient()
    staff.force_login(user)
    api.credentials(HTTP_AUTHORIZATION=f"Bearer {ApiKey.issue(other, 'Theirs')}")
    return SimpleNamespace(workspace=other, user=user, staff=staff, api=api)


@pytest.fixture
def make_agent(workspace):
    def make(document=None, publish=True, workspace=workspace):
        agent = Agent(workspace=workspace)
        plain = {"format": 1, "name": "Greeter", "steps": [{"id": "hello", "kind": "line", "line": "Hello."}]}
        agent.save_flow(document or plain)
        if publish:
            agent.publish()
        return agent

    return make


@pytest.fixture
def server(transactional_db, workspace, settings):
    """The real ASGI app on a free loopback port, on the test's database. Add `worker` for background work."""
    from config.asgi import application

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        settings.CALLPATH_OWN_URL = url = f"http://127.0.0.1:{port}"
        running = uvicorn.Server(
            uvicorn.Config(
                application, ws=SocketProtocol, lifespan="on", log_config=None, timeout_graceful_shutdown=3
            )
        )
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        while not running.started:
            assert thread.is_alive(), "The server didn't start."
            time.sleep(0.01)
        yield SimpleNamespace(url=url, ws_url=f"ws://127.0.0.1:{port}", port=port)
        running.should_exit = True
        thread.join(30)


@pytest.fixture
def worker(transactional_db):
    """A real Celery worker and beat, as `serve` runs them."""
    from config.celery import app
    from config.runtime.embedded import EmbeddedCelery

    app.control.purge()
    celery = EmbeddedCelery()
    celery.start()
    yield celery
    celery.stop()


@pytest.fixture(scope="session")
def browser():
    from tests.support.browser import CHROMIUM, chromium

    if CHROMIUM is None:
        pytest.skip("Chromium isn't on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, server, staff):
    """A Chromium page that takes the server's paths. `page.login()` goes through the login form."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1360, "height": 900})
    page = context.new_page()

    def login():
        page.goto("/admin/login/")
        page.fill("[name=username]", staff.user.username)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "/login/" not in url)

    page.login = login
    yield page
    context.close()


@pytest.fixture
def callpath(tmp_path):
    """Runs the command as a user would, in a new home with no other service."""

    def run(*arguments, input=None, **env):
        command = [sys.executable, REPO / "manage.py", *map(str, arguments)]
        return subprocess.run(command, input=input, env=run.env | env, capture_output=True, text=True)

    run.home = tmp_path / "home"
    run.env = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
    run.env["CALLPATH_HOME"] = str(run.home)
    return run
