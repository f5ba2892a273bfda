"""The Publish page: what would change, what Check and the tests say, and the note."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from flows.base.wiring import wired
from flows.canvas.difference import difference
from flows.canvas.parts import alike
from flows.models import StaleRevision, TestsFail
from flows.models.older_copies import older_copies
from flows.spec import Finding, FlowError
from flows.spec.parts import outermost
from flows.web.pages import agent_for, agent_page, log


class PublishForm(forms.Form):
    note = forms.CharField(required=False, max_length=500)
    revision = forms.IntegerField(required=False)
    override = forms.BooleanField(required=False)


def publish(request: HttpRequest, pk: Any) -> HttpResponse:
    agent = agent_for(request, pk, to_change=True)
    form = PublishForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            version = wired("publish")(agent, by=request.user, **form.cleaned_data)
        except StaleRevision:
            form.add_error(None, "The draft has been saved again since you opened this page. Look it over.")
        except FlowError:
            form.add_error(None, "The draft has errors, which are listed below. Mend them first.")
        except TestsFail as error:
            form.add_error(None, str(error))
        else:
            log(request, agent, f"Published version {version.number}.")
            messages.success(request, f"{version} is published. New calls use it.")
            if older := older_copies(agent, version.number):
                names = ", ".join(copy.agent.name for copy in older)
                messages.warning(request, f"These hold an older copy of it until you publish them: {names}.")
            return redirect("canvas", pk)
    document = agent.document()
    report, live = agent.check_flow(document, to_publish=True), agent.published
    frozen = report.frozen if report.frozen and document.get("parts") else document
    is_live = live and alike(live.document, frozen)
    lacking = agent.install_warnings(report.flow) if report.flow else []
    return agent_page(
        request,
        "admin/flows/publish.html",
        agent,
        title="Publish",
        form=form,
        is_live=is_live,
        changes=difference(live.document, frozen) if live else [],
        older_copies=older_copies(agent, (live.number or 0) + (not is_live)) if live else [],
        warnings=_by_message([*report.errors, *report.warnings, *lacking], document),
    )


def _by_message(findings: list[Finding], document: dict[str, Any]) -> list[tuple[str, str]]:
    """Each message once, with the steps that it is about."""
    titles = {step["id"]: step.get("title") or step["id"] for step in document["steps"]}
    steps: dict[str, list[str]] = {}
    for finding in findings:
        step = outermost(finding.step or "")
        steps.setdefault(finding.message, []).extend([titles[step]] if step in titles else [])
    return [(", ".join(names), message) for message, names in steps.items()]
