from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from calls.review import replays
from calls.review.models import Replay, ReplayedCall
from flows.models import Agent
from flows.web.pages import agent_page, log, need, own_row

PAGE = 50


class ReplayForm(forms.Form):
    limit = forms.IntegerField(
        label="Calls", min_value=1, max_value=replays.MOST_CALLS, initial=replays.USUAL_CALLS, required=False
    )
    playground = forms.BooleanField(required=False)


def listing(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.view_replay")
    form = ReplayForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        need(request, "review.add_replay")
    if form.is_valid():
        given = form.cleaned_data
        limit = given["limit"] or replays.USUAL_CALLS
        replay = replays.start(agent, limit=limit, playground=given["playground"], by=request.user)
        log(request, agent, f"Started the replay {replay.pk}.")
        return redirect("review-replay", agent.pk, replay.pk)
    # Replays of one draft share its row, so it is compared with today's only once.
    drafts = Prefetch("version", agent.versions.all())
    past = agent.replays.select_related("started_by").prefetch_related(drafts)[: replays.KEPT]
    return agent_page(
        request, "review/replays.html", agent, title="Replays", tab="replays", form=form, replays=past
    )


@require_safe
def one(request: HttpRequest, agent_id: Any, replay_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.view_replay")
    replay = get_object_or_404(agent.replays, pk=replay_id)
    changed = Paginator(changes(replay), PAGE).get_page(request.GET.get("page"))
    skipped = replay.rows.filter(result=ReplayedCall.Result.SKIPPED).order_by("reason", "pk")
    return agent_page(
        request,
        "review/replay.html",
        agent,
        title="Replay",
        tab="replays",
        replay=replay,
        tally=replay.tally(),
        page=changed,
        changed=titled(replay, changed),
        skipped=skipped.values("call_id", "reason"),
    )


def changes(replay: Replay) -> Any:
    return replay.rows.filter(result=ReplayedCall.Result.CHANGED).prefetch_related("call__version")


def titled(replay: Replay, rows: Any) -> list[dict[str, Any]]:
    """Each side's steps by the titles that they have on that side."""
    found = []
    for row in rows:
        sides = []
        for label, went, version in (("Was", row.was, row.call.version), ("Now", row.now, replay.version)):
            names = version.titles
            sides.append(
                went | {"label": label, "from": names.get(went["from"]), "to": names.get(went["to"])}
            )
        found.append({"call": row.call, "turn": row.turn, "words": row.words, "sides": sides})
    return found
