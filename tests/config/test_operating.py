import asyncio
import json
import logging
import shutil
import subprocess
import sys

import pytest
from django.core.cache import caches
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from calls.live import capacity, logs
from calls.tasks import pulse
from config.logs import Json, Plain, is_news
from config.runtime.redis_layer import RedisLayer
from tests.support.install import REPO, free_port
from tests.support.stepped_call import always, end, flow_of, line

TOKEN = {"Authorization": "Bearer for-the-scraper"}


def test_a_command_starts_without_the_models_libraries(callpath):
    program = "import django, sys; django.setup(); print({'numpy', 'onnxruntime', 'openai'} & {*sys.modules})"
    env = callpath.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    assert subprocess.check_output([sys.executable, "-c", program], cwd=REPO, env=env) == b"set()\n"


def test_the_deployment_check_is_clean_behind_a_proxy(callpath):
    done = callpath("check", "--deploy", "--fail-level", "WARNING", CALLPATH_HTTPS_ONLY="1")
    assert (done.returncode, done.stderr) == (0, "")


def test_readiness_waits_for_a_worker_and_health_does_not(db, client):
    caches["pulse"].delete("workers")
    answer = client.get("/readyz")
    assert answer.status_code == 503 and "worker" in answer.json()["checks"]["workers"]
    assert client.get("/healthz").status_code == 200
    pulse()
    assert client.get("/readyz").json()["status"] == "ok"


def test_readiness_names_a_redis_and_a_database_that_are_down(db, client, settings):
    def down(*query):
        raise OperationalError

    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    in_redis = {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": settings.REDIS_URL}
    settings.CACHES = settings.CACHES | {"pulse": in_redis}
    with connection.execute_wrapper(down):
        checks = client.get("/readyz").json()["checks"]
    assert (checks["redis"], checks["database"]) == ("Redis doesn't answer.", "The database doesn't answer.")


def test_a_stopping_server_is_not_healthy(db, client, monkeypatch):
    monkeypatch.setattr(capacity, "stopping", True)
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["status"]) == (503, "stopping")


