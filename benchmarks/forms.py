"""How well the built-in models read a turn that holds several values, and how long such a turn takes.

python -m benchmarks.forms [--misses]
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from dataclasses import replace
from typing import get_args

import django


def score(name: str, show_misses: bool) -> None:
    from tests.calls.understanding.builtin.answers.forms import turns

    read = [(turn, turn.read()) for turn in turns(name)]
    whole = statistics.mean(got == turn.expected for turn, got in read)
    wrong = statistics.mean(bool(got.items() - turn.expected.items()) for turn, got in read)
    print(f"{name}: {len(read)} turns, {whole:.1%} whole, {wrong:.1%} with a wrong value")
    for turn, got in read if show_misses else ():
        if got != turn.expected:
            print(f"  {turn.words} | expected {turn.expected} | got {got}")


async def timed() -> None:
    """All that understanding does for a turn, the search for every request included."""
    from calls.understanding.mind import Mind
    from flows.spec.flow import Request
    from tests.calls.understanding.builtin.answers.forms import turns

    mind = Mind.standalone()
    forms = [turn for turn in turns("forms.txt") if len(turn.fields) >= 6 and turn.open != "?"]
    effects = [replace(turn.effect(), requests=get_args(Request)) for turn in forms if not turn.stored]
    for effect in effects[:5]:
        await mind.understand(replace(effect, text=f"Well, {effect.text}"))
    on_the_clock, of_processor = [], []
    for effect in effects:
        started = time.perf_counter(), time.process_time()
        if failure := (await mind.understand(effect)).failure:
            raise SystemExit(failure)
        on_the_clock.append(1000 * (time.perf_counter() - started[0]))
        of_processor.append(1000 * (time.process_time() - started[1]))
    print(f"{len(effects)} turns on forms of six or more open fields, {os.cpu_count()} cores")
    for name, times in (("On the clock", on_the_clock), ("Processor time", of_processor)):
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"{name}: median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--misses", action="store_true", help="print the misses among the working turns")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CALLPATH_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        score("forms.txt", options.misses)
        score("held_out.txt", False)
        asyncio.run(timed())


if __name__ == "__main__":
    main()
