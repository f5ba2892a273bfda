from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.urls import path

from calls.review.admin import callers, evidence, replays, tests

AGENT = "admin/flows/agent/<uuid:agent_id>"
VIEWS: list[tuple[str, Callable[..., Any], str]] = [
    (f"{AGENT}/tests/", tests.listing, "tests"),
    (f"{AGENT}/tests/run/", tests.run, "tests-run"),
    (f"{AGENT}/tests/coverage/", tests.coverage, "coverage"),
    (f"{AGENT}/tests/export/", tests.export, "tests-export"),
    (f"{AGENT}/tests/new/", tests.one, "test-new"),
    (f"{AGENT}/tests/<uuid:test_id>/", tests.one, "test"),
    (f"{AGENT}/tests/<uuid:test_id>/delete/", tests.delete, "test-delete"),
    (f"{AGENT}/callers/", callers.listing, "callers"),
    (f"{AGENT}/callers/<uuid:round_id>/", callers.one, "round"),
    (f"{AGENT}/callers/<uuid:round_id>/stop/", callers.stop, "round-stop"),
    (f"{AGENT}/callers/<uuid:round_id>/save/", callers.save_all, "round-save"),
    (f"{AGENT}/callers/<uuid:round_id>/runs/<uuid:run_id>/", callers.run, "run"),
    (f"{AGENT}/replays/", replays.listing, "replays"),
    (f"{AGENT}/replays/<uuid:replay_id>/", replays.one, "replay"),
    (f"{AGENT}/accuracy/", evidence.accuracy_page, "accuracy"),
    (f"{AGENT}/evidence/", evidence.fragment, "evidence"),
    ("admin/calls/call/<uuid:call_id>/save-as-test/", tests.from_call, "save-call"),
]

urlpatterns = [path(route, admin.site.admin_view(view), name=f"review-{name}") for route, view, name in VIEWS]
