"""Callers' words in the `examples` of an agent's AI paths."""

from collections.abc import Callable, Collection
from typing import Any

from django.db import transaction

from calls.models import Decision
from calls.review.models import Example
from flows.models import Agent
from flows.spec import FlowError

Goes = Callable[[str, str], bool]  # given a path's id and one of its examples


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
        # The row stays: a version may hold the words by now, and an erasure has to find them.
        Example.objects.filter(pk=example.pk).update(decision=None)


@transaction.atomic
def remove(agent: Agent, texts: Collection[str], path_id: str | None = None) -> None:
    """From one path of the draft; or with no path, from all of it and from every version."""
    if path_id is None:
        strike(agent, lambda _, text: text in texts)
    elif _strike(document := _locked(agent), lambda path, text: path == path_id and text in texts):
        agent.save_flow(document)


@transaction.atomic
def strike(agent: Agent, goes: Goes) -> bool:
    """From the draft and every version, and say whether any went.

    Nothing else changes a published version. Its steps and paths stay, so its calls go on.
    """
    if struck := _strike(document := _locked(agent), goes):
        agent.save_flow(document)
    for pk, frozen in agent.versions.values_list("pk", "document").iterator(chunk_size=20):
        if _strike(frozen, goes):
            struck = bool(agent.versions.filter(pk=pk).update(document=frozen))
    return struck


def paths_of(document: dict[str, Any]) -> list[dict[str, Any]]:
    lists = (document.get("global_paths"), *(step.get("paths") for step in document["steps"]))
    return [path for paths in lists for path in paths or []]


def _strike(document: dict[str, Any], goes: Goes) -> bool:
    struck = False
    for path in paths_of(document):
        given = path.get("examples") or []
        if (left := [text for text in given if not goes(path["id"], text)]) != given:
            path["examples"], struck = left, True
            if not left:
                del path["examples"]
    return struck


def _locked(agent: Agent) -> dict[str, Any]:
    """The draft, which nobody else can save until this transaction ends."""
    return Agent.objects.select_for_update(no_key=True).get(pk=agent.pk).document()
