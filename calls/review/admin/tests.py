"""An agent's tests: the list with its coverage, one test, and making one of a call."""

import json
from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from calls.models import Call
from calls.review import agent_tests, test_from_call
from calls.review.models import AgentTest
from calls.scenarios import ScenarioError, read_scenario
from flows.base.files import FileError, parse_json
from flows.models import Agent, Version
from flows.spec.limits import data_fault
from flows.web.pages import agent_page, json_download, log, need, own_row

ORDER = ["failed", "running", "not_run", "passed"]
BLANK = {"name": "", "channel": "chat", "turns": [{"connect": True}, {"say": "", "expect": {"step": ""}}]}


class Standing:
    """How an agent's tests stand on its draft."""

    def __init__(self, agent: Agent) -> None:
        self.draft: Version = agent.snapshot()
        self.tests: list[Any] = list(agent.tests.defer("story"))
        for test in self.tests:
            test.state = test.status(self.draft.revision)
        self.tests.sort(key=lambda test: ORDER.index(test.state))
        self.counts = Counter(test.state for test in self.tests)
        passed = [test for test in self.tests if test.state == "passed"]
        covered = {path for test in passed for path in test.paths}
        names, paths = self.draft.titles, self.draft.flow.paths_with_parts()
        self.paths = len(paths)
        self.uncovered: list[dict[str, Any]] = [
            {"step": names.get(step or "", "Any step"), "source": step, "to": names[path.to], "path": path}
            for step, path in paths
            if path.id not in covered
        ]
        self.covered = self.paths - len(self.uncovered)
        reached = {step for test in passed for step in test.steps}
        self.uncovered_steps = {step: title for step, title in names.items() if step not in reached}


@require_safe
def listing(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.view_agenttest")
    return agent_page(
        request, "review/tests.html", agent, title="Tests", tab="tests", standing=Standing(agent)
    )


@require_safe
def coverage(request: HttpRequest, agent_id: Any) -> HttpResponse:
    """For the canvas."""
    standing = Standing(own_row(request, Agent, agent_id, "review.view_agenttest"))
    return JsonResponse(
        {
            "revision": standing.draft.revision,
            "tests": len(standing.tests),
            "not_run": standing.counts["not_run"],
            "running": standing.counts["running"],
            "paths": standing.paths,
            "covered": standing.covered,
            "uncovered_steps": list(standing.uncovered_steps),
            "uncovered_paths": [each["path"].id for each in standing.uncovered],
        }
    )


@require_POST
def run(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.change_agenttest")
    if "unrun" in request.POST:
        agent_tests.queue(agent.tests.filter(due_at=None).exclude(revision=agent.revision))
        return HttpResponse(status=204)
    agent_tests.queue(agent.tests.all())
    return redirect("review-tests", agent.pk)


@require_safe
def export(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.view_agenttest", "flows.view_agent")
    if not agent.tests.exists():
        messages.warning(request, "There are no tests to export yet.")
        return redirect("review-tests", agent.pk)
    log(request, agent, "Exported its tests.")
    return json_download(f"{slugify(agent.name) or 'agent'}-tests", agent_tests.export(agent))


class ScenarioForm(forms.Form):
    scenario = forms.CharField(
        max_length=200_000,
        widget=forms.Textarea({"class": "cp-input cp-code", "rows": 22, "spellcheck": "false"}),
    )

    def clean_scenario(self) -> Any:
        try:
            document = parse_json(self.cleaned_data["scenario"], "The scenario")
            name = read_scenario(document).name
        except (FileError, ScenarioError) as error:
            raise forms.ValidationError(str(error)) from None
        if fault := data_fault(document):
            raise forms.ValidationError(f"The scenario {fault}.")
        if not name.strip():
            raise forms.ValidationError("Give it a name.")
        return document


def one(request: HttpRequest, agent_id: Any, test_id: Any = None) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.view_agenttest" if test_id else "review.add_agenttest")
    test = get_object_or_404(agent.tests, pk=test_id) if test_id else AgentTest(agent=agent, scenario=BLANK)
    text = json.dumps(test.scenario, ensure_ascii=False, indent=2)
    form = ScenarioForm(request.POST if request.method == "POST" else None, initial={"scenario": text})
    if form.is_bound and test_id:
        need(request, "review.change_agenttest")
    if form.is_valid():
        test.scenario, test.revision = form.cleaned_data["scenario"], None
        test.save()
        agent_tests.queue(agent.tests.filter(pk=test.pk))
        log(request, agent, f"{'Edited' if test_id else 'Added'} the test {test.pk}.")
        return redirect("review-test", agent.pk, test.pk)
    names = agent.snapshot().titles
    story = [each | {key: names.get(each.get(key)) for key in ("step", "to")} for each in test.story]
    context = {"test": test, "state": test.status(agent.revision), "story": story, "is_new": not test_id}
    return agent_page(request, "review/test.html", agent, title="Test", tab="tests", form=form, **context)


@require_POST
def delete(request: HttpRequest, agent_id: Any, test_id: Any) -> HttpResponse:
    agent = own_row(request, Agent, agent_id, "review.delete_agenttest")
    get_object_or_404(agent.tests, pk=test_id).delete()
    log(request, agent, f"Deleted the test {test_id}.")
    messages.success(request, "The test is deleted.")
    return redirect("review-tests", agent.pk)


class SaveForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"class": "cp-input", "autofocus": True}))
    assume_models = forms.BooleanField(required=False)


def from_call(request: HttpRequest, call_id: Any) -> HttpResponse:
    call = own_row(request, Call, call_id, "review.add_agenttest", "calls.view_call")
    name = f"{call}, which ends as {call.outcome}" if call.outcome else str(call)
    form = SaveForm(request.POST if request.method == "POST" else None, initial={"name": name})
    if form.is_valid():
        try:
            saved = test_from_call.of_call(call, **form.cleaned_data)
        except test_from_call.CannotSave as error:
            form.add_error(None, f"This call can't become a test. {error}")
        else:
            test = AgentTest.objects.create(agent=call.agent, call=call, scenario=saved.scenario)
            agent_tests.queue(call.tests.filter(pk=test.pk))
            log(request, call.agent, f"Added the test {test.pk}.")
            if saved.cut_short:
                messages.warning(request, f"The test stops before the call did. {saved.cut_short}")
            return redirect("review-test", call.agent_id, test.pk)
    return agent_page(
        request, "review/save.html", call.agent, title="Save as a test", tab="tests", form=form, call=call
    )
