"""What a Part step's form offers of its part: the inputs, the outcomes and the values."""

from contextlib import suppress
from typing import Any

from flows.canvas.parts import Document
from flows.models import Agent
from flows.models.parts import AgentsAsParts
from flows.spec import Flow
from flows.spec.flow import PartSource
from flows.spec.names import SENT, names_in
from flows.spec.part_copies import NoCopy
from flows.spec.values import CLOCK_NAMES

MOST_PARTS = 100


def outlines(agent: Agent, draft: Document) -> dict[str, Document]:
    """By the part's name. The draft may have errors, so a part that can't be read is left out."""
    written, found = draft.get("parts"), {}
    for name, given in list(written.items())[:MOST_PARTS] if isinstance(written, dict) else ():
        with suppress(ValueError):
            found[name] = _outline(_flow(agent, PartSource.model_validate(given)))
    return found


def _flow(agent: Agent, source: PartSource) -> Flow:
    document: Any = source.flow
    with suppress(NoCopy):
        document = AgentsAsParts(agent, drafts_too=True).find(source.agent).flow if source.agent else document
    return Flow.model_validate(document)


def _outline(part: Flow) -> Document:
    own = [*(name for step in part.steps for name in step.stores), *(f.name for _, f in part.fields())]
    read = [
        *part.variables,
        *names_in(part.model_dump(exclude_defaults=True, exclude={"parts"})),
        *(rule.field for rule in part.rules()),
        *(name for step in part.steps for each in step.expressions.values() for name in each.reads),
    ]
    inputs = (name.removeprefix(SENT).partition(".")[0] for name in read if name.startswith(SENT))
    outcomes = [step.ends_as for step in part.steps if step.ends_as]
    return {
        "inputs": [name for name in dict.fromkeys(inputs) if name not in CLOCK_NAMES],
        "outcomes": list(dict.fromkeys([*outcomes, "unclear", "error"])),
        "values": list(dict.fromkeys(own)),
    }
