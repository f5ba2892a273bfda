"""Publishing, which a failing test stops unless someone overrides it."""

import time
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth import get_user_model
from django.db import transaction

from calls.review import agent_tests
from calls.review.models import AgentTest
from flows.models import Agent, ApiKey, StaleRevision, TestsFail, Version

# How long publishing spends on tests before it leaves the rest to a worker.
PATIENCE = 20
# A log entry needs a user. No form accepts this name, and it can't log in.
API_USER = "(API)"


def publish(
    agent: Agent,
    note: str = "",
    by: Any = None,
    revision: int | None = None,
    *,
    override: bool = False,
    key: ApiKey | None = None,
) -> Version:
    refusal = None
    if agent.tests.exists():
        draft = agent.snapshot()
        if revision not in (None, draft.revision):
            raise StaleRevision(draft.revision)
        # So that what is published is what was tested.
        revision, refusal = draft.revision, _try(draft)
    if refusal and not override:
        raise refusal
    with transaction.atomic():
        version = agent.publish(note, by, revision)
        if refusal:
            _log_override(version, refusal, by, key)
    return version


def _try(draft: Version) -> TestsFail | None:
    """Run each test that hasn't passed on this draft."""
    until, failing, unrun = time.monotonic() + PATIENCE, [], []
    for test in draft.agent.tests.defer("story"):
        # A part may have changed since, though the draft hasn't.
        if test.revision == draft.revision and not test.failures and not draft.copies:
            continue
        if time.monotonic() < until:
            result = agent_tests.run(test, draft)
            AgentTest.objects.filter(pk=test.pk, due_at=test.due_at).update(**result, due_at=None)
            test.failures = result["failures"]
        elif test.revision != draft.revision:
            unrun.append(test.pk)
            continue
        if test.failures:
            failing.append(test)
    agent_tests.queue(AgentTest.objects.filter(pk__in=unrun, due_at=None))
    return TestsFail(failing, len(unrun)) if failing or unrun else None


def _log_override(version: Version, refusal: TestsFail, by: Any, key: ApiKey | None) -> None:
    user = by or get_user_model().objects.get_or_create(username=API_USER, defaults={"is_active": False})[0]
    # By id, because a test's name quotes a caller, and the log outlives an erasure.
    told = [f"Overrode the tests to publish version {version.number}.", str(refusal)]
    told += [f"Failing: {', '.join(str(test.pk) for test in refusal.tests)}."] if refusal.tests else []
    told += [f"With the API key “{key.name}”."] if key else []
    LogEntry.objects.log_actions(user.pk, [version.agent], CHANGE, " ".join(told), single_object=True)
