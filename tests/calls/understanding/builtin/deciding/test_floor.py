import json

from calls.understanding.builtin.deciding import rank
from tests.calls.understanding.builtin.deciding.offers import offer


def test_every_fifth_public_turn_holds_the_floor(shared):
    """A guard against breakage: the weights were fitted on these turns. The benchmark holds topics out."""
    lines = (shared / "data" / "decisions.jsonl").read_text(encoding="utf-8").splitlines()
    turns = [json.loads(line) for line in lines[::5]]
    right = [
        rank(turn["question"], turn["reply"], [offer(*path) for path in turn["paths"].items()]).path
        == turn["expect"]
        for turn in turns
    ]
    assert sum(right) / len(turns) >= 0.85
