"""An install with something of each kind in it, made and read through the API alone."""

import asyncio
import os
import subprocess
import uuid

import pytest

from tests.support.install import YesCaller, new_call, publish
from tests.support.stepped_call import always, ask, end, flow_of
from tests.support.twilio_server import OURS, wait_for

FLOW = flow_of(
    ask("ready", "yes_no", always("sure")),
    ask("sure", "yes_no", always("bye")),
    end("bye", outcome="confirmed"),
    settings={"record": True, "still_there_after": 120},
    phrases={},  # An earlier release, which the upgrade drill starts from, refuses the phrases it lacks.
)


def services():
    """An empty database in the PostgreSQL of `.ci/with-services`, and its Redis."""
    if not (url := os.environ.get("DATABASE_URL")):
        pytest.skip("Run this under .ci/with-services.")
    name = f"drill_{uuid.uuid4().hex}"
    subprocess.run(["psql", "-q", url, "-c", f"CREATE DATABASE {name}"], check=True)
    return {
        "DATABASE_URL": f"{url.rpartition('/')[0]}/{name}",
        "REDIS_URL": os.environ["REDIS_URL"],
        "DJANGO_SETTINGS_MODULE": "config.settings",  # or workers would inherit the tests' own
    }


def post(server, path, **body):
    answer = server.api.post(path, json=body)
    assert answer.is_success, answer.text
    return answer.json()


def get(server, path):
    return server.api.get(path).raise_for_status().json()


def add_carrier(server, twilio, agent=None):
    carrier = post(server, "carriers/", name="Main", kind="twilio", calls_per_second=5, **twilio.settings)
    post(server, "numbers/", number=OURS, carrier=carrier["id"], agent=agent)
    return carrier


def recorded_call(server, agent):
    """Its id, once its recording is stored."""
    asyncio.run((caller := YesCaller(new_call(server, agent))).run())
    assert caller.outcome == "confirmed"
    wait_for(lambda: get(server, f"calls/{caller.id}/")["recording_url"])
    return caller.id


def start_campaign(server, agent, contacts, per_second):
    settings = {"from": [OURS], "hours": None, "calls_per_second": per_second}
    campaign = post(server, "campaigns/", name="Renewals", agent=agent, **settings)["id"]
    phones = [f"+1212555{number:04}" for number in range(100, 100 + contacts)]
    post(server, f"campaigns/{campaign}/contacts/", contacts=[{"phone": phone} for phone in phones])
    post(server, f"campaigns/{campaign}/start/")
    return campaign, phones


def rang_each_once(server, twilio, campaign, phones):
    wait_for(lambda: get(server, f"campaigns/{campaign}/")["status"] == "finished", 120)
    assert sorted(call.to for call in twilio.dials) == phones
    return True


class Stock:
    """A recorded call, a carrier with a secret, and a chat that waits for its second answer."""

    def __init__(self, server, twilio):
        self.agent = publish(server, FLOW)
        self.carrier = add_carrier(server, twilio)["id"]
        self.call = recorded_call(server, self.agent)
        self.chat = post(server, "calls/", agent=self.agent, channel="chat")["id"]
        post(server, f"calls/{self.chat}/messages/", text="Yes.")
        self._before = self._read(server)

    def is_whole(self, server):
        (before, sound_before), (now, sound) = self._before, self._read(server)
        assert sound == sound_before and len(sound) > 100_000
        before = {key: value for key, value in before.items() if value is not None}  # A summary comes later.
        # A later release may add keys to a line, as to the call.
        lines = zip(before["transcript"], now["transcript"], strict=True)
        now["transcript"] = [{key: new[key] for key in old} for old, new in lines]
        changed = {key: (value, now[key]) for key, value in before.items() if now[key] != value}
        assert not changed, changed
        assert post(server, f"carriers/{self.carrier}/test/")["ok"]
        assert post(server, f"calls/{self.chat}/messages/", text="Yes.")["outcome"] == "confirmed"
        return True

    def _read(self, server):
        call = get(server, f"calls/{self.call}/")
        del call["recording_url"]  # It holds the server's port.
        call.pop("updated_at", None)  # Its summary may come later.
        return call, server.api.get(f"calls/{self.call}/recording/").raise_for_status().content
