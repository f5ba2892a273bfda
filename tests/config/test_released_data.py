"""What the release stored opens whole, after every later migration."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from flows import setup
from integrations.telephony.models import Carrier
from tests.support.install import Install
from tests.support.twilio_server import ACCOUNT, OURS, TOKEN, post, wait_for

RELEASED = Path(__file__).with_name("released")
ANSWERS = json.loads((RELEASED / "answers.json").read_text())


def known_then(now, then):
    """An answer without the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_then(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_a_released_database_reads_the_same_and_its_work_goes_on(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db.sqlite3")) as database:
        database.executescript((RELEASED / "database.sql").read_text())
        database.executescript(
            "UPDATE calls_call SET wake_at = NULL"
        )  # The chat would have timed out by now.
    env = {"CALLPATH_HOME": str(tmp_path), "CALLPATH_ENCRYPTION_KEY": "the key of the released database"}
    with Install(**env, CALLPATH_ALLOWED_NETWORKS="") as install:
        api = install.wait_for(install.serve()).api
        assert known_then({path: api.get(path).json() for path in ANSWERS}, ANSWERS) == ANSWERS

        chat = api.get("calls/?channel=chat").json()["results"][0]
        assert (
            api.post(f"calls/{chat['id']}/messages/", json={"text": "Yes."}).json()["outcome"] == "confirmed"
        )

        campaign = f"campaigns/{ANSWERS['campaigns/']['results'][0]['id']}"
        api.post(f"{campaign}/start/", json={}).raise_for_status()
        wait_for(lambda: len(api.get("calls/?channel=phone&outcome=confirmed").json()["results"]) == 2)
        rung = [call["to"] for call in api.get("calls/?channel=phone").json()["results"]]
        assert sorted(rung) == ["+12125550101", "+12125550102"]  # The third contact is barred.

        number = next(one for one in api.get("numbers/").json()["results"] if one["number"] == OURS)
        ring = {"CallSid": "CA1", "From": "+12025550142", "To": OURS}
        assert (
            "<Stream" in post(number["inbound_url"], ring, TOKEN)[1]
        )  # Its stored token checks the signature.
        assert "ERROR" not in install.log.read_text()


def test_a_server_can_tell_that_it_has_the_wrong_encryption_key(workspace, settings):
    carrier = Carrier(workspace=workspace, name="Main", kind="twilio")
    carrier.configure(account_sid=ACCOUNT, auth_token=TOKEN).save()
    assert setup.key_fault() == ""
    settings.CALLPATH_ENCRYPTION_KEY = "another machine's"
    assert "Restore encryption.key" in setup.key_fault()
