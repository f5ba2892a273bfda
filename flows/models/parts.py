"""The agents of a workspace as each other's parts."""

import hashlib
import json
from typing import Any

from flows.spec import Finding
from flows.spec.part_copies import Copy, NoCopy, copies_in


class AgentsAsParts:
    """Finds them for Check. An agent that was never published can be tried as a part, but not published."""

    def __init__(self, agent: Any, *, drafts_too: bool) -> None:
        """`agent` is an `Agent`, whose module imports this one."""
        self._agents = type(agent).objects.filter(workspace=agent.workspace_id).select_related("published")
        self._drafts_too = drafts_too
        self._unpublished: dict[str, None] = {}

    def find(self, slug: str) -> Copy:
        if not (found := self._agents.filter(slug=slug).first()):
            raise NoCopy(f'names the agent "{slug}", but no agent in this workspace has that slug.')
        if found.published:
            return Copy(found.published.document, found.published.number)
        if not self._drafts_too:
            raise NoCopy(f'names the agent "{slug}", which has never been published. Publish that first.')
        self._unpublished[slug] = None
        return Copy(found.document())

    def knows(self, slug: str) -> bool:
        return self._agents.filter(slug=slug).exists()

    @property
    def warnings(self) -> list[Finding]:
        message = 'The agent "{}" is a part here, and has never been published. Publish it before this one.'
        return [Finding(None, message.format(slug)) for slug in self._unpublished]


def copies_of(frozen: dict[str, Any]) -> str:
    """For `Version.copies`. The digest tells apart two copies of one draft."""
    if not (copies := dict.fromkeys(copies_in(frozen))):
        return ""
    digest = hashlib.sha256(json.dumps(frozen["parts"], sort_keys=True).encode()).hexdigest()[:16]
    return "".join(f" {slug}:{version or ''}" for slug, version in copies) + f" {digest}"
