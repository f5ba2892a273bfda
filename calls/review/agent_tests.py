"""Running an agent's tests against its draft."""

import logging
import time
from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.review.models import AgentTest
from calls.scenarios import ScenarioError, play, read_scenario
from calls.scenarios.world import ASSUMED
from calls.understanding.mind import Mind
from flows.base.jobs import STRETCH, nudge, sweep
from flows.base.leases import Leases
from flows.engine import effects
from flows.models import Agent, Version, WorkspaceValue

logger = logging.getLogger(__name__)

LEASES = Leases(timedelta(minutes=2), "due_at")
MOST_NOTES = 200


def queue(tests: QuerySet[AgentTest]) -> None:
    if tests.update(due_at=timezone.now()):
        nudge(run_tests)


def run_due(seconds: float) -> bool:
    """Run tests that are due, for about this long, and say whether more are."""
    until = time.monotonic() + seconds
    while test := AgentTest.objects.filter(due_at__lte=timezone.now()).order_by("due_at").first():
        if time.monotonic() > until:
            return True
        if lease := LEASES.claim(AgentTest.objects.filter(pk=test.pk), Q(due_at=test.due_at)):
            # If it was edited or asked for again meanwhile, this result is dropped.
            lease.release(**run(test, test.agent.snapshot()))
    return False


def run(test: AgentTest, draft: Version) -> dict[str, Any]:
    """How it went, as the test's columns."""
    workspace = draft.agent.workspace
    ran = {"revision": draft.revision, "ran_at": timezone.now(), "paths": [], "steps": [], "story": []}
    try:
        scenario, mind = read_scenario(test.scenario), Mind.for_workspace(workspace)
        result = async_to_sync(play)(
            draft.flow, scenario, mind, zone=workspace.zone, workspace=WorkspaceValue.of(workspace.pk)
        )
    except ScenarioError as error:
        return ran | {"failures": [str(error)]}
    except Exception:  # Left due, it would be tried for ever.
        logger.exception("Test %s couldn't be run.", test.pk)
        return ran | {"failures": ["It couldn't be run. The server's log has the cause."]}
    decided = [note for note in result.notes if isinstance(note, effects.Decided)]
    # A model that is down makes every call stay, which would pass a test that expects a stay.
    faults = [made.reason for made in decided if made.flag == "failed_safe" and made.model != ASSUMED]
    return ran | {
        "failures": [*faults[:1], *result.failures],
        "paths": sorted({made.path for made in decided if made.path}),
        "steps": sorted({draft.flow.first, *(made.to for made in decided if made.to)}),
        "story": [told for note in result.notes[-MOST_NOTES:] if (told := as_told(note))],
    }


def as_told(note: effects.Note) -> dict[str, Any] | None:
    if isinstance(note, effects.Said):
        return {"kind": note.speaker, "text": note.text}
    if isinstance(note, effects.Decided):
        reason = "Assumed." if note.model == ASSUMED else note.reason
        return {"kind": "decision", "text": reason, "step": note.step, "to": note.to}
    return None


def export(agent: Agent) -> dict[str, Any]:
    """A file for `testflow`, with the draft in it."""
    document, zone = agent.frozen(), agent.workspace.zone
    scenarios = [test.scenario for test in agent.tests.order_by("created_at")]
    if zone != settings.TIME_ZONE and not (document.get("settings") or {}).get("timezone"):
        # `testflow` has no workspace to take the zone from.
        scenarios = [each | {"data": {"timezone": zone} | each.get("data", {})} for each in scenarios]
    return {"flow": document, "scenarios": scenarios}


@sweep
def run_tests() -> None:
    if run_due(STRETCH):
        nudge(run_tests)
