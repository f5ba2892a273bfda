"""Working an expression out, with simpleeval. It is given no attributes, and none of Python's functions."""

import ast
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any

from simpleeval import SimpleEval

from flows.spec.arithmetic import Arithmetic, ExpressionFault, Text, from_json, is_true, to_json
from flows.spec.expressions import TODAY, Expression
from flows.spec.value_types import VALUE_TYPES, as_text

# A full name gives its value, or None, and its type.
Reader = Callable[[str], tuple[Any, str | None]]
_COUNTED = ("money", "date", "time")  # kept as text, but not meant as text


class Missing(ExpressionFault):
    pass


class Evaluator(SimpleEval):
    """For one visit to a step. Nothing in an expression repeats, so its work is bounded by its size."""

    nodes: dict[type[ast.AST], Callable[[Any], Any]]

    def __init__(self, today: date, language: str) -> None:
        self._today, self._arithmetic = today, Arithmetic(language)
        super().__init__(self._arithmetic.operators, self._arithmetic.functions, {}, allowed_attrs={})
        kept = (ast.BinOp, ast.UnaryOp, ast.Compare)
        self.nodes = {kind: self.nodes[kind] for kind in kept} | {
            ast.Name: self._value,
            ast.Subscript: self._value,
            ast.Call: self._call,
            ast.IfExp: self._either,
            ast.BoolOp: self._joined,
        }

    def work_out(self, expression: Expression, read: Reader) -> Any:
        """As JSON, or it raises `ExpressionFault`."""
        self._arithmetic.spend(expression.size)
        self._expression, self._read = expression, read
        return to_json(self.eval("", previously_parsed=expression.tree))

    def _value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Name) and node.id in self._expression.constants:
            constant = self._expression.constants[node.id]
            return Text(constant) if isinstance(constant, str) else constant
        if (name := self._name(node)) == TODAY:
            return self._today
        value, kind = self._read(name)
        if value is None:
            # An index may have been worked out from a secret.
            raise Missing(f"reads {self._written(node)}, which has no value")
        if isinstance(value, str) and kind and kind not in _COUNTED and VALUE_TYPES[kind].json == "string":
            return value if kind == "choice" else Text(value)
        return from_json(value)

    def _name(self, node: Any) -> str:
        """`slots[0].time` is `slots.0.time`."""
        if isinstance(node, ast.Name):
            return self._expression.names[node.id]
        name, key = self._name(node.value), self._eval(node.slice)
        if not isinstance(key, str | Decimal):
            raise ExpressionFault("needs a number or a text between [ and ]")
        if isinstance(key, Decimal) and -1e9 < key < 0 and isinstance(items := self._read(name)[0], list):
            key += len(items)
        return f"{name}.{as_text(to_json(key))[:200] or ' '}"

    def _written(self, node: Any) -> str:
        if isinstance(node, ast.Name):
            return self._expression.names[node.id]
        key = self._expression.constants.get(getattr(node.slice, "id", ""), "…")
        return self._written(node.value) + (f".{key}" if isinstance(key, str) and key != "…" else f"[{key}]")

    def _call(self, node: Any) -> Any:
        if node.func.id != "exists":
            return self._eval_call(node)
        try:
            self._value(node.args[0])
        except Missing:
            return False
        return True

    def _either(self, node: ast.IfExp) -> Any:
        return self._eval(node.body if is_true(self._eval(node.test)) else node.orelse)

    def _joined(self, node: ast.BoolOp) -> Any:
        for each in node.values:
            if is_true(value := self._eval(each)) == isinstance(node.op, ast.Or):
                break
        return value
