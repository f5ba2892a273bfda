"""What a request does to a call, the same from the API, the widget, the playground and the live board."""

from typing import Any

from django.forms import Form
from rest_framework.exceptions import APIException

from calls.live import capacity, inbox
from calls.models import Call, InboxItem
from calls.web.call_data import EventForm
from flows import engine
from flows.engine.inputs import Event, Input
from flows.web.api.waits import wait_for

ENDED = "The call has ended."
RECEIPTS = {
    "moved": "The event moved the call.",
    "stored": "No path here waits for that event. Its data was stored.",
    "pending": "The event will be taken when the call is ready for it.",
}


class NotTaken(APIException):
    """The API answers with it as it is, and a page shows its words."""

    def __init__(self, why: str, status: int = 400) -> None:
        super().__init__(why)
        self.status_code = status


class Full(APIException):
    status_code = 503
    wait = 5  # DRF sends it as Retry-After.


def need_room(channel: str) -> None:
    if (channel == Call.Channel.WEB or capacity.stopping) and (refusal := capacity.refusal()):
        raise Full(refusal)


def deliver(call: Call, happened: Input) -> InboxItem:
    if isinstance(happened, Event) and (
        why := engine.refusal(call.version.flow, happened.data, call.collected_fields)
    ):
        raise NotTaken(why)
    item = wait_for(inbox.deliver, call, happened)
    if item.status == InboxItem.Status.TOO_LATE:
        raise NotTaken(ENDED, 409)
    if item.receipt == "refused":
        raise NotTaken(engine.NO_ROOM)
    return item


def send_event(call: Call, typed: Any) -> tuple[str, str]:
    """From a page's form. Gives the event's name, and what came of it."""
    given = cleaned(EventForm(typed))
    item = deliver(call, Event(name=given["event"], data=given["data"]))
    return given["event"], RECEIPTS[item.receipt or "pending"]


def cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise NotTaken(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
