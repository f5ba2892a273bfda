"""Callers' words in the `examples` of a draft's AI paths."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from calls.models import Decision
from calls.review.models import Example
from flows.models import Agent
from flows.spec import FlowError


class NoExample(Exception):
    """The message names the cause."""


@transaction.atomic
def add(decision: Decision, to: str, words: str) -> None:
    """Give the words to the AI path that leads from the decision's step to `to`."""
    if not words:
        raise NoExample("The caller said nothing in this turn.")
    agent = decision.call.agent
    document = _locked(agent)
    own = next((step.get("paths") for step in document["steps"] if step["id"] == decision.step), None)
    offered = [*(own or []), *(document.get("global_paths") or [])]
    leading = [path for path in offered if path["when"] == "ai" and path["to"] == to]
    if not leading:
        raise NoExample("In the draft, no AI path leads there from this step.")
    path = next((path for path in leading if path["id"] == decision.path), leading[0])
    if words not in (given := path.get("examples") or []):
        path["examples"] = [*given, words]
        try:
            agent.save_flow(document)
        except FlowError as error:
            raise NoExample(str(error)) from None
        Example.objects.create(
            agent=agent, call=decision.call, decision=decision, path=path["id"], text=words
        )


def withdraw(decision: Decision) -> None:
    """Take back the example that an earlier review of this decision added."""
    if example := Example.objects.filter(decision=decision).first():
        remove(example.agent, {example.text}, example.path)
        example.delete()


@transaction.atomic
def remove(agent: Agent, texts: Collection[str], path_id: str | None = None) -> None:
    """From one path of the draft; or with no path, from all of it and from its snapshots."""
    if _strike(document := _locked(agent), texts, path_id):
        agent.save_flow(document)
    if path_id is None:
        for pk, frozen in agent.versions.filter(number=None).values_list("pk", "document"):
            if _strike(frozen, texts, None):
                agent.versions.filter(pk=pk).update(document=frozen)


def _strike(document: dict[str, Any], texts: Collection[str], path_id: str | None) -> bool:
    lists = (document.get("global_paths"), *(step.get("paths") for step in document["steps"]))
    holding = [
        path
        for paths in lists
        for path in paths or []
        if path_id in (None, path["id"]) and any(text in texts for text in path.get("examples") or [])
    ]
    for path in holding:
        path["examples"] = [text for text in path["examples"] if text not in texts]
        if not path["examples"]:
            del path["examples"]
    return bool(holding)


def _locked(agent: Agent) -> dict[str, Any]:
    """The draft, which nobody else can save until this transaction ends."""
    return Agent.objects.select_for_update(no_key=True).get(pk=agent.pk).document()
