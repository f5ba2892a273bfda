import pytest

from flows.spec.arguments import as_declared
from flows.spec.tools import Tool

INTEGER, NUMBER, BOOLEAN, STRING = ({"type": name} for name in ("integer", "number", "boolean", "string"))


@pytest.mark.parametrize(
    ("schema", "given", "sent"),
    [
        (INTEGER, " 4 ", 4),
        (INTEGER, "4.0", 4),
        (INTEGER, 4.0, 4),
        (INTEGER, "-1,200", -1200),
        (INTEGER, "9007199254740993", 9007199254740993),
        (INTEGER, "4.5", "4.5"),
        (INTEGER, "a few", "a few"),
        (INTEGER, True, True),
        (NUMBER, "$18,000.25", 18000.25),
        (NUMBER, "0.125", 0.125),
        (NUMBER, "nan", "nan"),
        (BOOLEAN, "FALSE", False),
        (BOOLEAN, "Yes", True),
        (BOOLEAN, 0, False),
        (BOOLEAN, "maybe", "maybe"),
        (STRING, "007", "007"),
        (STRING, "true", "true"),
        (STRING, 7, "7"),
        ({}, "4", "4"),
        (True, "4", "4"),
        ({"type": ["string", "integer"]}, "4", "4"),
        ({"type": ["integer", "null"]}, "4", 4),
        ({"anyOf": [INTEGER, {"type": "null"}]}, "4", 4),
        ({"$ref": "#/$defs/count"}, "4", 4),
        ({"$ref": "#/$defs/circle"}, "4", "4"),
        (
            {"type": "array", "items": {"properties": {"n": INTEGER}}},
            [{"n": "1", "m": "2"}],
            [{"n": 1, "m": "2"}],
        ),
    ],
)
def test_an_argument_takes_its_declared_type_or_stays_as_it_is(schema, given, sent):
    parameters = {
        "properties": {"a": schema},
        "$defs": {"count": INTEGER, "circle": {"$ref": "#/$defs/circle"}},
    }
    got = as_declared(Tool(name="t", url="https://a.example", parameters=parameters), {"a": given})["a"]
    assert (got, type(got)) == (sent, type(sent))
