import os
import shutil
import subprocess
import sys
import time

import pytest

from integrations import outages
from integrations.outages import Service
from tests.support.install import REPO, free_port
from tests.support.twilio_server import wait_for

GROQ = Service(1, "groq", "deciding")
ANOTHER_PROCESS = """
import sys
from django.conf import settings
settings.configure(REDIS_URL=sys.argv[1])
from integrations.outages import Service

async def still_down():
    raise OSError

Service(1, "groq", "deciding").failed("It answered 503.", still_down)
input()
Service(1, "groq", "deciding").worked()
input()
"""


async def answers():
    pass


def test_a_provider_that_serves_others_meanwhile_isnt_down():
    began = time.monotonic()
    GROQ.worked()
    GROQ.failed("Late.", answers, since=began)
    assert not GROQ.outage()
    GROQ.failed("Late.", answers, since=time.monotonic())
    assert (GROQ.outage().why, Service(2, "groq", "deciding").outage()) == ("Late.", None)


def test_one_that_passes_its_tries_and_fails_its_callers_is_reported(monkeypatch):
    monkeypatch.setattr(outages, "PAUSES", (0, 0, 0, 0, 3600))
    for _ in range(2):
        GROQ.failed("Late.", answers)
        wait_for(lambda: not GROQ.outage())
    GROQ.failed("Late.", answers)
    assert list(outages.confirmed()) == [GROQ]


@pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server isn't on PATH.")
def test_processes_share_outages_through_redis_and_do_without_it(settings, tmp_path):
    port = free_port()
    settings.REDIS_URL = url = f"redis://127.0.0.1:{port}/0"
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", tmp_path]
    program, env = [sys.executable, "-c", ANOTHER_PROCESS, url], os.environ | {"PYTHONPATH": str(REPO)}
    with (
        subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL) as redis,
        subprocess.Popen(program, stdin=subprocess.PIPE, env=env, bufsize=0) as other,
    ):
        try:
            wait_for(GROQ.outage)
            wait_for(outages.confirmed)
            assert GROQ.outage().why == "It answered 503."
            other.stdin.write(b"\n")
            wait_for(lambda: not GROQ.outage())
        finally:
            other.kill()
            redis.kill()
    GROQ.failed("Late.", answers)
    assert (GROQ.outage().why, outages.confirmed()) == ("Late.", None)
