from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import NoReverseMatch, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from unfold.widgets import UnfoldAdminSelectWidget

from flows import setup
from flows.admin import editing, inputs
from flows.admin.base import WorkspaceAdmin, only_workspace
from flows.admin.outline import by_message, changes, outline
from flows.models import Agent, StaleRevision, Workspace
from flows.spec import FlowError, check

BLANK = {
    "format": 1,
    "name": "New agent",
    "welcome": "Hello, how can I help?",
    "steps": [
        {
            "id": "help",
            "kind": "reply",
            "instructions": "Find out what the caller needs, and help them.",
            "samples": "Could you tell me a little more?",
            "paths": [{"to": "goodbye", "when": "ai", "condition": "The caller needs nothing more."}],
        },
        {"id": "goodbye", "kind": "end", "line": "Thank you. Goodbye."},
    ],
}


def agent_links(agent: Agent) -> dict[str, str]:
    """The playground and the canvas, which other apps provide."""
    links = {}
    for name in ("playground", "canvas"):
        try:
            links[name] = reverse(name, args=[agent.pk])
        except NoReverseMatch:
            continue
    return links


class NewAgentForm(forms.Form):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(*((request.POST, request.FILES) if request.method == "POST" else ()))
        self.examples = setup.examples()
        if only_workspace(request) is None:
            own = Workspace.for_user(request.user)
            self.fields["workspace"] = forms.ModelChoiceField(own, widget=UnfoldAdminSelectWidget)
        starts = [("", "A blank flow"), *((key, flow["name"]) for key, flow in self.examples.items())]
        self.fields["name"] = inputs.text("Name", "Leave it empty to keep the example's or the file's.")
        self.fields["example"] = inputs.choice("Start from", starts)
        self.fields["file"] = editing.FlowFile("Or import a file", "A flow's JSON, as Export gives it.")

    def sections(self) -> list[dict[str, Any]]:
        return [{"fields": list(self)}]

    def flow(self) -> dict[str, Any]:
        given = self.cleaned_data
        flow = given["file"] or self.examples.get(given["example"], BLANK)
        return flow | {"name": given["name"]} if given["name"] else flow


@admin.register(Agent)
class AgentAdmin(WorkspaceAdmin):
    list_display = ["name", "status", "updated_at", "open_in"]
    list_select_related = ["published", "workspace"]
    search_fields = ["name"]

    @admin.display(description="Published")
    def status(self, agent: Agent) -> str:
        if agent.published is None:
            return format_html('<span class="cp-tag">{}</span>', "Not published")
        newer = "" if agent.published.revision == agent.revision else "The draft has been edited since"
        return format_html(
            '<span class="cp-tag cp-good">{}</span> <span class="cp-quiet">{}</span>', agent.published, newer
        )

    @admin.display(description="")
    def open_in(self, agent: Agent) -> str:
        links = ((url, name.capitalize()) for name, url in agent_links(agent).items())
        return format_html_join(" · ", '<a class="cp-link" href="{}">{}</a>', links)

    def get_urls(self) -> list[Any]:
        edits: list[tuple[str, str, Callable[..., HttpResponse]]] = [
            ("settings/", "settings", editing.edit_settings),
            ("json/", "json", editing.edit_json),
            ("new-step/", "step", editing.edit_step),
            ("steps/<step>/", "step", editing.edit_step),
            ("steps/<step>/new-path/", "path", editing.edit_path),
            ("steps/<step>/paths/<path>/", "path", editing.edit_path),
            ("new-path/", "global_path", editing.edit_path),
            ("paths/<path>/", "global_path", editing.edit_path),
            ("new-tool/", "tool", editing.edit_tool),
            ("tools/<tool>/", "tool", editing.edit_tool),
        ]
        views: list[tuple[str, str, Callable[..., HttpResponse]]] = [
            *((route, name, self._editor(view)) for route, name, view in edits),
            ("publish/", "publish", self.publish_view),
            ("export/", "export", self.export_view),
            ("versions/<int:number>/export/", "export", self.export_view),
            ("versions/<int:number>/restore/", "restore", self.restore_view),
        ]
        wrap = self.admin_site.admin_view
        own = [
            path(f"<uuid:pk>/{route}", wrap(view), name=f"flows_agent_{name}") for route, name, view in views
        ]
        return own + super().get_urls()

    def _agent(self, request: HttpRequest, pk: Any, *, to_change: bool) -> Agent:
        if not (self.has_change_permission if to_change else self.has_view_permission)(request):
            raise PermissionDenied
        if (agent := self.get_object(request, str(pk))) is None:
            raise Http404
        return agent

    def _editor(self, view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        def edit(request: HttpRequest, pk: Any, **names: str) -> HttpResponse:
            agent = self._agent(request, pk, to_change=True)
            return view(editing.Editing(request, agent, agent.document()), **names)

        return edit

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, f"admin/flows/{template}.html", shared | context)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form, refused = NewAgentForm(request), []
        if form.is_valid():
            agent = Agent(workspace=only_workspace(request) or form.cleaned_data["workspace"])
            try:
                agent.save_flow(form.flow())
            except FlowError as error:
                refused = [str(finding) for finding in error.report.errors]
            else:
                self.log_addition(request, agent, "Created.")
                return redirect("admin:flows_agent_change", agent.pk)
        back = reverse("admin:flows_agent_changelist")
        return self._page(request, "form", title="New agent", form=form, refused=refused, back=back)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        agent = self._agent(request, object_id, to_change=False)
        document = agent.document()
        report = check(document)
        return self._page(
            request,
            "agent",
            title=agent.name,
            original=agent,
            report=report,
            links=agent_links(agent),
            lacking=by_message(agent.install_warnings(report.flow)) if report.flow else [],
            changes=changes(agent.published.document, document) if agent.published else [],
            versions=agent.published_versions().select_related("published_by").defer("document")[:50],
            can_change=self.has_change_permission(request),
            can_delete=self.has_delete_permission(request),
            **(outline(report.flow, report.warnings) if report.flow else {}),
        )

    def publish_view(self, request: HttpRequest, pk: Any) -> HttpResponse:
        agent = self._agent(request, pk, to_change=True)
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        note, seen = request.POST.get("note", "").replace("\0", "")[:500], request.POST.get("revision", "")
        try:
            version = agent.publish(
                note, request.user, int(seen) if seen.isdecimal() and len(seen) < 10 else None
            )
        except StaleRevision as error:
            messages.error(request, f"Nothing was published. {error} Look it over, and publish again.")
        else:
            self.log_change(request, agent, f"Published version {version.number}.")
            messages.success(request, f"{version} is published. New calls use it.")
        return redirect("admin:flows_agent_change", pk)

    def export_view(self, request: HttpRequest, pk: Any, number: int | None = None) -> HttpResponse:
        agent = self._agent(request, pk, to_change=False)
        document = (
            agent.document() if number is None else get_object_or_404(agent.versions, number=number).document
        )
        name = (slugify(agent.name, allow_unicode=True) or "flow") + (f"-v{number}" if number else "")
        headers = {"Content-Disposition": content_disposition_header(True, f"{name}.json")}
        return HttpResponse(inputs.pretty(document) + "\n", content_type="application/json", headers=headers)

    def restore_view(self, request: HttpRequest, pk: Any, number: int) -> HttpResponse:
        agent = self._agent(request, pk, to_change=True)
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        agent.save_flow(get_object_or_404(agent.versions, number=number).document)
        self.log_change(request, agent, f"Restored version {number} as the draft.")
        messages.success(request, f"The draft is now as version {number} was. Publish it to use it on calls.")
        return redirect("admin:flows_agent_change", pk)
