"""The steps of docs/operating.md, from the commit that UPGRADE_FROM names to this work tree."""

import asyncio
import os
import subprocess
import sys
import threading

import pytest

from tests.support import install as installs
from tests.support.install import REPO, Install, YesCaller, free_port, new_call
from tests.support.stock import Stock, rang_each_once, services, start_campaign
from tests.support.twilio_server import TwilioServer, wait_for


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_an_upgrade_under_a_campaign_a_chat_and_a_voice_call(database, tmp_path, monkeypatch):
    export = ["git", "-C", REPO, "archive", os.environ.get("UPGRADE_FROM", "db5203a")]
    subprocess.run(["tar", "-xC", tmp_path], input=subprocess.check_output(export), check=True)

    def use(code):
        monkeypatch.setattr(installs, "REPO", code)
        monkeypatch.setattr(installs, "MANAGE", (str(code / "manage.py"),))
        return installs.MANAGE

    shared = services() if database == "PostgreSQL" else {}
    ports, old = [free_port() for _ in range(2 if shared else 1)], use(tmp_path)
    public = {"CALLPATH_PUBLIC_URL": f"http://127.0.0.1:{ports[0]}", "CALLPATH_DRAIN_SECONDS": "0.1"}
    with Install(**shared, **public) as install, TwilioServer(lambda call: "busy") as twilio:
        workers = install.start_workers() if shared else []
        servers = [install.serve(port, old) for port in ports]
        for server in servers:
            install.wait_for(server, "readyz")
        stock = Stock(servers[0], twilio)
        campaign, phones = start_campaign(servers[0], stock.agent, 30, per_second=1)
        caller = YesCaller(new_call(servers[0], stock.agent), ports)
        wait_for(lambda: len(twilio.dials) >= 3)

        for worker in workers:
            worker.terminate()
        assert [worker.wait(60) for worker in workers] == [0] * len(workers)
        threading.Thread(target=lambda: asyncio.run(caller.run()), daemon=True).start()
        wait_for(lambda: caller.lines)
        new = use(REPO)
        for index, server in enumerate(servers):
            server.terminate()
            assert server.wait(60) == 0
            servers[index] = install.wait_for(install.serve(server.port, new))
        assert len(twilio.dials) < len(phones)
        if shared:
            install.start_workers()
        install.wait_for(servers[0], "readyz")

        assert wait_for(lambda: caller.outcome) == "confirmed" and caller.gaps
        assert stock.is_whole(servers[0]) and rang_each_once(servers[0], twilio, campaign, phones)
        subprocess.run([sys.executable, *new, "migrate", "--check"], env=install.env, check=True)
        # A task that was queued under an earlier name is dropped, and a sweep finds its work.
        errors = [line for line in install.log.read_text().splitlines() if "ERROR" in line]
        assert [line for line in errors if "unregistered task" not in line] == []
