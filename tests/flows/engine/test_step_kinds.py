"""No part of a kind of step can be left out."""

from pathlib import Path

import pytest

from flows.engine.steps import BEHAVIOURS
from flows.spec import steps
from flows.spec.step_traits import BaseStep
from flows.spec.steps import STEP_KINDS

every_kind = pytest.mark.parametrize("kind", STEP_KINDS)


def test_every_class_with_a_kind_is_a_step():
    classes = [each for each in vars(steps).values() if isinstance(each, type) and issubclass(each, BaseStep)]
    assert {each for each in classes if "kind" in each.model_fields} == set(STEP_KINDS.values())


def test_the_engine_knows_the_kinds_of_the_format():
    assert BEHAVIOURS.keys() == STEP_KINDS.keys()


@every_kind
def test_a_kind_declares_its_traits(kind):
    spec = STEP_KINDS[kind]
    assert all(vars(spec)["label"])
    assert {type(spec.listens), type(spec.moves_on)} == {bool}


@every_kind
def test_a_kind_can_do_what_its_traits_promise(kind):
    step, does = STEP_KINDS[kind].model_construct(tool="a_tool"), BEHAVIOURS[kind]
    assert does.speak.__module__ == f"flows.engine.steps.{kind}"
    assert bool(does.answered) == step.asks
    assert bool(does.pressed) == bool(step.digit_counts)
    assert bool(does.tool_answered) == step.calls_tool


@every_kind
def test_the_manual_has_the_kind(kind):
    assert f"| `{kind}` |" in (Path(__file__).parents[3] / "docs/flow-format.md").read_text()
