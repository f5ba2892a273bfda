"""Model providers, whose test is a small call."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from calls.understanding.mind import Mind
from calls.understanding.trial import try_provider
from flows.web.admin import SaveAndTestAdmin
from flows.web.api.waits import wait_for
from flows.web.in_use import NamedByFlowsAdmin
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
class ProviderAdmin(NamedByFlowsAdmin, SaveAndTestAdmin):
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
    once_added = "{} was added. Press “Save and test” to try it."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("api_key")

    def try_out(self, provider: Provider) -> list[tuple[bool, str]]:
        if provider.kind != Provider.Kind.LLM:
            return wait_for(try_account, Accounts.of(provider.workspace_id), provider.name)
        trial = wait_for(try_provider, Mind.for_workspace(provider.workspace), provider.name)
        Provider.objects.filter(pk=provider.pk, model=provider.model).update(**trial.found)
        return trial.reports
