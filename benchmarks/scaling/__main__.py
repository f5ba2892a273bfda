"""How every command, route and page grows with its input: python -m benchmarks.scaling

Each size gets a process and a SQLite home of its own. It exits 1 if something has no case, or a case fails.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import django

from benchmarks.scaling import report
from benchmarks.scaling.stopwatch import Timing, measure

SCALES = (1, 10)
# So that nothing here reaches a developer's own database, accounts or bucket.
NOT_INHERITED = ("CALLPATH_", "OPENAI_", "DEEPGRAM_", "ELEVENLABS_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")


def run(scale: int, home: Path, only: list[str], profile: bool) -> list[Timing]:
    home.mkdir(parents=True, exist_ok=True)
    for name in [name for name in os.environ if name.startswith(NOT_INHERITED)]:
        if name != "CALLPATH_MODELS_DIR":
            del os.environ[name]
    os.environ.update(
        CALLPATH_HOME=str(home),
        CALLPATH_ALLOWED_NETWORKS="127.0.0.1/32",
        CALLPATH_METRICS_TOKEN="scraper",
        CALLPATH_PRELOAD="0",
        DJANGO_SETTINGS_MODULE="config.settings",
        HF_HUB_OFFLINE="1",
    )
    django.setup()
    from benchmarks.scaling import cases
    from benchmarks.scaling.site import Site

    if missing := cases.missing():
        raise SystemExit("\n  ".join(["Give each of these a case, or a reason to be left out:", *missing]))
    with Site(home, scale) as site:
        wanted = [case for case in cases.every(site) if any(text in case.name for text in only)]
        return [
            timing for case in wanted if (timing := measure(case.name, partial(case.ready, site), profile))
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", metavar="TEXT", action="append", help="Run only cases that hold this.")
    parser.add_argument("--keep", metavar="FOLDER", help="Work here, and fill the databases only once.")
    parser.add_argument("--profile", action="store_true", help="Say where each large request's time goes.")
    given, runs = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for scale in SCALES:
            home, profile = Path(given.keep or scratch, str(scale)).absolute(), given.profile and scale > 1
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
                runs.append(process.submit(run, scale, home, given.only or [""], profile).result())
    print("\n".join(report.lines(*runs)))
    sys.exit(any(timing.fault for timings in runs for timing in timings))
