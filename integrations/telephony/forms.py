"""Checking a carrier's own settings and a number's carrier, alike in the admin and the API."""

from collections.abc import Mapping
from typing import Any

from django import forms

from flows.spec.limits import data_fault
from flows.spec.values import find_zone, without_blanks
from flows.web.api.waits import release_connection
from integrations.telephony.base import CarrierError
from integrations.telephony.driver import secret_names
from integrations.telephony.models import Carrier, Number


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


def try_settings(carrier: Carrier) -> tuple[bool, str]:
    """Whether they work, and what was found."""
    release_connection()
    try:
        return True, carrier.driver.test()
    except CarrierError as error:
        return False, str(error)


def check_move(number: Number, carrier: Carrier) -> None:
    """A campaign is a rehearsal or real by its numbers' carriers, and stays what it was when it started."""
    if number._state.adding or carrier.is_real == number.carrier.is_real:
        return
    if campaign := number.campaigns.filter(status__in=["scheduled", "running", "paused"]).first():
        harm = "ring its contacts for real" if carrier.is_real else "make up its contacts' answers"
        raise forms.ValidationError(
            f"The campaign “{campaign}” calls from this number, and on that carrier it would {harm}. "
            "Let it finish or cancel it first."
        )


def checked_data(data: dict[str, Any]) -> dict[str, Any]:
    """A number's own. With data that no call can have, every caller would be turned away."""
    if fault := data_fault(data):
        raise forms.ValidationError(f"The data {fault}.")
    if (zone := without_blanks(data).get("timezone")) is not None and not find_zone(zone):
        raise forms.ValidationError("Its timezone isn't a time zone. Use a name like Asia/Kolkata.")
    return data
