"""Reading a `set` step's expressions.

Names, numbers and quoted text are taken out first, and Python's parser sees only stand-ins for them. So
`call.from` is a name like any other, a number is never a float, and no tree has an attribute in it.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from flows.spec.limits import UNSTORABLE

CHARACTERS = 1_000
LEVELS = 60
VALUES = 100  # in a step
PARTS = 2_000  # of all its expressions
# The least and the most that each takes.
FUNCTIONS = {
    "days": (1, 1), "round": (1, 2), "abs": (1, 1), "min": (1, CHARACTERS), "max": (1, CHARACTERS),
    "len": (1, 1), "lower": (1, 1), "upper": (1, 1), "exists": (1, 1),
}  # fmt: skip
TODAY = "today"
_KEYWORDS = ("and", "or", "not", "if", "else", "in")
_CONSTANTS = {"true": True, "True": True, "false": False, "False": False}

# \w leaves out the vowel signs of Indic scripts.
_PART = r"[\w\u0900-\u0DFF]+"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|“[^”]*”|‘[^’]*’)
      | (?P<date>[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})
      | (?P<keys>(?<=\])(?:\.{_PART})+)
      | (?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
      | (?P<name>{_PART}(?:\.{_PART})*)(?P<called>\s*\()?
      | (?P<sign>[=!<>]=|\*\*|//|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = frozenset("+ - * / < > <= >= == != ( ) [ ] ,".split())  # noqa: SIM905
_HINTS = {
    "{": "Write a name without braces",
    "=": "Compare with ==",
    "%": "For 20%, multiply by 0.2",
    "&": "Use and",
    "|": "Use or",
    "!": "Use not",
    "?": "Write a if c else b",
    **dict.fromkeys("'\"“‘", "Close the quote"),
}
_NODES = (
    ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.Subscript, ast.Name,
    ast.Load, ast.operator, ast.unaryop, ast.boolop, ast.cmpop,
)  # fmt: skip


class BadExpression(ValueError):
    """Its text follows the value's name, and says how to mend it."""


@dataclass(frozen=True)
class Expression:
    """Each `ast.Name` of the tree is a function, or a key of `names` or `constants`."""

    tree: ast.expr
    names: Mapping[str, str]
    constants: Mapping[str, Any]
    size: int

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in self.names.values() if name != TODAY))

    def equalities(self) -> Iterator[tuple[str, str]]:
        """The pairs of names that it holds against each other."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
                ones, others = (list(self._names_in(side)) for side in (node.left, node.comparators[0]))
                if len(ones) == len(others) == 1:
                    yield ones[0], others[0]

    def _names_in(self, tree: ast.AST) -> Iterator[str]:
        found = (self.names.get(node.id) for node in ast.walk(tree) if isinstance(node, ast.Name))
        return (name for name in found if name and name != TODAY)


def orders_in(document: Any) -> Iterator[list[str]]:
    """The order of each `set` step's values, in any piece of a flow. No other object's keys have one."""
    if (
        isinstance(document, dict)
        and document.get("kind") == "set"
        and isinstance(document.get("values"), dict)
    ):
        yield list(document["values"])
    elif isinstance(document, dict):
        yield from (order for key in sorted(document) for order in orders_in(document[key]))
    elif isinstance(document, list):
        yield from (order for item in document for order in orders_in(item))


def faults_in(values: Mapping[str, Any]) -> Iterator[str]:
    """Check's errors in a step's values."""
    if len(values) > VALUES:
        yield f'"values" has more than {VALUES} names. Split it into several steps.'
        return
    size = 0
    for name, written in values.items():
        if not _is_a_name(name):
            yield f'"{name[:128]}" can\'t name a value. Use letters, digits and _, and not today or if.'
        try:
            size += parse(written).size
        except BadExpression as fault:
            yield f'"values.{name[:128]}" {fault}.'
    if size > PARTS:
        yield f'"values" has more than {PARTS:,} names, numbers and signs. Split it into several steps.'


def _is_a_name(name: str) -> bool:
    """One that starts with a digit couldn't be read back, and JavaScript would put it first."""
    is_free = name not in (*_KEYWORDS, *_CONSTANTS, TODAY)
    return is_free and len(name) <= 128 and not name[:1].isdecimal() and bool(re.fullmatch(_PART, name))


