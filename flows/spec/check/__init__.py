"""Check: everything that can be said about a flow without running it."""

from typing import Any

from pydantic import ValidationError

from flows.spec.check.errors import find_errors
from flows.spec.check.parts import Search, freeze, part_warnings, size_errors
from flows.spec.check.report import CheckReport as CheckReport
from flows.spec.check.routes.findings import route_warnings
from flows.spec.check.shape import explain, past_limits
from flows.spec.check.tools import tool_warnings
from flows.spec.check.warnings import find_warnings
from flows.spec.check.withheld import withheld_warnings
from flows.spec.flow import Flow
from flows.spec.part_copies import Finder
from flows.spec.path_names import with_names


class FlowError(ValueError):
    def __init__(self, report: CheckReport) -> None:
        super().__init__("\n".join(map(str, report.errors)))
        self.report = report


def check(document: Any, find: Finder | None = None, slug: str = "") -> CheckReport:
    """`find` looks up the agents that it names as parts. `slug` is the one that it goes by itself."""
    return _check(document, Search(find, (slug,) if slug else ()))


def _check(document: Any, search: Search) -> CheckReport:
    if refused := past_limits(document):
        return CheckReport(refused)
    try:
        as_written = Flow.model_validate(document)
    except ValidationError as error:
        return CheckReport(explain(error, document))
    parts = freeze(as_written, document, search, _check)
    if parts.errors:
        return CheckReport(parts.errors)
    copies = {"parts": parts.parts} if parts.parts else {}
    as_written = Flow.model_validate(document | copies) if copies else as_written
    if copies and (errors := list(size_errors(as_written, document | copies))):
        return CheckReport(errors)
    if errors := list(find_errors(as_written)):
        return CheckReport(errors)
    named = with_names(document)
    warnings = [*find_warnings(as_written), *tool_warnings(as_written), *withheld_warnings(as_written)]
    warnings += [*part_warnings(as_written), *parts.warnings]
    frozen = named | copies if copies else named
    flow = Flow.model_validate(frozen)
    if not search.depth:  # A part's routes are followed as those of the flow that runs it.
        warnings += route_warnings(flow, warnings)
    return CheckReport([], warnings, named, flow, frozen)


def load(document: Any, find: Finder | None = None) -> Flow:
    report = check(document, find)
    if report.flow is None:
        raise FlowError(report)
    return report.flow
