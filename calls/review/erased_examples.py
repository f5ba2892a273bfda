"""An erased example stays erased, though a canvas, a file or a client may still hold the flow that had it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from calls.review.models import ErasedExample
from flows.models import Agent
from flows.spec import Finding

LEFT_OUT = (
    "An example was left out, because its words were erased with the call that they came from. "
    "Write a like one in your own words."
)


class ErasedExamples:
    """A workspace's, as they apply to one of its agents."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._by_digest = defaultdict(list)
        for erased in ErasedExample.objects.filter(workspace=agent.workspace_id):
            self._by_digest[erased.digest].append(erased)

    def like(self, text: Any) -> list[ErasedExample]:
        if not (self._by_digest and isinstance(text, str)):
            return []
        return self._by_digest.get(ErasedExample.digest_of(text), [])

    def goes(self, path_id: Any, text: Any) -> bool:
        return any(erased.bars(self._agent, path_id) for erased in self.like(text))

    def strike(self, flow: Any) -> bool:
        """Take them out of a flow, or of a part of one, and say whether any went."""
        struck = [take_out(path, partial(self.goes, path.get("id"))) for path in with_examples(flow)]
        return any(struck)

    def among(self, texts: list[Any], flow: Any) -> list[str]:
        """Those that were erased, less any that this flow or the draft rightly has on some other path."""
        if not (found := [text for text in texts if self.like(text)]):
            return []
        paths = [*with_examples(flow), *with_examples(self._agent.document())]
        return [
            text
            for text in found
            if all(text not in path["examples"] or self.goes(path.get("id"), text) for path in paths)
        ]


def keep_out(sender: Any, agent: Agent, document: dict[str, Any], **kwargs: Any) -> list[Finding]:
    """Every draft passes here on its way to being stored."""
    return [Finding(None, LEFT_OUT)] if ErasedExamples(agent).strike(document) else []


def take_out(path: dict[str, Any], goes: Callable[[Any], bool]) -> bool:
    given = path.get("examples") or []
    if (left := [text for text in given if not goes(text)]) == given:
        return False
    path["examples"] = left
    if not left:
        del path["examples"]
    return True


def with_examples(flow: Any) -> Iterator[dict[str, Any]]:
    """The paths that have some. The canvas sends flows with errors too, so no shape is taken on trust."""
    if not isinstance(flow, dict):
        return
    if "to" in flow and isinstance(flow.get("examples"), list):
        yield flow
    for key in ("global_paths", "steps", "paths"):
        for part in flow[key] if isinstance(flow.get(key), list) else []:
            yield from with_examples(part)
    for source in flow["parts"].values() if isinstance(flow.get("parts"), dict) else ():
        yield from with_examples(source)
    yield from with_examples(flow.get("flow"))
