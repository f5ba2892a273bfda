"""A campaign whose processes are killed at random, judged by the carrier's and a webhook receiver's logs.

Two workers on PostgreSQL and Redis: .ci/with-services python -m benchmarks.campaign_crashes
One embedded server on SQLite:       python -m benchmarks.campaign_crashes --contacts 200 --kills 4
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.calls.campaigns import crash_run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"contacts": 2000, "kills": 20, "at-once": 20, "a-second": 20, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    services = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ}
    with tempfile.TemporaryDirectory() as folder:
        report = crash_run.run(Path(folder), services, **vars(given))
        tracebacks = [log for log in Path(folder).glob("*.log") if "Traceback" in log.read_text()]
        for log in tracebacks:
            print(f"{log.name} holds a traceback:\n{log.read_text()[-4000:]}")
    print(
        f"{given.contacts} contacts, {report.dials} dials and {report.kills} kills in {report.seconds:.0f} s"
    )
    print(f"Most at once: {report.most_at_once} of {given.at_once} allowed")
    print(f"Most in a second: {report.most_in_a_second} of {given.a_second} allowed")
    print(f"Longest time with no dial: {report.longest_silence:.0f} s")
    print(*report.faults or ["Every contact was rung as the retry rule says, and reported once."], sep="\n")
    sys.exit(bool(report.faults))


if __name__ == "__main__":
    main()
