"""The one route that a web page calls itself. It takes no API key, and trusts nothing that it is sent."""

import ipaddress
import json
from contextlib import suppress
from typing import Any

from django.utils.cache import patch_vary_headers
from django.utils.crypto import salted_hmac
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied, Throttled
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from calls.lifecycle.transitions import CallRefused, create_call
from calls.live import inbox, tokens
from calls.models import Call
from calls.web.call_acts import NotTaken, need_room
from calls.widget import origins
from calls.widget.models import WidgetKey
from flows.models.sealed import unseal
from flows.web.api.errors import ErrorSerializer
from flows.web.api.known import KnownKeysMixin
from flows.web.api.waits import wait_for

PAGE_DATA_BYTES = 4096


class WidgetCallSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=100)
    channel = serializers.ChoiceField([Call.Channel.CHAT.value, Call.Channel.WEB.value])
    data = serializers.DictField(  # type: ignore[assignment]
        required=False, allow_null=True, help_text="A flow reads it under `page`, since anyone can write it."
    )

    def validate_data(self, data: dict[str, Any] | None) -> dict[str, Any] | None:
        if len(json.dumps(data)) > PAGE_DATA_BYTES:
            raise serializers.ValidationError(f"A page can send {PAGE_DATA_BYTES:,} bytes of data.")
        return data


class SocketSerializer(serializers.Serializer):
    socket_url = serializers.CharField()


class StartCall(KnownKeysMixin, GenericAPIView):
    authentication_classes = permission_classes = ()
    queryset = WidgetKey.objects.none()
    serializer_class = WidgetCallSerializer

    @extend_schema(responses={201: SocketSerializer, 503: ErrorSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Start a chat or a browser call with a widget key, from one of its origins."""
        (body := self.get_serializer(data=request.data)).is_valid(raise_exception=True)
        given, origin = body.validated_data, request.headers.get("Origin", "")
        key = WidgetKey.objects.select_related("agent__published").filter(key=given["key"]).first()
        if not key:
            raise PermissionDenied("That widget key isn't known. It may have been deleted.")
        if not origins.allow(key.origins, origin):
            raise PermissionDenied(f"This widget key isn't for {origin[:200] or 'a request with no Origin'}.")
        if not key.agent.published:
            raise NotTaken("This agent isn't published yet.")
        need_room(given["channel"])
        if wait := key.take_turn(_visitor(request)):
            raise Throttled(wait, "Too many conversations have been started. Please try again later.")
        data = unseal(key.data) | ({"page": given["data"]} if given.get("data") else {})
        try:
            call = create_call(key.agent.published, given["channel"], data=data)
        except CallRefused as error:
            raise NotTaken(str(error)) from None
        if call.channel == Call.Channel.CHAT:
            wait_for(inbox.attend, call.pk)
        return Response({"socket_url": tokens.socket_url(call, request, f"{tokens.WIDGET} {key.pk}")}, 201)

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        allowed = {"Allow-Methods": "POST", "Allow-Headers": "Content-Type", "Max-Age": "7200"}
        return Response(headers={f"Access-Control-{name}": value for name, value in allowed.items()})

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        # Any site may read why it was refused. No cookie counts here, so it learns nothing else.
        if origin := request.headers.get("Origin"):
            response["Access-Control-Allow-Origin"] = origin
        patch_vary_headers(response, ["Origin"])
        return super().finalize_response(request, response, *args, **kwargs)


def _visitor(request: Request) -> str:
    address = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):  # One home has a whole /64.
        six = ipaddress.IPv6Address(address)
        address = str(six.ipv4_mapped or ipaddress.IPv6Network((six, 64), strict=False))
    return salted_hmac("calls.widget.visitor", address, algorithm="sha256").hexdigest()
