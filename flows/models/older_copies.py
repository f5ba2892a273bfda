"""The agents that still run an earlier version of one of their parts."""

from typing import NamedTuple

from flows.models.agents import Agent


class OlderCopy(NamedTuple):
    agent: Agent
    version: int | None  # of the part, as that agent's published version holds it


def older_copies(part: Agent, than: int) -> list[OlderCopy]:
    """The agents whose calls still run this one as it was before that version, at any depth."""
    mark, found = f" {part.slug}:", []
    holders = Agent.objects.filter(workspace=part.workspace_id, published__copies__contains=mark)
    for holder in holders.select_related("published").defer("body", "published__document"):
        held = (each.split(" ")[0] for each in getattr(holder.published, "copies", "").split(mark)[1:])
        if (oldest := min(int(number or 0) for number in held)) < than:
            found.append(OlderCopy(holder, oldest or None))
    return found
