"""Model providers, whose test is a small call."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import action

from calls.understanding.mind import Mind
from calls.understanding.trial import try_provider
from flows.web.admin import WorkspaceAdmin
from flows.web.api.waits import wait_for
from integrations.admin import SecretStaysPut
from integrations.models import Provider
from integrations.speech.accounts import Accounts
from integrations.speech.trial import try_account


class ProviderForm(SecretStaysPut):
    secret_field, address_field = "api_key", "base_url"
    needs = {"llm": ["base_url", "model"], "deepgram": ["api_key"], "elevenlabs": ["api_key", "voice"]}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "kind" in self.fields:
            self.fields["kind"].required = False
            # A saved one keeps its kind, or its key would go to another company.
            self.fields["kind"].disabled = not self.instance._state.adding

    def clean(self) -> Any:
        kind = self.cleaned_data["kind"] = self.cleaned_data.get("kind") or Provider.Kind.LLM
        for name in self.needs[kind]:
            if name not in self.errors and not self.cleaned_data.get(name):
                self.add_error(name, self.fields[name].error_messages["required"])
        if {"model", "base_url"} & set(self.changed_data):
            self.instance.tool_fault = ""
        return super().clean()


@admin.register(Provider)
class ProviderAdmin(WorkspaceAdmin):
    form = ProviderForm
    fields = [
        "name",
        "kind",
        "base_url",
        "api_key",
        "model",
        "effort",
        "starts_thinking",
        "voice",
        "is_default",
        "input_price",
        "output_price",
        "minute_price",
        "character_price",
    ]
    conditional_fields = {
        "voice": "kind == 'elevenlabs'",
        "effort": "kind == 'llm'",
        "starts_thinking": "kind == 'llm'",
        "input_price": "kind == 'llm'",
        "output_price": "kind == 'llm'",
        "minute_price": "kind == 'deepgram'",
        "character_price": "kind == 'elevenlabs'",
    }
    list_display = ["name", "kind", "base_url", "model", "is_default"]
    actions_submit_line = ["test"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("api_key")

    @action(description="Save and test", permissions=["change"])
    def test(self, request: HttpRequest, provider: Provider) -> None:
        vars(request)["provider_to_test"] = provider

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changeform_view(request, *args, **kwargs)
        # Only now, since the save's transaction mustn't wait for another server.
        if not (provider := vars(request).get("provider_to_test")):
            return response
        if provider.kind == Provider.Kind.LLM:
            trial = wait_for(try_provider, Mind.for_workspace(provider.workspace), provider.name)
            Provider.objects.filter(pk=provider.pk, model=provider.model).update(**trial.found)
            reports = trial.reports
        else:
            reports = wait_for(try_account, Accounts.of(provider.workspace_id), provider.name)
        for went_well, report in reports:
            messages.add_message(request, messages.SUCCESS if went_well else messages.ERROR, report)
        return redirect("admin:integrations_provider_change", provider.pk)

    def response_add(
        self, request: HttpRequest, obj: Provider, post_url_continue: Any = None
    ) -> HttpResponse:
        if "_addanother" in request.POST or "_popup" in request.POST:
            return super().response_add(request, obj, post_url_continue)
        messages.success(request, f"{obj} was added. Press “Save and test” to try it.")
        return redirect("admin:integrations_provider_change", obj.pk)
