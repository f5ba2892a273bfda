"""What the Publish page shows of the tests and the replay; and an agent's accuracy."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.views.decorators.http import require_safe

from calls.models import Call
from calls.review import accuracy
from calls.review.admin import replays
from calls.review.admin.tests import Standing
from flows.models import Agent
from flows.web.pages import agent_for, agent_page, own_row

SHOWN = 3
LATEST_REVIEWS = 5000


def gathered(agent: Agent) -> dict[str, Any]:
    standing = Standing(agent)
    context: dict[str, Any] = {"agent": agent, "standing": standing}
    if replay := agent.replays.filter(version=standing.draft).first():
        changed = replays.titled(replay, replays.changes(replay)[:SHOWN])
        context |= {"replay": replay, "tally": replay.tally(), "changed": changed}
    return context


@require_safe
def fragment(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = agent_for(request, agent_id, to_change=True)
    return TemplateResponse(request, "review/evidence.html", gathered(agent))


@require_safe
def accuracy_page(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent, trial = own_row(request, Agent, agent_id, "review.view_review"), "trial" in request.GET
    reviews = agent.reviews.filter(reviewed_at__isnull=False).order_by("-reviewed_at")
    if not trial:
        reviews = reviews.filter(purpose=Call.Purpose.REAL)
    verdicts = [
        accuracy.Judgement(*row) for row in reviews.values_list(*accuracy.Judgement._fields)[:LATEST_REVIEWS]
    ]
    draft = agent.snapshot()
    names = draft.titles
    return agent_page(
        request,
        "review/accuracy.html",
        agent,
        title="Accuracy",
        tab="accuracy",
        trial=trial,
        reviews=len(verdicts),
        overall=accuracy.overall(verdicts),
        bands=accuracy.bands(verdicts),
        fewest=accuracy.FEWEST_FOR_A_FLOOR,
        floors=[
            (names.get(floor.step or "", "Any step"), names[floor.path.to], floor)
            for floor in accuracy.floors(draft.flow, verdicts)
        ],
    )
