"""The pages that edit a draft. Each changes the whole document, and saves it through Check."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from unfold.widgets import UnfoldAdminFileFieldWidget

from flows.admin import inputs
from flows.admin.flow_forms import WHENS, FlowForm, PathForm, ToolForm
from flows.admin.parts import Document, PartForm
from flows.admin.step_form import KINDS, StepForm, remove_step
from flows.files import FILE_BYTES, FileError, read_json
from flows.models import Agent, StaleRevision
from flows.spec import FlowError


@dataclass
class Editing:
    """One request to edit an agent."""

    request: HttpRequest
    agent: Agent
    document: Document

    @property
    def data(self) -> Any:
        return self.request.POST if self.request.method == "POST" else None

    def kind(self, known: dict[str, Any], default: str) -> str:
        if (kind := self.request.GET.get("kind", default)) not in known:
            raise Http404
        return kind

    def respond(
        self, form: PartForm, title: str, remove: Callable[[], Any] | None = None, **more: Any
    ) -> HttpResponse:
        page, refused = admin.site.get_model_admin(Agent), []
        if self.data is not None:
            deleting = bool(remove and "_delete" in self.data)
            try:
                if remove and deleting:
                    remove()
                if form.is_valid() or (deleting and "revision" not in form.errors):
                    self.agent.save_flow(
                        self.document if deleting else form.apply(), form.cleaned_data["revision"]
                    )
                    page.log_change(
                        self.request, self.agent, f"{'Deleted' if deleting else 'Saved'}: {title}"
                    )
                    messages.success(
                        self.request, "Deleted from the draft." if deleting else "The draft is saved."
                    )
                    return redirect("admin:flows_agent_change", self.agent.pk)
            except FlowError as error:
                refused = [str(finding) for finding in error.report.errors]
            except StaleRevision as error:
                refused = [f"{error} What you typed is still below: copy it, and open this page afresh."]
        context = {
            **admin.site.each_context(self.request),
            "opts": page.opts,
            "original": self.agent,
            "title": title,
            "form": form,
            "refused": refused,
            "can_delete": remove is not None,
            "back": reverse("admin:flows_agent_change", args=[self.agent.pk]),
            **more,
        }
        return TemplateResponse(self.request, "admin/flows/form.html", context)


def _index(items: list[Document], key: str, name: str | None) -> int | None:
    if name is None:
        return None
    if (found := next((at for at, item in enumerate(items) if item[key] == name), None)) is None:
        raise Http404
    return found


def _list(owner: Document, key: str) -> list[Document]:
    owner[key] = owner.get(key) or []
    return owner[key]


def _remover(items: list[Document], index: int | None) -> Callable[[], Any] | None:
    return None if index is None else lambda: items.pop(index)


def edit_step(edit: Editing, step: str | None = None) -> HttpResponse:
    steps = edit.document["steps"]
    index = _index(steps, "id", step)
    kind = edit.kind(KINDS, "reply" if index is None else steps[index]["kind"])
    form = StepForm(edit.data, edit.document, index, kind, edit.agent.revision)
    remove = None if index is None else partial(remove_step, edit.document, index)
    title, also = f"Step {step}" if step else "New step", ", with the paths that lead to it"
    return edit.respond(form, title, remove, kinds=KINDS, kind=kind, also=also)


def edit_path(edit: Editing, step: str | None = None, path: str | None = None) -> HttpResponse:
    at = _index(edit.document["steps"], "id", step)
    paths = _list(edit.document, "global_paths") if at is None else _list(edit.document["steps"][at], "paths")
    index = _index(paths, "id", path)
    kinds = {name: about for name, about in WHENS.items() if step or name != "always"}
    when = edit.kind(kinds, "ai" if index is None else paths[index]["when"])
    form = PathForm(edit.data, edit.document, paths, index, when, edit.agent.revision)
    title = f"Path from {step}" if step else "Global path"
    return edit.respond(form, title, _remover(paths, index), kinds=kinds, kind=when)


def edit_tool(edit: Editing, tool: str | None = None) -> HttpResponse:
    tools = _list(edit.document, "tools")
    index = _index(tools, "name", tool)
    form = ToolForm(edit.data, edit.document, tools, index, edit.agent.revision)
    return edit.respond(form, f"Tool {tool}" if tool else "New tool", _remover(tools, index))


def edit_settings(edit: Editing) -> HttpResponse:
    return edit.respond(FlowForm(edit.data, edit.document, edit.agent.revision), "Settings")


class FlowFile(forms.FileField):
    def __init__(self, label: str, about: str) -> None:
        super().__init__(label=label, help_text=about, required=False, widget=UnfoldAdminFileFieldWidget)

    def clean(self, data: Any, initial: Any = None) -> Any:
        if not (upload := super().clean(data)):
            return None
        try:
            flow = read_json(upload.read(FILE_BYTES + 1))
        except FileError as error:
            raise forms.ValidationError(str(error)) from None
        if not isinstance(flow, dict) or not flow:
            raise forms.ValidationError("A flow must be a JSON object, with format, name and steps.")
        return flow


class JsonForm(PartForm):
    def __init__(self, edit: Editing) -> None:
        super().__init__(edit.data, edit.document, {}, edit.agent.revision)
        self.files = edit.request.FILES
        self.section()
        self.ask(
            "file", FlowFile("Import a file", "It replaces the draft. Published versions stay as they are.")
        )
        self.ask("flow", inputs.Json("Or edit the flow here", rows=28), edit.document)

    def apply(self) -> Any:
        return self.cleaned_data["file"] or self.cleaned_data["flow"]


def edit_json(edit: Editing) -> HttpResponse:
    return edit.respond(JsonForm(edit), "Import or edit JSON")
