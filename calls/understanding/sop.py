"""The SOP that a call follows: the workspace's, under the flow's changes."""

from collections.abc import Mapping

from flows.spec.settings import SopChange, SopSection

HEADINGS: dict[SopSection, str] = {
    "identity": "Who you are",
    "facts": "What you may tell callers",
    "style": "How you speak",
    "questions": "Questions that the call doesn't cover",
    "handover": "When a person takes over",
    "never": "What you must never do",
}


def merged(own: Mapping[str, str], changes: Mapping[SopSection, SopChange]) -> dict[SopSection, str]:
    sop = {}
    for section in HEADINGS:
        change = changes.get(section, SopChange())
        parts = [own.get(section), change.add] if change.replace is None else [change.replace]
        if text := "\n\n".join(part.strip() for part in parts if part and part.strip()):
            sop[section] = text
    return sop
