"""Time to the first reply text, beside Bolna and Pipecat: python -m benchmarks.turns"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.peers import PEERS, environment, python_of
from benchmarks.turns.model import serving

HERE = Path(__file__).parent
# Five paths and a stay are more outcomes than Callpath drafts, so some turns must miss.
TOPICS = 6
POPULARITY = (45, 25, 15, 10, 5)
STAYS = 0.3


def make_turns(count: int, seed: int) -> list[dict[str, Any]]:
    """Each step has its own order of popular paths, which isn't the order that they are listed in."""
    orders = [random.Random(at).sample([to for to in range(TOPICS) if to != at], 5) for at in range(TOPICS)]
    rng, at, turns = random.Random(seed), 0, []
    for _ in range(count):
        to = at if rng.random() < STAYS else rng.choices(orders[at], POPULARITY)[0]
        turns.append({"say": "Go on." if to == at else f"I want topic_{to}.", "to": to, "moves": to != at})
        at = to
    return turns


def run(command: list[Any], url: str, plan: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as home:
        env = environment(url) | {"CALLPATH_HOME": home}
        done = subprocess.run(
            command, input=json.dumps(plan), env=env, cwd=home, capture_output=True, text=True
        )
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return json.loads(done.stdout.splitlines()[-1])


def medians(turns: list[dict[str, Any]], result: dict[str, Any]) -> tuple[float, float]:
    """For moves and for stays, leaving out the first turn. A reply from the wrong step is an error."""
    timed = list(zip(turns, result["turns"], strict=True))[1:]
    for turn, (_, reply) in timed:
        if f"topic_{turn['to']}" not in reply:
            sys.exit(f"After {turn['say']!r} the reply was {reply!r}.")
    moves, stays = ([ms for turn, (ms, _) in timed if turn["moves"] == wanted] for wanted in (True, False))
    return statistics.median(moves), statistics.median(stays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=40)
    turns = make_turns(parser.parse_args().turns, seed=1)
    plan = {"topics": TOPICS, "turns": turns, "past": make_turns(300, seed=2)}
    ours = [sys.executable, "-m", "benchmarks.turns.with_callpath"]
    for pace, token_seconds in (("no delay between tokens", 0), ("100 tokens a second", 0.01)):
        with serving(first_token=0.3, token=token_seconds) as url:
            results = {peer: run([python_of(peer), HERE / f"with_{peer}.py"], url, plan) for peer in PEERS}
            results["callpath"] = run(ours, url, plan)
        times = {name: medians(turns, result) for name, result in results.items()}
        fastest = [min(times[peer][column] for peer in PEERS) for column in (0, 1)]
        print(f"300 ms to the first token, {pace}. Median ms, and its ratio to the faster peer:")
        for name, (move, stay) in times.items():
            ratios = move / fastest[0], stay / fastest[1]
            print(f"  {name:9} moves {move:4.0f} ({ratios[0]:.2f})  stays {stay:4.0f} ({ratios[1]:.2f})")
        print(
            "  drafts: {hits} hits, {misses} misses; own time in a turn: p95 {own:.1f} ms".format(
                **results["callpath"]
            )
        )


if __name__ == "__main__":
    main()
