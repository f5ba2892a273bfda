"""What the release stored opens whole, after every later migration."""

import json
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from flows import setup
from integrations.telephony.models import Carrier
from tests.support.install import Install
from tests.support.twilio_server import ACCOUNT, OURS, TOKEN, post, wait_for

RELEASED = Path(__file__).with_name("released")


def known_then(now, then):
    """An answer without the keys that have been added since. Check's findings aren't stored, and may grow."""
    if isinstance(now, dict) and isinstance(then, dict):
        now = now | {"warnings": then.get("warnings")}
        return {key: known_then(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


@contextmanager
def opened(commit, home):
    """Today's server on that commit's database, and what its API said then."""
    with closing(sqlite3.connect(home / "db.sqlite3")) as database:
        database.executescript((RELEASED / commit / "database.sql").read_text())
        database.executescript("UPDATE calls_call SET wake_at = NULL")  # Its chats would have timed out.
    env = {"CALLPATH_HOME": str(home), "CALLPATH_ENCRYPTION_KEY": "the key of the released database"}
    with Install(**env, CALLPATH_ALLOWED_NETWORKS="") as install:
        api = install.wait_for(install.serve()).api
        answers = json.loads((RELEASED / commit / "answers.json").read_text())
        answers["campaigns/"]["results"][0]["send_timezone"] = True
        yield api, answers

        number = next(one for one in listed(api, "numbers/") if one["number"] == OURS)
        ring = {"CallSid": "CA1", "From": "+12025550142", "To": OURS}
        assert "<Stream" in post(number["inbound_url"], ring, TOKEN)[1]  # Its stored token checks out.
        assert "ERROR" not in install.log.read_text()


def listed(api, path):
    return api.get(path).raise_for_status().json()["results"]


def say_yes(api, chat):
    return api.post(f"calls/{chat['id']}/messages/", json={"text": "Yes."}).json()["outcome"]


def carried_on(api):
    """The outcome of each call of the paused campaign, once its contacts have finished."""
    campaign = f"campaigns/{listed(api, 'campaigns/')[0]['id']}/"
    api.post(f"{campaign}start/", json={}).raise_for_status()
    wait_for(lambda: {one["status"] for one in listed(api, f"{campaign}contacts/")} == {"finished"}, 120)
    return sorted((call["to"], call["outcome"]) for call in listed(api, "calls/?channel=phone"))


@pytest.mark.slow
def test_the_first_database_reads_the_same_and_its_work_goes_on(tmp_path):
    with opened("4c93427", tmp_path) as (api, answers):
        assert known_then({path: api.get(path).json() for path in answers}, answers) == answers
        assert say_yes(api, listed(api, "calls/?channel=chat")[0]) == "confirmed"
        # The third contact is barred.
        assert carried_on(api) == [("+12125550101", "confirmed"), ("+12125550102", "confirmed")]


@pytest.mark.slow
def test_format_1_reads_the_same_is_made_safe_and_its_work_goes_on(tmp_path):
    with opened("db5203a", tmp_path) as (api, answers):
        chats = {call["external_id"]: call for call in answers["calls/"]["results"]}
        # Her opt-out had barred the business's own number.
        chats["opted-out"]["direction"] = "inbound"
        barred_then = {entry["phone"] for entry in answers.pop("do-not-call/")["results"]}
        assert {entry["phone"] for entry in listed(api, "do-not-call/")} >= {"+12125550103", "+12025550161"}
        assert barred_then == {"+12125550103", OURS}
        assert known_then({path: api.get(path).json() for path in answers}, answers) == answers

        replay = api.post(f"agents/{chats['paid']['agent']}/replay/", json={}).json()["id"]
        wait_for(lambda: api.get(f"replays/{replay}/").json()["status"] == "done")
        replayed = api.get(f"replays/{replay}/").json()
        assert (replayed["calls"], replayed["changed"], replayed["skipped"]) == (3, [], [])

        assert say_yes(api, chats["open"]) == "confirmed"
        assert say_yes(api, chats["with-a-pin"]) == "opened"
        assert carried_on(api) == [
            ("+12125550101", "confirmed"),
            ("+12125550102", "confirmed"),
            ("+12125550104", "plan"),  # $18,000.25, stored as text
        ]
    with closing(sqlite3.connect(tmp_path / "db.sqlite3")) as database:
        hosts = dict(database.execute("SELECT name, hosts FROM integrations_credential"))
    assert hosts == {"shop": "shop.example.invalid", "unused": ""}


def test_a_server_can_tell_that_it_has_the_wrong_encryption_key(workspace, settings):
    carrier = Carrier(workspace=workspace, name="Main", kind="twilio")
    carrier.configure(account_sid=ACCOUNT, auth_token=TOKEN).save()
    assert setup.key_fault() == ""
    settings.CALLPATH_ENCRYPTION_KEY = "another machine's"
    assert "Restore encryption.key" in setup.key_fault()