@lru_cache(maxsize=4096, typed=True)
def parse(written: str | float) -> Expression:
    """A JSON number, true or false stands for itself."""
    if not isinstance(written, str):
        written = str(written) if isinstance(written, int) else format(Decimal(repr(written)), "f")
    if len(written) > CHARACTERS:
        raise BadExpression(f"is longer than {CHARACTERS:,} characters. Split it into several values")
    if not written.strip():
        raise BadExpression("is empty. Write an expression, such as total * 0.2")
    if UNSTORABLE.search(written):
        raise BadExpression("holds a character that isn't text")
    names: dict[str, str] = {}
    constants: dict[str, Any] = {}
    source = " ".join(_stand_in(token, names, constants) for token in _TOKEN.finditer(written.rstrip()))
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, MemoryError, RecursionError):
        raise BadExpression(
            "can't be read. Look for a missing sign or bracket, or for text that has no quotes round it"
        ) from None
    return Expression(tree, names, constants, _vet(tree, names, 1))


def _stand_in(token: re.Match[str], names: dict[str, str], constants: dict[str, Any]) -> str:
    def constant(value: Any) -> str:
        constants[key := f"c{len(constants)}"] = value
        return key

    name, called = token["name"], "(" if token["called"] else ""
    if any(part.startswith("__") for part in (name or token["keys"] or "").split(".")):
        raise BadExpression("has a name that starts with __, which no value can have")
    if text := token["text"]:
        return constant(re.sub(r"""\\(['"\\])""", r"\1", text[1:-1]))
    if token["date"]:
        raise BadExpression(f"has {token['date']}, which would be a subtraction. Put a date in quotes")
    if token["keys"]:
        return "".join(f"[{constant(key)}]" for key in token["keys"].split(".")[1:])
    if token["number"]:
        return constant(Decimal(token["number"]))
    if sign := token["sign"]:
        if sign not in _SIGNS:
            hint = _HINTS.get(sign, "Use + - * / and comparisons")
            raise BadExpression(f"can't have {sign} at character {token.start('sign') + 1}. {hint}")
        return sign
    if name in _KEYWORDS or (called and name in FUNCTIONS):
        return name + called
    if called:
        near = get_close_matches(name.rpartition(".")[2].lower(), FUNCTIONS, n=1)
        hint = f"Did you mean {near[0]}(…)?" if near else f"The functions are {', '.join(FUNCTIONS)}"
        raise BadExpression(f"calls {name[:64]}, which isn't a function. {hint}")
    if name in _CONSTANTS:
        return constant(_CONSTANTS[name])
    names[key := f"n{len(names)}"] = name
    return key


def _vet(node: ast.AST, names: Mapping[str, str], level: int) -> int:
    """How many parts the tree has, if it has only those that are allowed."""
    if level > LEVELS:
        raise BadExpression(f"is more than {LEVELS} levels deep. Split it into several values")
    if isinstance(node, ast.Tuple):
        raise BadExpression("has a comma outside a function. Write a number as 1250.50")
    if not isinstance(node, _NODES):
        raise BadExpression("has brackets or a * with nothing before them. Read a list as slots[0].time")
    if isinstance(node, ast.Subscript) and not _is_a_value(node, names):
        raise BadExpression("has [ ] after what isn't a value's name. Read a list as slots[0].time")
    if isinstance(node, ast.Call):
        _vet_call(node, names)
    below = sum(_vet(child, names, level + 1) for child in ast.iter_child_nodes(node))
    return below + isinstance(node, ast.expr)


def _vet_call(call: ast.Call, names: Mapping[str, str]) -> None:
    if not isinstance(call.func, ast.Name) or (name := call.func.id) not in FUNCTIONS:
        raise BadExpression("has ( ) after what isn't a function. To multiply, write *")
    least, most = FUNCTIONS[name]
    if not least <= len(call.args) <= most:
        wanted = "one value" if most == 1 else "one or two" if most == 2 else "a list, or several"
        raise BadExpression(f"gives {name} {len(call.args)} values. Give it {wanted}")
    if name == "exists" and not _is_a_value(call.args[0], names):
        raise BadExpression("needs a name in exists, with no quotes, such as exists(recipient_data.plan)")


def _is_a_value(node: ast.expr, names: Mapping[str, str]) -> bool:
    while isinstance(node, ast.Subscript):
        node = node.value
    return isinstance(node, ast.Name) and node.id in names
