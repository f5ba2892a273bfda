"""The same chat with each contender, in a process of its own."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.peers import PEERS, environment, python_of
from benchmarks.turns.plan import TOPICS, Turn, Waits, make_turns, medians


def run(python: str | Path, module: str, url: str, plan: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            [python, "-m", f"benchmarks.turns.{module}"],
            input=json.dumps(plan),
            env=environment(url) | {"CALLPATH_HOME": home},
            cwd=home,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return json.loads(done.stdout.splitlines()[-1])


def measure(url: str, turns: list[Turn]) -> dict[str, tuple[Waits, Waits]]:
    """The waits for the first text, and for the first whole sentence. All run at once."""
    plan = {"topics": TOPICS, "turns": turns, "past": make_turns(300, seed=2)}
    pythons: dict[str, str | Path] = {peer: python_of(peer) for peer in PEERS} | {"callpath": sys.executable}
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda name: run(pythons[name], f"with_{name}", url, plan)["turns"], pythons)
    found = {}
    for name, result in zip(pythons, results, strict=True):
        first, sentence, replies = map(list, zip(*result, strict=True))
        found[name] = medians(turns, first, replies), medians(turns, sentence, replies)
    return found
