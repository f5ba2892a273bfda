"""Test callers: starting a round, its report, and one caller's transcript."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from calls.review.callers import described, rounds
from calls.review.callers.described import Persona
from calls.review.callers.plans import Target, name_of
from calls.review.models import CallerRound, CallerRun
from calls.understanding.providers import Providers
from flows.models import Agent
from flows.spec.names import SENT
from flows.spec.values import missing_variables
from flows.web.inputs import JsonObject
from flows.web.pages import agent_page, log, need, own_row

VIEW, START = "review.view_callerround", "review.add_callerround"


def _text(rows: int, placeholder: str) -> forms.Textarea:
    return forms.Textarea({"class": "cp-input", "rows": rows, "placeholder": placeholder, "dir": "auto"})


class PersonaForm(forms.Form):
    caller = forms.CharField(
        label="Who is calling?",
        max_length=described.MOST_CHARACTERS,
        widget=_text(3, "Maya Ortiz, a regular guest. She is driving, and isn't sure how many are coming."),
    )
    goal = forms.CharField(
        label="What do they want?",
        max_length=described.MOST_CHARACTERS,
        widget=_text(2, "To book a table for Friday evening."),
    )
    count = forms.IntegerField(
        label="Callers",
        min_value=1,
        max_value=described.MOST_CALLERS,
        initial=described.USUAL_CALLERS,
        widget=forms.NumberInput({"class": "cp-input"}),
    )
    channel = forms.ChoiceField(
        label="As a",
        choices=[("voice", "Phone call"), ("chat", "Chat")],
        widget=forms.Select({"class": "cp-input"}),
    )
    call_data = JsonObject("The call's data, as JSON", '{"name": "Maya Ortiz"}')


def listing(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, VIEW)
    if is_sent := request.method == "POST":
        need(request, START)
    flow = agent.snapshot().flow
    past = list(agent.caller_rounds.select_related("version", "started_by").defer("version__document"))
    last: dict[str, Any] = next((each.persona for each in past if each.persona), {})
    data = last.get("data") or dict.fromkeys((n.removeprefix(SENT) for n in missing_variables(flow, {})), "")
    is_described = is_sent and "paths" not in request.POST
    form = PersonaForm(request.POST if is_described else None, initial=last | {"call_data": data})
    if is_sent and (not is_described or form.is_valid()):
        given = dict(form.cleaned_data) if is_described else {}
        count, data = given.pop("count", 0), given.pop("call_data", {})
        try:
            made = rounds.start(agent, Persona(**given, data=data) if given else None, count, request.user)
        except rounds.CannotStart as error:
            messages.error(request, str(error))
        else:
            log(request, agent, f"Started the test callers {made.pk}.")
            return redirect("review-round", agent.pk, made.pk)
    llm = described.llm_for(flow, Providers.of(agent.workspace))
    context = {
        "form": form,
        "rounds": past,
        "model": llm and llm.model,
        "paths": len(flow.paths_with_parts()),
    }
    return agent_page(request, "review/callers.html", agent, title="Test callers", tab="callers", **context)


@require_safe
def one(request: HttpRequest, agent_id: Any, round_id: Any) -> HttpResponse:
    agent, round = _round(request, agent_id, round_id, VIEW)
    report = rounds.summed(round)
    for run in report["runs"]:
        _name(run, round)
    unreached = report["unreached"]
    context = {
        "round": round,
        "report": report,
        "missed": [
            ("Paths that no caller took", [each for each in unreached if each["path"]]),
            ("Steps that no caller came to", [each for each in unreached if not each["path"]]),
        ],
        "unsaved": _unsaved(round).count(),
    }
    return agent_page(request, "review/round.html", agent, title="Test callers", tab="callers", **context)


@require_POST
def stop(request: HttpRequest, agent_id: Any, round_id: Any) -> HttpResponse:
    agent, round = _round(request, agent_id, round_id, START)
    if rounds.stop(agent.caller_rounds.filter(pk=round.pk), f"{request.user} stopped them."):
        log(request, agent, f"Stopped the test callers {round.pk}.")
    return redirect("review-round", agent.pk, round.pk)


@require_POST
def save_all(request: HttpRequest, agent_id: Any, round_id: Any) -> HttpResponse:
    agent, round = _round(request, agent_id, round_id, VIEW, "review.add_agenttest")
    if added := sum(rounds.save_as_test(run)[1] for run in _unsaved(round)):
        log(request, agent, f"Added {added} tests from the test callers {round.pk}.")
        messages.success(request, f"{added} caller{' is' if added == 1 else 's are'} saved as tests.")
    return redirect("review-tests", agent.pk)


def run(request: HttpRequest, agent_id: Any, round_id: Any, run_id: Any) -> HttpResponse:
    agent, round = _round(request, agent_id, round_id, VIEW)
    run = get_object_or_404(round.runs, pk=run_id)
    if request.method == "POST":
        need(request, "review.add_agenttest")
        test, is_new = rounds.save_as_test(run)
        if not test:
            messages.error(request, rounds.NO_TEST)
            return redirect("review-run", agent.pk, round.pk, run.pk)
        if is_new:
            log(request, agent, f"Added the test {test.pk}.")
        if is_new and (warning := _warning(agent, run)):
            messages.warning(request, warning)
        return redirect("review-test", agent.pk, test.pk)
    _name(run, round)
    names = round.version.titles
    story = [each | {key: names.get(each.get(key)) for key in ("step", "to")} for each in run.story]
    context = {"round": round, "run": run, "story": story, "route": [names[step] for step in run.route]}
    return agent_page(request, "review/run.html", agent, title="Test caller", tab="callers", **context)


def _round(
    request: HttpRequest, agent_id: Any, round_id: Any, *permissions: str
) -> tuple[Agent, CallerRound]:
    agent = own_row(request, Agent, agent_id, *permissions)
    return agent, get_object_or_404(agent.caller_rounds, pk=round_id)


def _unsaved(round: CallerRound) -> Any:
    return (
        round.runs.filter(result=CallerRun.Result.FINISHED, test=None).exclude(scenario=None).defer("story")
    )


def _name(run: Any, round: CallerRound) -> None:
    target = Target(run.target_kind, run.target)
    run.name = name_of(round.version.flow, target) if run.target_kind else str(run)
    run.stuck_title = round.version.titles.get(run.stuck_at)


def _warning(agent: Agent, run: CallerRun) -> str:
    if run.round.version.revision != agent.revision:
        return "The draft has been edited since this caller ran, so the test may fail."
    if run.outcome and "outcome" not in run.scenario["turns"][-1]["expect"]:
        return (
            "The test stops before the caller did, at something that it can't hold, such as a private value."
        )
    if run.result == CallerRun.Result.STUCK:
        return "The test expects what happened, though the caller got stuck. Edit it to expect what should."
    return ""
