from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from flows.spec.check.routes.route import Route
from flows.spec.flow import Flow
from flows.spec.paths import Path


@dataclass(frozen=True)
class Finding:
    """An error or a warning. `step` is None for the flow as a whole, and for a global path."""

    step: str | None
    message: str
    path: str | None = None
    path_index: int | None = None
    route: Route | None = None

    def along(self, route: Route | None) -> "Finding":
        """The same, met by way of this route. One that begins at the step itself goes without saying."""
        is_told = route and len(route.hops) > 1
        return replace(
            self,
            route=route,
            message=f"{self.message} Route: {route.words}." if route and is_told else self.message,
        )

    @property
    def hops(self) -> list[dict[str, Any]] | None:
        return [asdict(hop) for hop in self.route.hops] if self.route else None

    def as_json(self) -> dict[str, Any]:
        place = {"step": self.step, "message": self.message, "path": self.path, "path_index": self.path_index}
        return place | {"route": self.hops}

    def __str__(self) -> str:
        return f"Step {self.step}: {self.message}" if self.step else self.message


@dataclass(frozen=True)
class Place:
    """One path, and where it stands in the flow."""

    step: str | None
    index: int
    path: Path

    def says(self, message: str) -> Finding:
        name = path_name(self.step is None, self.index, self.path.id, self.path.to)
        return Finding(self.step, f"{name} {message}", self.path.id or None, self.index)


def path_name(is_global: bool, index: int, path_id: Any, to: Any) -> str:
    name = f"{'Global path' if is_global else 'Path'} {path_id or index + 1}"
    return f"{name} (to {to})" if to else name


def places(flow: Flow) -> Iterator[list[Place]]:
    """The global paths, then each step's."""
    for owner, paths in [(None, flow.global_paths), *((step.id, step.paths) for step in flow.steps)]:
        yield [Place(owner, index, path) for index, path in enumerate(paths)]
