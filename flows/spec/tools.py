"""A tool: a request to one of the customer's systems, which an action or a model makes."""

from typing import Annotated, Literal

import pydantic
from pydantic import JsonValue

from flows.spec.base import Flag, Name, Part
from flows.spec.steps import Step


class Tool(Part):
    name: str
    description: str = ""
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    url: str
    headers: dict[str, str] = {}
    parameters: dict[str, JsonValue] = {}
    fixed: dict[str, JsonValue] = {}
    read_only: Flag = False
    steps: tuple[str, ...] = ()
    timeout: Annotated[float, pydantic.Field(strict=True, gt=0, le=120)] = 15
    credential: Name | None = None

    @pydantic.field_validator("method", mode="before")
    @classmethod
    def _any_case(cls, method: object) -> object:
        return method.upper() if isinstance(method, str) else method

    def runs_on(self, step_id: str) -> bool:
        return not self.steps or step_id in self.steps

    def is_given_to(self, step: Step) -> bool:
        return step.id in self.steps or (step.by_model and step.tool_name == self.name)
