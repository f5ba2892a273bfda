"""Callers' words in the `examples` of an agent's AI paths."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from calls.models import Decision
from calls.review.erased_examples import ErasedExamples, take_out
from calls.review.models import Example
from flows.engine.secrets import is_masked
from flows.models import Agent
from flows.spec import FlowError
from flows.spec.parts import holder


class NoExample(Exception):
    """The message names the cause."""


@transaction.atomic
def add(decision: Decision, to: str, words: str) -> None:
    """Give the words to the AI path that leads from the decision's step to `to`."""
    if not words:
        raise NoExample("The caller said nothing in this turn.")
    if is_masked(words):
        raise NoExample("These words were masked, so they would teach the path nothing.")
    if holder(to):
        raise NoExample("That step is inside a part, so add the example to the part's own flow.")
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
        # Someone else's example was erased, and this caller has said the same.
        for erased in ErasedExamples(agent).like(words):
            if erased.bars(agent, path["id"]):
                erased.delete()
        try:
            agent.save_flow(document)
        except FlowError as error:
            raise NoExample(str(error)) from None
        Example.objects.create(
            agent=agent, call=decision.call, decision=decision, path=path["id"], text=words
        )


def outdated(decision: Decision, to: str | None) -> Example | None:
    """The example that an earlier review of this decision added, unless its path leads to `to`."""
    example = Example.objects.filter(decision=decision).first()
    return (
        None if example and to and example.agent.paths.filter(key=example.path, to=to).exists() else example
    )


def withdraw(example: Example) -> None:
    def take_back(path: dict[str, Any]) -> bool:
        return path["id"] == example.path and take_out(path, lambda text: text == example.text)

    edit_draft(example.agent, take_back)
    # The row stays: a version may hold the words by now, and an erasure has to find them.
    Example.objects.filter(pk=example.pk).update(decision=None)


@transaction.atomic
def edit_draft(agent: Agent, take_from: Callable[[dict[str, Any]], bool]) -> bool:
    """Take examples from the draft's paths, and say whether any went.

    Not through `save_flow`, which would refuse a draft that is older than one of Check's errors.
    """
    row = Agent.objects.filter(pk=agent.pk)
    list(row.select_for_update(no_key=True).values_list("pk"))
    changed = [path for path in agent.paths.filter(body__contains='"examples"') if take_from(path.body)]
    for path in changed:
        path.save(update_fields=["body"])
    return bool(changed and row.update(revision=F("revision") + 1, updated_at=timezone.now()))


def _locked(agent: Agent) -> dict[str, Any]:
    """The draft, which nobody else can save until this transaction ends."""
    return Agent.objects.select_for_update(no_key=True).get(pk=agent.pk).document()
