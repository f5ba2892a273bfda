"""A flow file's parts, which are the flow files beside it."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from flows.base.files import FileError, read_json
from flows.spec import CheckReport, Flow, check, load
from flows.spec.part_copies import Copy, NoCopy, slug_from


class Folder:
    """A file answers to its `slug`. One with none answers to the slug of its name, or of the file's."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unread: list[str] = []

    @cached_property
    def _flows(self) -> dict[Path, dict[str, Any]]:
        found = {}
        with suppress(OSError):
            for path in sorted(self._path.iterdir()):
                if path.suffix.lower() == ".json" and path.is_file():
                    try:
                        found[path] = read_json(path)
                    except FileError:
                        self._unread.append(path.name)
        return {path: flow for path, flow in found.items() if isinstance(flow, dict) and "steps" in flow}

    def find(self, slug: str) -> Copy:
        flows = self._flows
        named = [path for path, flow in flows.items() if flow.get("slug") == slug] or [
            path
            for path, flow in flows.items()
            if not flow.get("slug") and slug in (slug_from(str(flow.get("name", ""))), path.stem)
        ]
        if len(named) == 1:
            return Copy(flows[named[0]])
        if named:
            files = " and ".join(path.name for path in named)
            raise NoCopy(f'names the agent "{slug}", and {files} each have that slug. Give each its own.')
        unread = f" These files can't be read: {', '.join(self._unread[:5])}." if self._unread else ""
        raise NoCopy(f'names the agent "{slug}", but no flow file in this folder has that "slug".{unread}')


def check_file(path: str | Path) -> CheckReport:
    """Raises FileError for a file that can't be read."""
    return check(read_json(path), Folder(Path(path).parent).find)


def load_file(path: str | Path) -> Flow:
    return load(read_json(path), Folder(Path(path).parent).find)
