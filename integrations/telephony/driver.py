"""What each kind of carrier provides."""

from typing import TYPE_CHECKING, Any, ClassVar, Protocol
from uuid import UUID

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils.module_loading import import_string

from flows.base.encryption import SecretFormField
from integrations.telephony.base import CarrierError, Handover, PhoneCall, Report, Switchboard

if TYPE_CHECKING:  # It brings numpy, which a command needn't load.
    from integrations.telephony.streams import Stream, Upgrade


class Driver(Protocol):
    """One kind of carrier. Requests raise CarrierError, and are never made on the event loop.

    A subclass may leave out the last four methods.
    """

    title: ClassVar[str]
    summary: ClassVar[str]
    set_up: ClassVar[str]  # what staff do with its addresses
    form: ClassVar[type[forms.Form]]  # its settings; a SecretFormField is stored encrypted
    is_real: ClassVar[bool]
    sends_texts: ClassVar[bool] = False

    def __init__(self, carrier: Any) -> None:
        """It is given its `Carrier`."""

    def test(self) -> str:
        """Proves the settings without ringing anyone, and says what it found."""

    def addresses(self) -> dict[str, str]:
        """The URLs that staff give to the carrier, by name. `inbound_url` is where its calls come in."""

    def dial(self, call: PhoneCall) -> Report: ...

    def look_up(self, call: PhoneCall) -> list[Report]:
        """With no reference, every call that may be this one. Empty means that there is surely none."""

    def hang_up(self, call: PhoneCall) -> None:
        """Ends it, ringing or answered. One that is over already is no error."""

    def transfer(self, call: PhoneCall, handover: Handover) -> None:
        """Rings the person. If they don't take the call, the call's stream must connect again."""

    def send_text(self, from_number: str, to_number: str, text: str) -> None:
        """For a carrier that `sends_texts`. It asks once, whatever the answer."""
        raise CarrierError(f"{self.title} sends no text messages.")

    def follow_transfer(self, call: PhoneCall, board: Switchboard) -> None:
        """Called while the person's phone rings, for a carrier that has to be asked how it is going."""
        return None

    def callback(
        self, request: HttpRequest, event: str, call_id: UUID | None, board: Switchboard
    ) -> HttpResponse:
        """Answers a request to one of `Carrier.callback_url`."""
        return HttpResponseNotFound()

    def stream(self, upgrade: "Upgrade", board: Switchboard) -> "Stream | None":
        """The wire format of a socket to `Carrier.stream_url`. None refuses one that isn't the carrier's."""
        return None


def drivers() -> dict[str, type[Driver]]:
    return {kind: import_string(name) for kind, name in settings.CALLPATH_CARRIERS.items()}


def secret_names(form: type[forms.Form]) -> list[str]:
    return [name for name, field in form.base_fields.items() if isinstance(field, SecretFormField)]
