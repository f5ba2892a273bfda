"""The four kinds of path."""

from typing import Annotated, Literal

import pydantic
from pydantic import JsonValue

from flows.spec.base import Chance, Count, Flag, Name, Part, Spoken
from flows.spec.fields import Field

Op = Literal[
    "eq", "neq", "gt", "gte", "lt", "lte", "in", "not_in", "contains", "regex", "sounds_like",
    "exists", "not_exists", "not_empty",
]  # fmt: skip

Check = Annotated[
    Spoken,
    pydantic.Field(
        title="Check",
        description="A yes-or-no question that the agent asks first, when it isn't sure of this path.",
    ),
]
Urgent = Annotated[
    Flag,
    pydantic.Field(title="Urgent", description="A global path that is taken before any request, unchecked."),
]


class Rule(Part):
    field: Annotated[str, pydantic.Field(min_length=1)]
    op: Op
    value: JsonValue = None


class BasePath(Part):
    to: Annotated[str, pydantic.Field(max_length=128)]
    id: str = ""
    label: Annotated[str, pydantic.Field(max_length=60)] = ""
    order: Count = 0


class AiPath(BasePath):
    when: Literal["ai"]
    condition: str = ""
    collect: tuple[Field, ...] = ()
    tool_name: str = ""
    tool_description: str = ""
    examples: tuple[str, ...] = ()
    min_confidence: Chance | None = None
    check: Check = ""
    urgent: Urgent = False


class RulePath(BasePath):
    when: Literal["rule"]
    match: Literal["all", "any"] = "all"
    rules: tuple[Rule, ...] = ()
    check: Check = ""
    urgent: Urgent = False


class AlwaysPath(BasePath):
    when: Literal["always"]
    check: Check = ""


class EventPath(BasePath):
    when: Literal["event"]
    event: Name


Path = Annotated[AiPath | RulePath | AlwaysPath | EventPath, pydantic.Field(discriminator="when")]
