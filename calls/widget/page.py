"""The agent's page that gives the tag to paste."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from calls.widget import origins
from calls.widget.api import tag_of
from calls.widget.models import WidgetKey
from flows.spec.values import missing_variables
from flows.web.pages import agent_for, agent_page, log


class KeyForm(forms.ModelForm):
    origins = forms.CharField(
        label="Sites",
        widget=forms.Textarea({"rows": 2, "placeholder": "https://www.example.com"}),
        help_text="One on each line. It works nowhere else. https://*.example.com takes any subdomain.",
    )

    class Meta:
        model = WidgetKey
        fields = ["origins", "visitor_limit", "daily_limit"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.initial["origins"] = "\n".join(self.instance.origins or [])
        for field in self.fields.values():
            field.widget.attrs["class"] = "cp-input"

    def clean_origins(self) -> list[str]:
        return origins.read_all(self.cleaned_data["origins"].replace(",", " ").split())


def page(request: HttpRequest, agent_id: Any) -> HttpResponse:
    agent = agent_for(request, agent_id, to_change=request.method == "POST")
    keys = {str(key.pk): key for key in agent.widget_keys.all()} | {"new": WidgetKey(agent=agent)}
    sent = request.POST.get("which")
    every = {
        which: KeyForm(request.POST if which == sent else None, instance=key, auto_id=f"{which}-%s")
        for which, key in keys.items()
    }
    if request.method == "POST":
        if sent not in keys:
            messages.warning(request, "That key has been deleted.")
        elif "delete" in request.POST and sent != "new":
            log(request, agent, f"Deleted the widget key for {', '.join(keys[sent].origins)}.")
            keys[sent].delete()
        elif every[sent].is_valid():
            log(request, agent, f"Saved the widget key for {', '.join(every[sent].save().origins)}.")
            messages.success(request, "Saved.")
        if sent not in keys or "delete" in request.POST or every[sent].is_valid():
            return redirect("widget-keys", agent.pk)
    flow = agent.published.flow if agent.published else None
    rows = [
        {
            "which": which,
            "form": form,
            "tag": "" if which == "new" else tag_of(keys[which], request),
            "lacks": missing_variables(flow, keys[which].data) if flow else [],
        }
        for which, form in every.items()
    ]
    return agent_page(request, "widget/keys.html", agent, title="Widget", rows=rows)
