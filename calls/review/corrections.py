"""Recording where a call should have gone, and what follows from a correction."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from calls.models import Decision, Utterance
from calls.review import agent_tests, examples, queue, test_from_call
from calls.review.models import AgentTest, Review

MOST_LINES = 5
EXAMPLE_LEFT = "The earlier review's example stays in the draft, since you may not edit agents."


class NoSuchStep(ValueError):
    pass


@dataclass
class Reviewed:
    review: Review
    test: AgentTest | None = None
    no_test: str = ""  # why a correction made none
    example_added: bool = False
    no_example: str = ""
    example_withdrawn: bool = False
    example_left: str = ""  # why the earlier review's is still there


def steps_for(decision: Decision) -> dict[str, str]:
    """Titles by id. The draft's count too, since the right step may have been added since the call."""
    call = decision.call
    drafted = {step["id"]: step.get("title") or step["id"] for step in call.agent.document()["steps"]}
    return call.version.titles | drafted


def record(
    decision: Decision, to: str | None, by: Any = None, *, as_example: bool = False, may_edit: bool = True
) -> Reviewed:
    """`to` is None for a stay. A second review replaces the first, with its test and its example.

    Someone who may not edit the draft leaves the example there.
    """
    titles = steps_for(decision)
    if to is not None and to not in titles:
        raise NoSuchStep("The flow has no such step.")
    to = "" if to is None or (to == decision.step and to != decision.to) else to
    right, words = to == decision.to, words_of(decision)
    scenario, no_test = None, ""
    if not right:
        said = f"“{Truncator(words).chars(60)}”" if words else "The call"
        where = (
            f"goes from {titles[decision.step]} to {titles[to]}"
            if to
            else f"stays on {titles[decision.step]}"
        )
        try:
            scenario = test_from_call.of_correction(decision, to, f"{said} {where}")
        except test_from_call.CannotSave as error:
            no_test = str(error)

    verdict = {"to": to, "right": right, "model_right": to == queue.picked(decision)[1]}
    with transaction.atomic():
        stored = queue.facts(decision) | verdict | {"reviewed_at": timezone.now(), "reviewer": by}
        earlier = Review.objects.filter(decision=decision).values_list("to", flat=True).first()
        review = Review.objects.update_or_create(decision=decision, defaults=stored)[0]
        done = Reviewed(review, no_test=no_test)
        if earlier != to:
            AgentTest.objects.filter(review=review).delete()
        if example := examples.outdated(decision, to if as_example or not may_edit else None):
            if may_edit:
                examples.withdraw(example)
                done.example_withdrawn = True
            else:
                done.example_left = EXAMPLE_LEFT
        if as_example:
            try:
                examples.add(decision, to, words)
                done.example_added = True
            except examples.NoExample as error:
                done.no_example = str(error)
        if scenario:
            made = {"agent": decision.call.agent, "call": decision.call, "scenario": scenario}
            done.test = AgentTest.objects.get_or_create(review=review, defaults=made)[0]
            agent_tests.queue(AgentTest.objects.filter(pk=done.test.pk))
    return done


def words_of(decision: Decision) -> str:
    """What the caller had said since the agent last spoke, or the words of an early answer."""
    if words := (decision.answer or {}).get("words"):
        return str(words)
    earlier = decision.call.transcript.filter(number__lt=decision.number, aside=False).order_by("-number")
    lines = takewhile(lambda line: line.speaker == Utterance.Speaker.CALLER, earlier[:MOST_LINES])
    return " ".join(reversed([line.text for line in lines]))
