from typing import Any, ClassVar

from django import forms

from calls.models import Call
from calls.phone.rehearsal import scripts, stage
from integrations.telephony.base import CarrierError, Fate, Handover, PhoneCall, Progress, Report
from integrations.telephony.driver import Driver
from integrations.telephony.models import Carrier


class ScriptField(forms.CharField):
    widget = forms.Textarea

    def validate(self, value: Any) -> None:
        try:
            scripts.read(value or scripts.DEFAULT)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class RehearsalForm(forms.Form):
    callers = ScriptField(
        max_length=100_000,
        required=False,
        initial=scripts.DEFAULT,
        help_text=(
            "Each caller begins with # and a name, then has one line a turn, and hangs up when they run out. "
            "A number gets the caller whose digits it ends in, or else one drawn by share. Actions: [busy], "
            "[no answer], [invalid number], [mailbox], [keys 12#], [silence], [hang up], and [agree], which "
            "gives a fitting answer to every question that is left."
        ),
    )


class Rehearsal(Driver):
    title: ClassVar[str] = "Rehearsal (dials nobody)"
    summary: ClassVar[str] = "Scripted callers, busy lines and mailboxes, to try an agent or a campaign."
    set_up: ClassVar[str] = (
        "No phone rings, and only read-only tools are called. Only webhooks that ask for rehearsals are sent."
    )
    form: ClassVar[type[forms.Form]] = RehearsalForm
    is_real: ClassVar[bool] = False

    def __init__(self, carrier: Carrier) -> None:
        self._script = carrier.config["callers"]

    def test(self) -> str:
        return f"It dials nobody. Its callers: {', '.join(c.name for c in scripts.read(self._script))}."

    def addresses(self) -> dict[str, str]:
        return {}

    def dial(self, call: PhoneCall) -> Report:
        attempt = Call.objects.values_list("attempt", flat=True).get(pk=call.id)
        caller = scripts.cast(scripts.read(self._script), call.to_number, attempt)
        if caller.turns[0].kind == "invalid number":
            raise CarrierError("The rehearsal plays this number as invalid.", Fate.REFUSED)
        stage.begin(call.id, caller)
        return Report(str(call.id), Progress.RINGING)

    def look_up(self, call: PhoneCall) -> list[Report]:
        """Only asked about a call that should have been answered long ago."""
        return [Report(str(call.id), Progress.FAILED, "The rehearsal stopped with its server.")]

    def hang_up(self, call: PhoneCall) -> None:
        """Its caller stops when the call does."""

    def transfer(self, call: PhoneCall, handover: Handover) -> None:
        """Its line takes transfers itself."""
