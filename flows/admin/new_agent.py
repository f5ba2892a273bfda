"""Where a draft comes from: a blank flow, a prompt, an example or a file."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from flows import setup
from flows.base.files import FILE_BYTES, FileError, read_json
from flows.canvas import history
from flows.convert import Converted, ConvertError, convert
from flows.models import Agent, Workspace
from flows.spec import FlowError
from flows.web.forms.workspaces import only_workspace
from flows.web.inputs import LongText
from flows.web.pages import agent_for, agent_page, log

STARTS = [
    ("blank", "A blank flow", "Draw the steps yourself.", "draw"),
    ("example", "An example", "Change one that already works.", "lightbulb"),
    ("prompt", "A single prompt", "One step, in which the AI follows your instructions.", "auto_awesome"),
    ("file", "A file", "Import from Bolna, Retell, Vapi or Callpath.", "upload"),
]


class FlowFile(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> Converted | None:
        try:
            return convert(read_json(file.read(FILE_BYTES + 1))) if (file := super().clean(data)) else None
        except (FileError, ConvertError) as error:
            raise forms.ValidationError(str(error).splitlines()) from None


class FlowFileForm(forms.Form):
    file = FlowFile(allow_empty_file=True, error_messages={"required": "Choose a file."})


class NewAgentForm(forms.Form):
    start = forms.ChoiceField(choices=[start[:2] for start in STARTS], initial="blank")
    name = forms.CharField(required=False, max_length=200)
    example = forms.ChoiceField()
    prompt = LongText(error_messages={"required": "Write the prompt."})
    welcome = LongText(required=False)
    file = FlowFileForm.base_fields["file"]

    def __init__(self, request: HttpRequest) -> None:
        posted = (request.POST, request.FILES) if request.method == "POST" else ()
        super().__init__(*posted, initial={"start": request.GET.get("start", "blank")})  # type: ignore[misc]
        self.examples = setup.examples()
        self.fields["example"] = forms.ChoiceField(choices=[(k, v["name"]) for k, v in self.examples.items()])
        if only_workspace(request) is None:
            self.fields["workspace"] = forms.ModelChoiceField(Workspace.for_user(request.user))
        for name in {"example", "prompt", "file"} - {self.data.get("start")}:
            self.fields[name].required, self.fields[name].disabled = False, self.is_bound

    def flow(self) -> dict[str, Any]:
        given = self.cleaned_data
        flow: dict[str, Any] = {"format": 1, "name": "New agent"}
        match given["start"]:
            case "file":
                flow = given["file"].flow
            case "example":
                flow = self.examples[given["example"]]
            case "prompt":
                flow |= {"welcome": given["welcome"]} if given["welcome"] else {"opening": "speak"}
                flow["steps"] = [
                    {"id": "talk", "kind": "reply", "title": "Talk", "instructions": given["prompt"]}
                ]
            case _:
                flow["steps"] = [{"id": "greet", "kind": "reply", "title": "Greet"}]
        return flow | {"name": given["name"] or flow["name"]}


def new_agent(request: HttpRequest) -> HttpResponse:
    agents = admin.site.get_model_admin(Agent)
    if not agents.has_add_permission(request):
        raise PermissionDenied
    form = NewAgentForm(request)
    if form.is_valid():
        agent = Agent(workspace=only_workspace(request) or form.cleaned_data["workspace"])
        try:
            if form.cleaned_data["start"] == "example":
                agent = setup.add_example(agent.workspace, form.flow())
            else:
                agent.save_flow(form.flow())
        except FlowError as error:
            form.add_error(None, str(error))
        else:
            converted = form.cleaned_data["file"]
            agents.log_addition(
                request, agent, history.import_message(converted) if converted else "Created."
            )
            return _imported(request, agent, converted) if converted else redirect("canvas", agent.pk)
    return agent_page(request, "admin/flows/new.html", None, title="New agent", form=form, starts=STARTS)


def import_over(request: HttpRequest, pk: Any) -> HttpResponse:
    agent = agent_for(request, pk, to_change=True)
    form = FlowFileForm(request.POST, request.FILES) if request.method == "POST" else FlowFileForm()
    if not form.is_valid():
        return agent_page(request, "admin/flows/import.html", agent, title="Import", form=form)
    converted = form.cleaned_data["file"]
    # It stays the same agent: to staff, and to the flows and files that name its slug.
    own = {key: value for key, value in agent.snapshot().document.items() if key in ("name", "slug")}
    try:
        agent.save_flow({key: value for key, value in converted.flow.items() if key != "slug"} | own)
    except FlowError as error:
        form.add_error("file", str(error).splitlines())
        return agent_page(request, "admin/flows/import.html", agent, title="Import", form=form)
    log(request, agent, history.import_message(converted))
    return _imported(request, agent, converted)


def _imported(request: HttpRequest, agent: Agent, converted: Converted) -> HttpResponse:
    count = len(converted.notes)
    notes = f" Read the {count} note{pluralize(count)} under Check before you publish." if count else ""
    messages.success(request, f"Imported from {converted.platform.title()}.{notes}")
    return redirect(reverse("canvas", args=[agent.pk]) + ("#check" if count else ""))
