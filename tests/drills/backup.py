"""Backup and restore, by the very commands of docs/operating.md."""

import re
import subprocess

import pytest

from tests.conftest import REPO
from tests.drills.stock import Stock, services
from tests.support.install import Install
from tests.support.twilio_server import TwilioServer


def run_from_the_manual(block, without, install):
    section = (REPO / "docs/operating.md").read_text().partition("## Backup and restore")[2]
    lines = re.findall(r"```sh\n(.*?)```", section, re.S)[block].splitlines()
    script = "\n".join(line for line in lines if not re.search(without, line))
    subprocess.run(["bash", "-ec", script], cwd=install.home, env=install.env, check=True)


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_a_backup_of_a_running_install_is_restored_whole(database):
    def empty_database():
        return {"DATABASE_URL": services()["DATABASE_URL"]} if database == "PostgreSQL" else {}

    other = "pg_dump|pg_restore" if database == "SQLite" else "sqlite3"
    with Install(**empty_database()) as install, TwilioServer() as twilio:
        server = install.wait_for(install.serve())
        stock = Stock(server, twilio)
        run_from_the_manual(0, other, install)
        server.kill()

        install.env |= {"CALLPATH_HOME": str(install.home / "new"), **empty_database()}
        run_from_the_manual(1, other, install)
        assert stock.is_whole(install.wait_for(install.serve()))
