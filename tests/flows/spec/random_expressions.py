"""Expressions made at random, well-formed and damaged. `python -m` this with a count runs a longer search."""

import ast
import random
import sys
from collections import Counter
from datetime import date

from flows.spec.arithmetic import ExpressionFault
from flows.spec.evaluator import Evaluator
from flows.spec.expressions import FUNCTIONS, BadExpression, parse
from flows.spec.limits import data_fault
from flows.spec.values import dig

VALUES = {
    "n": 3, "m": -0.25, "huge": 10**300, "tiny": 1e-300, "owed": "$1,250.50", "day": "2027-03-09",
    "yes": True, "at": "14:30", "word": "straße", "essay": "ß" * 9000, "digits": "9" * 5000, "power": "9e99",
    "empty": [],
    "rows": [{"a": 1, "b": [None, "x"]}, {"a": "٣"}], "many": list(range(3000)),
    "mixed": [None, True, "1", {}],
}  # fmt: skip
LEAVES = [
    *VALUES, "n", "m", "owed", "today", "true", "missing", "rows[0].a", "rows[-1].a",
    "rows[0].b[1]", "0", "1", "0.5",
    "9" * 17, "9" * 200, "0." + "0" * 80 + "1", "''", "'a'", "'0001-01-01'",
    "'9999-12-31'", "word.upper", "n.real",
]  # fmt: skip
SIGNS = ["+", "+", "-", "*", "/", "<", ">=", "==", "!=", "and", "or", "in", "not in"]
JUNK = [
    *"()[]{}.,:;'\"\\#@%^~=\n\x00\ud800²٣ªﬁ", "**", "<<", ":=", "lambda ", " for x in many",
    "f'{n}'", "...", "1e999", "1j",
    "__import__('os')", ".__class__", "._＿class_＿", ".format", ".gi_frame",
    "eval(", "open(", "await ", "c0", "n0", "None",
]  # fmt: skip


def expression(chance, depth=0):
    def part():
        return expression(chance, depth + 1)

    match chance.randrange(8) if depth < 4 else 0:
        case 1 | 2:
            return f"({part()} {chance.choice(SIGNS)} {part()})"
        case 3:
            given = ", ".join(part() for _ in range(chance.choice([1, 1, 2])))
            return f"{chance.choice(list(FUNCTIONS))}({given})"
        case 4:
            forms = ["({} if {} else {})", "(not {})", "-{}", "rows[{}]", "many[{}]"]
            return chance.choice(forms).format(part(), part(), part())
    return chance.choice(LEAVES)


def damaged(chance, text):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        text = (
            text[:at] + chance.choice(JUNK) * chance.choice([1, 1, 1, 90]) + text[at + chance.randrange(3) :]
        )
    return text


def fate_of(text):
    """Any other exception is the search's finding."""
    try:
        parsed = parse(text)
    except BadExpression:
        return "refused"
    for node in ast.walk(parsed.tree):
        assert not isinstance(node, ast.Attribute | ast.Constant), text
        assert not isinstance(node, ast.Name) or node.id in {*parsed.names, *parsed.constants, *FUNCTIONS}, (
            text
        )
    try:
        value = Evaluator(date(2027, 1, 2), "en").work_out(parsed, lambda name: (dig(VALUES, name), None))
    except ExpressionFault:
        return "failed"
    assert type(value) in (bool, int, float, str, list, dict) and not data_fault(value), text
    return "worked"


def texts(count, seed):
    chance = random.Random(seed)
    for _ in range(count):
        text = expression(chance)
        yield damaged(chance, text) if chance.random() < 0.35 else text


def try_many(count, seed):
    return Counter(map(fate_of, texts(count, seed)))


if __name__ == "__main__":
    sys.stdout.write(f"{try_many(int(sys.argv[1]), seed=random.randrange(2**32))}\n")
