"""Whether the dialer keeps a campaign's pace, by a loopback carrier's log, and what that costs others.

One embedded server on SQLite:       python -m benchmarks.dial_rate [RATE...]
Two workers on PostgreSQL and Redis: .ci/with-services python -m benchmarks.dial_rate [RATE...]

Each call rings for 0.3 s, is answered and ends, with three callbacks and a contact.finished webhook. No sound
is streamed. It makes a database of its own beside DATABASE_URL's. `--beside FOLDER` first runs an earlier
release, from a folder made by `git archive`.
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg

from benchmarks.contacts import spread
from tests.calls.campaigns import crash_run
from tests.support.http_server import Server
from tests.support.twilio_server import OURS, TwilioServer

NUMBERS = itertools.count(2_000_000)


def turn(api: Any) -> float:
    """One small write by the server, as a live call makes each turn."""
    time.sleep(0.25)
    began = time.perf_counter()
    api("do-not-call/", phone=f"+1646{next(NUMBERS)}")
    return time.perf_counter() - began


def processor_seconds() -> float:
    """Used so far by the servers and workers, which are this process's children."""
    pids = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def measure(code: Path, rates: list[int], seconds: int, faults: list[str]) -> float:
    """The most dials a second."""
    made = []
    with own_services() as services, ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        twilio = stack.enter_context(TwilioServer(lambda call: "completed"))
        twilio.ring_seconds, receiver = 0.3, stack.enter_context(Server())
        api, _ = crash_run.start(stack, folder, services, code)
        api("webhooks/", url=receiver.url, events=["contact.finished"])
        agent = api("agents/", flow=crash_run.FLOW)["id"]
        api(f"agents/{agent}/publish/")
        limits = {"max_concurrent": 200, "calls_per_second": 2 * max(rates)}
        carrier = api("carriers/", name="Loopback", kind="twilio", **twilio.settings, **limits)
        api("numbers/", number=OURS, carrier=carrier["id"])

        def ring(list_number: int, count: int, rate: int) -> list[float]:
            settings = {"from": [OURS], "hours": None, "calls_per_second": rate}
            campaign = api("campaigns/", name=f"{rate} a second", agent=agent, **settings)["id"]
            phones = [{"phone": f"+1212{2_000_000 + list_number * 100_000 + n}"} for n in range(count)]
            api(f"campaigns/{campaign}/contacts/", contacts=phones)
            twilio.dials.clear()
            receiver.received.clear()
            api(f"campaigns/{campaign}/start/")
            waits, give_up = [], time.monotonic() + 60 + count
            while len(receiver.received) < count:
                assert time.monotonic() < give_up, [log.read_text()[-2000:] for log in folder.glob("*.log")]
                waits.append(turn(api))
            return waits

        ring(0, 5, 5)  # Until every process is up.
        print(f"A write through the API, with no dialling: {spread([turn(api) for _ in range(8)])}")
        for list_number, rate in enumerate(rates, 1):
            before = processor_seconds()
            waits = ring(list_number, count := rate * seconds, rate)
            first, last, most = twilio.dials[0].at, twilio.dials[-1].at, twilio.most_in_a_second()
            made.append((count - 1) / (last - first))
            print(
                f"{rate} a second allowed: {made[-1]:.1f} made, at most {most} in any "
                f"second. The last result came {time.time() - last:.1f} s after the last dial.\n"
                f"  Processor time for a call: {(processor_seconds() - before) / count * 1000:.0f} ms\n"
                f"  A write through the API meanwhile: {spread(waits)}",
                flush=True,
            )
            if most > rate or len(twilio.dials) != count:
                faults.append(f"{len(twilio.dials)} dials to {count} contacts, and {most} in a second.")
    return max(made)


@contextmanager
def own_services() -> Iterator[dict[str, str]]:
    """Each release gets a new database on the same server."""
    services = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ}
    if not (url := services.get("DATABASE_URL")):
        yield services
        return
    name = f"dial_rate_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield services | {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rates", nargs="*", type=int, default=[5, 10, 20], help="calls a second")
    parser.add_argument("--seconds", type=int, default=15, help="how long each list should take")
    parser.add_argument("--beside", type=Path, help="an earlier release's code")
    given, faults, earlier = parser.parse_args(), list[str](), 0.0
    if given.beside:
        print(given.beside, flush=True)
        earlier = measure(given.beside.resolve(), given.rates, given.seconds, faults)
        print("This code", flush=True)
    most = measure(crash_run.REPO, given.rates, given.seconds, faults)
    if earlier:
        print(f"{most:.1f} a second to {earlier:.1f}, a ratio of {most / earlier:.2f}")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
