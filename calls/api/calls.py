from typing import Any

import django_filters
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import APIException, NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from calls.lifecycle.serializers import with_timeline
from calls.lifecycle.transitions import CallRefused, create_call
from calls.live import inbox, private_lines, takeovers
from calls.models import Call, InboxItem, Utterance
from calls.phone.outbound import place_call
from calls.web import bodies
from calls.web.call_acts import ENDED, NotTaken, deliver, need_room
from flows.engine.inputs import Event, Heard
from flows.web.api.base import WorkspaceViewSet
from flows.web.api.errors import Conflict, ErrorSerializer
from flows.web.api.filters import PhoneFilter
from flows.web.api.idempotency import Answered
from flows.web.api.waits import wait_for


class StillBusy(APIException):
    status_code = 504
    default_detail = "The message is stored, but has no answer yet. Read the call to see it when it comes."


class CallFilter(django_filters.FilterSet):
    agent = django_filters.UUIDFilter("agent_id")
    campaign = django_filters.UUIDFilter("campaign_id")
    contact = django_filters.NumberFilter("contact_id", decimal_places=0, min_value=0, max_value=2**62)
    to = PhoneFilter("to_number")
    number = PhoneFilter("to_number from_number", help_text="At either end.")
    after = django_filters.IsoDateTimeFilter("created_at", "gte")
    before = django_filters.IsoDateTimeFilter("created_at", "lt")
    confidence_under = django_filters.NumberFilter("lowest_confidence", "lt")

    class Meta:
        model = Call
        fields = ["status", "outcome", "channel", "direction", "purpose", "external_id"]


CallFilter.base_filters["from"] = PhoneFilter("from_number")


class CallViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, WorkspaceViewSet):
    queryset = Call.objects.all()
    serializer_class = bodies.OwnCallSerializer
    filterset_class = CallFilter

    def get_queryset(self) -> QuerySet[Call]:
        calls = super().get_queryset()
        return with_timeline(calls) if self.action in ("list", "retrieve") else calls

    @extend_schema(
        request=bodies.NewCallSerializer, responses={201: bodies.OwnCallSerializer, 503: ErrorSerializer}
    )
    def create(self, request: Any) -> Response:
        """Start a chat, a browser call or a phone call on the agent's published version."""
        given = self.validated(bodies.NewCallSerializer)
        version, channel = given.pop("agent").published, given.pop("channel")
        ignore_hours = given.pop("ignore_hours", False)
        need_room(channel)
        try:
            if channel == Call.Channel.PHONE:
                call = place_call(version, ignore_hours=ignore_hours, **given)
                if ignore_hours:
                    request.witness.note("added", call, "Placed, ignoring the calling hours (ignore_hours).")
            else:
                call = create_call(version, channel, **given)
        except CallRefused as error:
            raise NotTaken(str(error)) from None
        if channel == Call.Channel.CHAT:
            wait_for(inbox.attend, call.pk)
        return Response(self._as_it_is_now(call), 201)

    @extend_schema(
        request=bodies.MessageSerializer, responses={200: bodies.RepliesSerializer, 504: ErrorSerializer}
    )
    @action(["post"], detail=True)
    def messages(self, request: Request, pk: str) -> Response:
        """Say something in a chat, and get the agent's replies. A person's come later, in the transcript."""
        call, given = self._open_call(), self.validated(bodies.MessageSerializer)
        if call.channel != Call.Channel.CHAT:
            raise NotTaken("Only a chat takes messages.")
        item = self._deliver(call, Heard(text=given["text"]))
        if item.status != InboxItem.Status.ANSWERED:
            raise StillBusy
        replies = call.transcript.filter(speaker=Utterance.Speaker.AGENT, cause=item.pk)
        where = {"step": call.step, "outcome": call.outcome or None, **takeovers.for_the_customer(call.pk)}
        self.answer_to_keep = {"said": [line.text for line in replies], **where}
        return Response({"said": [private_lines.for_the_caller(line) for line in replies], **where})

    @extend_schema(request=bodies.EventSerializer, responses=bodies.ReceiptSerializer)
    @action(["post"], detail=True)
    def events(self, request: Request, pk: str) -> Response:
        """Send an event into the call. Sent again under one Idempotency-Key, it is a `duplicate`."""
        call, given = self._open_call(), self.validated(bodies.EventSerializer)
        item = self._deliver(call, Event(name=given["event"], data=given.get("data") or {}))
        return Response({"result": item.receipt or "pending", "step": call.step})

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def end(self, request: Request, pk: str) -> Response:
        """Hang up. A call that has ended already is left as it is."""
        call = self.get_object()
        wait_for(inbox.end, call)
        return Response(self._as_it_is_now(call))

    @extend_schema(responses={(200, "audio/wav", "application/octet-stream"): OpenApiTypes.BINARY})
    @action(["get"], detail=True)
    def recording(self, request: Request, pk: str) -> FileResponse:
        if not (recording := self.get_object().recording):
            raise NotFound("This call has no recording.")
        return FileResponse(recording.open("rb"), content_type="audio/wav")

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Answered) and self.action == "events" and "result" in exc.response.data:
            exc.response.data["result"] = "duplicate"
        return super().handle_exception(exc)

    def _open_call(self) -> Call:
        if (call := self.get_object()).has_ended:
            raise Conflict(ENDED)
        return call

    def _deliver(self, call: Call, happened: Heard | Event) -> InboxItem:
        item = deliver(call, happened)
        call.refresh_from_db(fields=["step", "outcome"])
        return item

    def _as_it_is_now(self, call: Call) -> dict[str, Any]:
        return self.get_serializer(with_timeline(Call.objects.all()).get(pk=call.pk)).data
