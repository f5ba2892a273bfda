import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing

import pytest
from django.utils import timezone

from calls.backups import hold
from calls.campaigns.models import Campaign
from calls.records.models import AuditEntry
from tests.support.http_server import Server
from tests.support.install import MANAGE, REPO, Install
from tests.support.stock import Stock, get, post, services, start_campaign
from tests.support.twilio_server import TOKEN, TwilioServer, wait_for

RELEASED = REPO / "tests/config/released/db5203a/database.sql"
CONTACTS = b"phone,name\n+12125550177,Ana\nnone,Quagga\n"


def run(install, *arguments):
    command = [sys.executable, *MANAGE, *map(str, arguments)]
    return subprocess.run(command, env=install.env, cwd=REPO, capture_output=True, text=True)


def move(install, name, **env):
    """The same API key, at a new home with these services."""
    kept = {k: v for k, v in install.env.items() if k not in ("DATABASE_URL", "CALLPATH_STORAGE_URL")}
    install.env = kept | {"CALLPATH_HOME": str(install.home / name), **env}


@pytest.mark.slow
@pytest.mark.database
def test_a_backup_under_a_running_campaign_moves_to_a_bucket_and_back_and_rings_nobody(bucket):
    other = {"DATABASE_URL": services()["DATABASE_URL"]} if os.environ.get("DATABASE_URL") else {}
    with Install() as install, TwilioServer() as twilio, Server() as receiver:
        server = install.wait_for(install.serve())
        stock = Stock(server, twilio)
        post(server, "webhooks/", url=receiver.url)
        campaign, phones = start_campaign(server, stock.agent, 40, 1)
        wait_for(lambda: twilio.dials)
        first = install.home / "first"
        assert run(install, "backup", first).returncode == 0
        assert first.stat().st_mode & 0o777 == 0o600
        assert "has data" in run(install, "restore", first).stderr
        server.kill()

        move(install, "second", **bucket.env, **other)
        restored = run(install, "restore", first)
        assert restored.returncode == 0, restored.stderr
        rung, told = len(twilio.dials), len(receiver.received)
        server = install.wait_for(install.wait_for(install.serve()), "readyz")
        sent = server.api.post(f"campaigns/{campaign}/contacts/", files={"file": ("list.csv", CONTACTS)})
        rejected = f"imports/{sent.raise_for_status().json()['id']}/rejected/"
        time.sleep(6)  # Every sweep has run.
        assert get(server, f"campaigns/{campaign}/")["status"] == "paused"
        assert (len(twilio.dials), len(receiver.received)) == (rung, told)
        assert {name.split("/")[1] for name in bucket.names()} == {"recordings", "uploads"}
        assert not (install.home / "second/media").exists() and "Quagga" in server.api.get(rejected).text
        second = install.home / "second.zip"
        assert run(install, "backup", second).returncode == 0
        assert stock.is_whole(server)

        bucket.kill()
        refused = server.api.post(f"campaigns/{campaign}/contacts/", files={"file": ("list.csv", CONTACTS)})
        assert "The bucket failed" in refused.text
        assert "The bucket failed" in server.api.get(f"http://127.0.0.1:{server.port}/readyz").text
        server.kill()

        move(install, "third")
        assert run(install, "restore", second).returncode == 0
        server = install.wait_for(install.serve())
        assert stock.is_whole(server) and "Quagga" in server.api.get(rejected).text
        assert "Campaigns resumed: 1" in run(install, "release").stdout
        wait_for(lambda: len(twilio.dials) > rung and len(receiver.received) > told, 30)
        assert {call.to for call in twilio.dials} <= {*phones, "+12125550177"}


@pytest.mark.sqlite
def test_a_backup_of_an_earlier_release_is_migrated_and_a_bad_one_changes_nothing(callpath, tmp_path):
    assert "nothing to back up" in callpath("backup", tmp_path / "none").stderr
    with closing(sqlite3.connect(callpath.home / "db.sqlite3")) as database:
        database.executescript("DROP TABLE IF EXISTS django_migrations;" + RELEASED.read_text())
    good = tmp_path / "good"
    assert (
        callpath("backup", good, CALLPATH_ENCRYPTION_KEY="the key of the released database").returncode == 0
    )
    assert "exists already" in callpath("backup", good).stderr
    shutil.rmtree(callpath.home)

    (cut := tmp_path / "cut").write_bytes(good.read_bytes()[:-40])
    assert "isn't a whole Callpath backup" in callpath("restore", cut).stderr
    with zipfile.ZipFile(later := tmp_path / "later", "w") as archive:
        archive.writestr(
            "callpath-backup.json", json.dumps({"format": 1, "migrations": [["calls", "9999_x"]]})
        )
    assert "later Callpath" in callpath("restore", later).stderr
    assert "isn't the key" in callpath("restore", good, CALLPATH_ENCRYPTION_KEY="another").stderr

    restored = callpath("restore", good)
    assert restored.returncode == 0, restored.stderr
    assert "is released." in callpath("release").stdout
    tokens = (
        "from integrations.telephony.models import Carrier as C; print([c.config for c in C.objects.all()])"
    )
    assert TOKEN in callpath("shell", "-c", tokens).stdout
    assert (callpath.home / "encryption.key").stat().st_mode & 0o777 == 0o600


def test_an_admin_releases_a_restore_from_the_home_page(driven, member, workspace):
    resumed, left = driven.campaign(["+12025550101"]), driven.campaign(["+12025550102"])
    Campaign.objects.update(status="paused", pause_reason=hold.RESTORED)
    hold.begin(timezone.now())
    admin, address = member("admin"), f"/admin/release/workspace/{workspace.pk}/"
    assert address in admin.get("/admin/").text and "Also resume" in admin.get(address).text
    assert member("campaign_manager").post(address).status_code == 403
    assert driven.dial() == []

    admin.post(address, {"resume": [resumed.pk]})
    assert driven.dial() == ["+12025550101"] and driven.get(left)["status"] == "paused"
    assert "released already" in admin.post(address, {"resume": [left.pk]}).text
    assert AuditEntry.objects.get(detail__startswith="Released").actor == admin.user.username


def test_a_restore_rings_nobody_by_any_other_way_until_it_is_released(driven, workspace):
    finished = driven.campaign(["+12025550101"])
    driven.dial()
    driven.end("confirmed")
    draft = driven.campaign(["+12025550102"], start=False)
    single = {"agent": str(driven.agent.pk), "channel": "phone", "to": "+12025550103", "ignore_hours": True}
    hold.begin(timezone.now())

    driven.add(finished, ["+12025550104"])  # as a CRM goes on doing
    driven.reserve()
    driven.send()
    assert len(driven.twilio.dials) == 1 and list(hold.campaigns(workspace)) == [finished]
    assert "until an admin has released it" in driven.post(draft, "start/").json()["detail"]
    assert "until an admin has released it" in driven.api.post("/api/v1/calls/", single).json()["detail"]
    assert driven.dial() == []

    hold.release(workspace, [finished], "alice")
    assert driven.dial() == ["+12025550104"]
    assert driven.api.post("/api/v1/calls/", single).status_code == 201


def test_the_version_names_the_program(callpath):
    assert callpath("--version").stdout.split()[0] == "callpath"
