"""`callpath serve` as a user runs it, stopped in the middle of a phone call and started again."""

import subprocess
import sys
from contextlib import suppress

import httpx2
import pytest

from tests.calls.phone.helpers import BYE, CODE, flow
from tests.support.install import REPO, free_port
from tests.support.twilio_server import OURS, TwilioServer, wait_for


@pytest.fixture
def install(callpath):
    """An API client, whose `start()` runs the server and gives its process."""
    port = free_port()
    url, processes = f"http://127.0.0.1:{port}", []
    env = {"CALLPATH_PUBLIC_URL": url, "CALLPATH_ALLOWED_NETWORKS": "127.0.0.0/8", "CALLPATH_PRELOAD": "0"}

    def is_up():
        assert processes[-1].poll() is None, "The server stopped."
        with suppress(httpx2.TransportError):
            return api.get(f"{url}/healthz").is_success

    def start():
        command = [sys.executable, REPO / "manage.py", "serve", "--port", str(port)]
        processes.append(subprocess.Popen(command, env=callpath.env | env))
        wait_for(is_up, 120)
        return processes[-1]

    callpath.env |= {"DJANGO_SETTINGS_MODULE": "config.settings"}
    key = callpath("createapikey", "Tests").stdout.split()[-1]
    headers = {"Authorization": f"Bearer {key}"}
    with httpx2.Client(base_url=f"{url}/api/v1", headers=headers, timeout=30, trust_env=False) as api:
        api.start = start
        yield api
    for process in processes:
        process.kill()
        process.wait()


def test_a_call_goes_on_after_its_server_is_killed(install):
    server = install.start()
    first = CODE | {"id": "first", "save_as": "first"}
    agent = install.post("/agents/", json={"flow": flow(first, CODE, BYE)}).json()["id"]
    install.post(f"/agents/{agent}/publish/")
    with TwilioServer() as twilio:
        carrier = install.post("/carriers/", json={"name": "T", "kind": "twilio", **twilio.settings}).json()
        install.post("/numbers/", json={"number": OURS, "carrier": carrier["id"]})
        body = {"agent": agent, "channel": "phone", "to": "+12025550142", "ignore_hours": True}
        call = install.post("/calls/", json=body).json()

        def stored():
            return install.get(f"/calls/{call['id']}/").json()

        phone = wait_for(lambda: twilio.dials)[0]
        phone.hears(1)
        phone.press("1#")
        phone.hears(2)
        wait_for(lambda: stored()["step"] == "code")
        twilio.holds_pauses = True  # However slowly this machine starts a server, a try is left.
        server.kill()
        server.wait()
        install.start()
        twilio.holds_pauses = False
        phone.hears(3)
        phone.press("2#")

        wait_for(lambda: phone.status == "completed")
        assert (stored()["outcome"], stored()["collected_fields"]) == (
            "completed",
            {"first": "1", "code": "2"},
        )
        assert (len(twilio.dials), phone.streams) == (1, 2)
