"""Checking a carrier's own settings, alike in the admin and the API."""

from collections.abc import Mapping
from typing import Any

from django import forms

from integrations.secrets import SecretFormField
from integrations.telephony.models import Carrier


def secret_names(form: type[forms.Form]) -> list[str]:
    return [name for name, field in form.base_fields.items() if isinstance(field, SecretFormField)]


def settings_form(carrier: Carrier, data: Mapping[str, Any] | None) -> forms.Form:
    """Nobody can read a stored secret, so nobody may send it to a new address without giving it again."""
    stored, kind = carrier.config, type(carrier.driver).form
    form = kind(data, initial=stored)
    if form.is_valid() and not carrier._state.adding and "base_url" in form.fields:
        moved = (form.cleaned_data["base_url"] or form.fields["base_url"].initial) != stored["base_url"]
        for name in secret_names(kind):
            if moved and name not in form.changed_data:
                form.add_error(name, "Enter it again, since you are changing the carrier's address.")
    return form
