"""No part of a type of value can be left out."""

from pathlib import Path

import pytest
from pydantic import ValidationError

from flows.spec.fields import Field
from flows.spec.steps import STEP_KINDS
from flows.spec.value_types import FIELD_TYPES, VALUE_TYPES, VARIABLE_TYPES, read_as

MANUAL = (Path(__file__).parents[3] / "docs/flow-format.md").read_text().splitlines()


def test_an_unknown_type_is_never_taken_for_text():
    with pytest.raises(ValidationError):
        Field(name="shade", type="colour")
    with pytest.raises(KeyError):
        Field.model_construct(name="shade", type="colour").accept("red")
    with pytest.raises(KeyError):
        read_as("colour", "red")


@pytest.mark.parametrize("name", FIELD_TYPES)
@pytest.mark.parametrize("junk", [None, "", "  ", [], {"a": 1}, float("nan")])
def test_no_type_accepts_junk(name, junk):
    assert VALUE_TYPES[name].accept(junk) is None


@pytest.mark.parametrize("name", VALUE_TYPES)
def test_a_type_can_be_used_and_compared(name):
    own = VALUE_TYPES[name]
    assert own.accept or own.read
    assert own.compare or not own.ordered


@pytest.mark.parametrize("name", FIELD_TYPES)
def test_a_types_examples_are_stored_as_they_are(name):
    own = VALUE_TYPES[name]
    assert tuple(map(own.accept, own.examples)) == own.examples


def test_steps_listen_for_known_types():
    steps = [spec.model_construct(answer=Field(name="a")) for spec in STEP_KINDS.values()]
    assert {step.expects for step in steps if step.asks} <= VALUE_TYPES.keys()


@pytest.mark.parametrize(
    ("opening", "names"), [("| `variables`", VARIABLE_TYPES), ("`answer` is", FIELD_TYPES)]
)
def test_the_manual_lists_the_types(opening, names):
    [line] = [line for line in MANUAL if line.startswith(opening)]
    assert [name for name in names if f"`{name}`" not in line] == []
