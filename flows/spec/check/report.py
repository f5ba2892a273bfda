"""What Check says of a flow."""

from dataclasses import dataclass, field
from typing import Any

from flows.spec.check.finding import Finding
from flows.spec.flow import Flow


@dataclass(frozen=True)
class CheckReport:
    """With no errors, `document` is the flow with its paths named, and `flow` can be run.

    `frozen` is the document with a copy of each part in it, as a version holds it.
    """

    errors: list[Finding]
    warnings: list[Finding] = field(default_factory=list)
    document: dict[str, Any] | None = None
    flow: Flow | None = None
    frozen: dict[str, Any] | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "errors": [e.as_json() for e in self.errors],
            "warnings": [w.as_json() for w in self.warnings],
        }
