from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.decorators import display

from flows.web.in_use import NamedByFlowsAdmin
from integrations.models import Credential


class SecretStaysPut(forms.ModelForm):
    """Staff can't read a stored secret, so they mustn't be able to send it somewhere new either."""

    secret_field: str
    address_field: str

    def clean(self) -> Any:
        is_kept = self.initial.get(self.secret_field) and self.secret_field not in self.changed_data
        if is_kept and self.address_field in self.changed_data:
            self.add_error(self.secret_field, "Enter it again, since you are changing where it is sent.")
        return super().clean()


class CredentialForm(SecretStaysPut):
    secret_field, address_field = "secret", "hosts"


@admin.register(Credential)
class CredentialAdmin(NamedByFlowsAdmin):
    form = CredentialForm
    fields = ["name", "kind", "header", "parameter", "username", "secret", "hosts"]
    conditional_fields = {
        "header": "kind == 'header'",
        "parameter": "kind == 'query'",
        "username": "kind == 'basic'",
    }
    list_display = ["name", "kind", "sent_to"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("secret")

    @display(description="May be sent to")
    def sent_to(self, credential: Credential) -> str:
        return ", ".join(credential.host_list) or "Nowhere, until it has hosts"
