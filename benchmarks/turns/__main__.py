"""How long a caller waits for a reply, beside Bolna and Pipecat: python -m benchmarks.turns"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.turns import chats, keyless, spoken
from benchmarks.turns.model import application, serving_application
from benchmarks.turns.plan import make_turns

PARTS = ("voice", "chat", "cut-offs", "keyless", "own")
MORE = " Is there anything else that you would like to hear about?"
RELEASED = "db5203a"


def row(what: str, ours: float, others: dict[str, float], bar: float) -> None:
    ratio = ours / min(others.values())
    beside = "; ".join(f"{name} {ms:.0f}" for name, ms in others.items())
    verdict(f"{what}: {ours:.0f} ms ({beside}). Ratio {ratio:.2f}, bar {bar}", ratio <= bar)


def verdict(text: str, is_met: bool) -> None:
    print(f"{'met   ' if is_met else 'MISSED'} {text}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--recordings", type=int, default=20, help="for cut-offs, in tens")
    parser.add_argument("--digits", default="", help="a folder of Free Spoken Digit Dataset clips, for those")
    args = parser.parse_args()
    turns = make_turns(args.turns, seed=1)
    model = serving_application(application(first_token=0.3, token=0.01, more=MORE))
    with model as url, tempfile.TemporaryDirectory() as folder:
        if "voice" in args.only:
            waits = spoken.measure(url, turns, Path(folder))
            ours = waits.pop("callpath")
            row("First sound, the call moves", ours.moves, {n: w.moves for n, w in waits.items()}, 0.55)
            row("First sound, the call stays", ours.stays, {n: w.stays for n, w in waits.items()}, 0.8)
        if "chat" in args.only:
            typed = chats.measure(url, turns)
            text, sentence = typed.pop("callpath")
            row("First text, the call moves", text.moves, {n: w[0].moves for n, w in typed.items()}, 0.65)
            stays = {name: w[1].stays for name, w in typed.items()}
            row("First sentence, the call stays", sentence.stays, stays, 1.05)
        if "cut-offs" in args.only:
            digits = args.digits and str(Path(args.digits).resolve())
            cuts = chats.run(
                sys.executable, "cut_offs", url, {"rounds": args.recordings // 10, "folder": digits}
            )
            told = "{cut} of {of}, with a last pause of {pause:.0f} ms".format_map
            both = f"{told(cuts['sooner'])} (by the usual pauses alone, {told(cuts['usual'])})"
            verdict(f"Turns cut off early: {both}", cuts["sooner"]["cut"] <= cuts["usual"]["cut"])
        if "keyless" in args.only:
            found = keyless.measure(RELEASED, Path(folder))
            row("First sound, with no key", found.pop("callpath"), found, 0.85)
        if "own" in args.only:
            own = chats.run(sys.executable, "own_time", url, {})
            verdict(
                "Own time in a turn: p50 {p50:.1f} ms, p95 {p95:.1f} ms, bar 5".format_map(own),
                own["p95"] < 5,
            )


if __name__ == "__main__":
    main()