def test_metrics_need_their_token(db, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.CALLPATH_METRICS_TOKEN = "for-the-scraper"
    assert client.get("/metrics").status_code == 401
    assert client.get("/metrics", headers={"Authorization": "Bearer é"}).status_code == 401
    assert client.get("/metrics", headers=TOKEN).status_code == 200


def test_a_scrape_trusts_a_recent_trial_write_until_one_fails(db, client, settings, monkeypatch):
    def scrape():
        with CaptureQueriesContext(connection) as queries:
            text = client.get("/metrics", headers=TOKEN).text
        return any("INSERT" in query["sql"] for query in queries), 'ready{check="disk"} 1' in text

    settings.CALLPATH_METRICS_TOKEN = "for-the-scraper"
    client.get("/readyz")
    assert scrape() == (False, True)
    with monkeypatch.context() as full:
        full.setattr("config.health._disk", lambda: "No space left on device.")
        client.get("/readyz")
        assert scrape() == (True, False)
    assert [scrape(), scrape()] == [(True, True), (False, True)]


def test_metrics_and_the_log_follow_a_chat(transactional_db, api, client, make_agent, settings, caplog):
    def scrape():
        lines = client.get("/metrics", headers=TOKEN).text.splitlines()
        return {name: float(value) for name, value in (x.rsplit(" ", 1) for x in lines if x[0] != "#")}

    settings.CALLPATH_METRICS_TOKEN = "for-the-scraper"
    caplog.set_level(logging.INFO, "calls")
    caplog.handler.setFormatter(Json())
    agent = make_agent(flow_of(line("hello", None, always("bye")), end(outcome="done")))
    call = api.post("/api/v1/calls/", {"agent": str(agent.pk), "channel": "chat"}).json()["id"]
    before = scrape()
    api.post(f"/api/v1/calls/{call}/messages/", {"text": "My name is Asha."})
    after = scrape()

    live, moves = 'callpath_open_calls{channel="chat",status="live"}', 'callpath_decisions_total{by="always"}'
    assert (before[live], after[live], after[moves] - before.get(moves, 0)) == (1, 0, 1)
    logged = [
        entry["message"] for entry in map(json.loads, caplog.text.splitlines()) if entry["call"] == call
    ]
    assert logged == ["Connected.", "From hello to bye, by always.", "Ended as done."]


@pytest.mark.parametrize("form", [Plain, Json])
@pytest.mark.parametrize(
    "text",
    [
        '"WebSocket /ws/calls/1/voice/?token=ab:hunter2hunter2" [accepted]',
        "GET https://shop.example/?id=1&api_key=hunter2hunter2",
        "{'Authorization': 'Bearer hunter2hunter2'}",
        "Can't reach redis://:hunter2hunter2@redis:6379/0",
        "Incorrect API key provided: sk-hunter2",
    ],
)
def test_a_log_line_has_its_call_and_no_secret(form, text, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hunter2")
    record = logging.makeLogRecord({"msg": text, "exc_info": (ValueError, ValueError(text), None)})
    with logs.about("call-7"):
        written = form().format(record)
    assert "call-7" in written and written.count("[hidden]") == 2 and "hunter2" not in written


@pytest.mark.parametrize(
    "name", ["DEEPGRAM_API_KEY", "ELEVENLABS_API_KEY", "AWS_SECRET_ACCESS_KEY", "CALLPATH_OIDC_CLIENT_SECRET"]
)
def test_no_secret_variable_is_logged_even_if_it_was_pasted_untidily(name, monkeypatch):
    monkeypatch.setenv(name, " hunter2hunter2\n")
    assert "hunter2" not in Plain().format(logging.makeLogRecord({"msg": "It refused hunter2hunter2."}))


def test_an_empty_variable_is_unset_and_spaces_round_one_do_not_count(callpath):
    def settings(**variables):
        program = "from config import settings as s; print({k: v for k, v in vars(s).items() if k in NAMES})"
        env = callpath.env | variables
        return subprocess.check_output(
            [sys.executable, "-c", f"NAMES = {names}; {program}"], cwd=REPO, env=env
        )

    names = ["CALLPATH_LISTEN_PROVIDER", "CALLPATH_DRAFTS", "CALLPATH_PRELOAD", "CALLPATH_END_OF_TURN"]
    callpath.env = {name: value for name, value in callpath.env.items() if name not in names}
    assert settings(**dict.fromkeys(names, "")) == settings()
    names = ["CALLPATH_SPEECH_API_KEY", "CALLPATH_OIDC_NAME"]
    tidy = settings(OPENAI_API_KEY="sk-1\r\n", CALLPATH_OIDC_NAME=" $hop ")
    assert b"'sk-1'" in tidy and b"'$hop'" in tidy


def test_an_answer_of_503_is_not_logged_as_an_error():
    assert [is_news(logging.makeLogRecord({"status_code": code})) for code in (503, 500)] == [False, True]


async def start_redis(port, folder):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server isn't on PATH.")
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", folder]
    redis = await asyncio.create_subprocess_exec("redis-server", *options, stdout=subprocess.PIPE)
    await redis.stdout.readuntil(b"Ready to accept")
    return redis


@pytest.mark.slow
async def test_a_listener_stops_at_whatever_moment_its_call_ends(tmp_path):
    async def listen():
        channel = await layer.new_channel()
        await layer.group_add("call", channel)
        await layer.receive(channel)

    redis = await start_redis(port := free_port(), tmp_path)
    layer = RedisLayer(hosts=[{"address": f"redis://127.0.0.1:{port}", "socket_timeout": 15}])
    try:
        for moment in range(1, 200):
            listening = asyncio.create_task(listen())
            for _ in range(moment):
                await asyncio.sleep(0)
            listening.cancel()
            await asyncio.wait([listening], timeout=10)
            assert listening.cancelled(), moment
    finally:
        await layer.close_pools()
        redis.kill()
        await redis.wait()


@pytest.mark.slow
async def test_a_listener_outlives_a_restart_of_redis(tmp_path):
    port = free_port()
    layer, sender = (RedisLayer(hosts=[f"redis://127.0.0.1:{port}"]) for _ in "12")
    channel = await layer.new_channel()
    await layer.group_add("call", channel)  # Redis isn't up yet.
    for _ in range(2):
        listening = asyncio.create_task(layer.receive(channel))
        await asyncio.sleep(0.1)
        redis = await start_redis(port, tmp_path)
        try:
            async with asyncio.timeout(30):
                while not listening.done():
                    await sender.group_send("call", {"type": "nudge"})
                    await asyncio.wait([listening], timeout=0.5)
            assert listening.result() == {"type": "nudge"}
            await sender.close_pools()
        finally:
            redis.kill()
            await redis.wait()
        layer.receive_buffer.clear()
