"""The four kinds of path."""

from typing import Annotated, Literal

import pydantic
from pydantic import JsonValue

from flows.spec.base import Chance, Count, Flag, Name, Part
from flows.spec.fields import Field

Op = Literal[
    "eq", "neq", "gt", "gte", "lt", "lte", "in", "not_in", "contains", "regex",
    "exists", "not_exists", "not_empty",
]  # fmt: skip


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


class RulePath(BasePath):
    when: Literal["rule"]
    match: Literal["all", "any"] = "all"
    rules: tuple[Rule, ...] = ()
    urgent: Flag = False


class AlwaysPath(BasePath):
    when: Literal["always"]


class EventPath(BasePath):
    when: Literal["event"]
    event: Name


Path = Annotated[AiPath | RulePath | AlwaysPath | EventPath, pydantic.Field(discriminator="when")]
