"""The country of a phone number that is said without one."""

from flows.spec.identifiers import region_of
from flows.spec.values import Scope


def region_in(scope: Scope) -> str:
    """The flow's, else that of the caller's number, else that of ours."""
    sides = ("from", "to") if scope.exact("call.direction") == "inbound" else ("to", "from")
    found = (region_of(scope.exact(f"call.{side}")) for side in sides)
    return scope.flow.settings.region or next(filter(None, found), "")
