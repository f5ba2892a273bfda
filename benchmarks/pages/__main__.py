"""How long every admin page and API read takes on a full database: python -m benchmarks.pages [DECISIONS]

It works in a home of its own. With DATABASE_URL it fills that database, so give it an empty one.
"""

import argparse
import gc
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django

LIMIT_MS = 500


def timed(get: Callable[[Any], Any], url: Any) -> float:
    """In ms. One that is anywhere near the limit is given its median of three."""
    gc.collect()
    gc.freeze()  # As a server does, or searching all that is loaded would fall on some address.
    times: list[float] = []
    while not times or (times[0] > LIMIT_MS / 2 and len(times) < 3):
        began = time.perf_counter()
        get(url)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def main(home: Path, decisions: int, only: str) -> int:
    from django.db import connection

    from benchmarks.pages import addresses
    from benchmarks.pages.filling import fill
    from benchmarks.pages.install import clients, filled
    from calls.campaigns.models import Contact
    from calls.models import Call, Decision, DoNotCall
    from calls.records.models import AuditEntry
    from calls.review.models import Review
    from calls.takeovers.snapshot import snapshot
    from integrations.webhooks.models import Delivery

    rows = filled(home, lambda rows: fill(rows, decisions))
    stored: list[Any] = [Decision, Call, Contact, Review, Delivery, AuditEntry, DoNotCall]
    print(f"{connection.vendor}:", ", ".join(f"{one.objects.count():,} {one.__name__}" for one in stored))
    routes, times, faults = addresses.of_every_route(rows), [], 0
    for name, client in clients(rows["workspace"]).items():
        start = "/" if name == "admin" else "/admin/"
        urls = [url for url in (*routes, *addresses.hard_ones(rows)) if only in url and url.startswith(start)]
        for url in urls:
            page = client.get(url)
            if page.status_code >= 500 or (page.status_code != 200 and url not in routes):
                print(f"{url} answered {page.status_code}.")
                faults += 1
            elif page.status_code == 200 and not page.streaming:  # A download takes as long as it is.
                times.append((timed(client.get, url), name, url))
                if url in routes:
                    urls += [link for link in addresses.linked_from(url, page.text) if link not in urls]
        if only in "/ws/inbox/":  # The inbox's page is drawn from what its socket sends.
            times.append((timed(snapshot, client.session.session_key), name, "/ws/inbox/"))
    times.sort(reverse=True)
    over = sum(ms > LIMIT_MS for ms, _, _ in times)
    print(f"{len(times)} addresses, each opened once before it was timed; {over} over {LIMIT_MS} ms.")
    print(f"The median is {times[len(times) // 2][0]:.0f} ms, at load {os.getloadavg()[0]:.1f}. The slowest:")
    for ms, name, url in times[: over + 20]:
        print(f"{ms:7.0f} ms  {name:9}  {url}")
    return int(bool(over or faults))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decisions", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--keep", metavar="FOLDER", help="Work here, and fill the database only once.")
    parser.add_argument("--only", metavar="TEXT", default="", help="Open only addresses that hold this.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(given.keep or scratch)).mkdir(parents=True, exist_ok=True)
        os.environ.update(CALLPATH_HOME=str(home), DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        sys.exit(main(home, given.decisions, given.only))
