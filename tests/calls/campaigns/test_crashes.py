import os
from urllib.parse import urlsplit

import pytest
from django.db import connection

from tests.calls.campaigns import crash_run


@pytest.mark.timeout(900)
@pytest.mark.django_db(transaction=True)
def test_killed_processes_ring_nobody_too_often_and_lose_no_result(tmp_path):
    """On PostgreSQL and Redis its workers are killed. Otherwise the embedded server is."""
    services = {}
    if connection.vendor == "postgresql" and (redis := os.environ.get("REDIS_URL")):
        database = urlsplit(os.environ["DATABASE_URL"])._replace(path=connection.settings_dict["NAME"])
        services = {"DATABASE_URL": database.geturl(), "REDIS_URL": redis}
    report = crash_run.run(tmp_path, services, contacts=40, kills=2)
    assert report.faults == []
