"""Redis or PostgreSQL is killed, and is back 6 s later, under voice calls and a campaign."""

import asyncio
import json
import os
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support.http_server import Server
from tests.support.install import Install, YesCaller, frames_of_yes, free_port, new_call, publish
from tests.support.stock import (
    FLOW,
    add_carrier,
    get,
    post,
    rang_each_once,
    services,
    start_campaign,
)
from tests.support.twilio_server import TwilioServer, wait_for
from tests.support.voice_caller import until

AWAY, CALLS = 6, 5


def start_redis(install, port):
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    redis = install.enter_context(subprocess.Popen(command, cwd=install.home, stdout=subprocess.DEVNULL))
    install.callback(redis.kill)
    return redis


def restart_postgresql():
    ask = ["psql", "-Atc", "SHOW data_directory", os.environ["DATABASE_URL"]]
    data = Path(subprocess.check_output(ask, text=True).strip())
    program = Path((data / "postmaster.opts").read_text().split()[0]).with_name("pg_ctl")
    control = [program, "-s", "-D", data, "-l", data.with_name("log")]
    subprocess.run([*control, "stop", "-m", "immediate"], user=data.owner(), cwd=data, check=True)
    time.sleep(AWAY)
    subprocess.run([*control, "restart"], user=data.owner(), cwd=data, check=True)  # with its old options


@pytest.mark.parametrize("part", ["Redis", "PostgreSQL"])
def test_work_goes_on_after_a_restart(part):
    port, redis_port = free_port(), free_port()
    env = services() | {
        "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
        "CALLPATH_PUBLIC_URL": f"http://127.0.0.1:{port}",
    }
    with Install(**env) as install, TwilioServer(lambda call: "busy") as twilio, Server() as client:
        redis = start_redis(install, redis_port)
        install.start_workers()
        server = install.wait_for(install.serve(port), "readyz")
        post(server, "webhooks/", url=client.url, events=["call.ended"])
        agent, _ = publish(server, FLOW), add_carrier(server, twilio)
        frames_of_yes()
        campaign, phones = start_campaign(server, agent, 30, per_second=2)
        callers = [YesCaller(new_call(server, agent), [port]) for _ in range(CALLS)]

        def restart_redis():
            redis.kill()
            time.sleep(AWAY)
            start_redis(install, redis_port)

        async def hold():
            calls = asyncio.gather(*(caller.run() for caller in callers))
            await until(lambda: all(caller.lines for caller in callers) and twilio.dials)
            assert not any(caller.outcome for caller in callers) and len(twilio.dials) < len(phones)
            await asyncio.to_thread(restart_redis if part == "Redis" else restart_postgresql)
            await asyncio.wait_for(calls, 60)

        try:
            asyncio.run(hold())
            install.wait_for(server, "readyz")
            assert [get(server, f"calls/{caller.id}/")["outcome"] for caller in callers] == [
                "confirmed"
            ] * CALLS
            assert rang_each_once(server, twilio, campaign, phones)

            def ends():
                events = {
                    sent.headers["webhook-id"]: json.loads(sent.body)["data"] for sent in client.received
                }
                return Counter(call["id"] for call in events.values())

            wait_for(lambda: len(ends()) >= CALLS + len(phones), 90)
            assert set(ends().values()) == {1}
        finally:
            print(install.log.read_text())
