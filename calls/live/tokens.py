"""The short-lived token that opens one call's socket, so that a browser never holds an API key."""

from typing import Any
from urllib.parse import parse_qs, urlencode

from django.conf import settings
from django.core import signing
from django.http import HttpRequest

from calls.models import Call

SECONDS = 10 * 60
SALTS = {False: "calls.socket", True: "calls.socket.watch"}


def issue(call_id: Any, *, watch_only: bool = False) -> str:
    return signing.dumps(str(call_id), salt=SALTS[watch_only])


def admits(scope: dict[str, Any], call_id: Any, *, watch_only: bool = False) -> bool:
    token = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0]
    try:
        return bool(signing.loads(token, salt=SALTS[watch_only], max_age=SECONDS) == str(call_id))
    except signing.BadSignature:
        return False


def socket_path(call: Call) -> str:
    kind = "chat" if call.channel == Call.Channel.CHAT else "voice"
    return f"/ws/calls/{call.pk}/{kind}/?{urlencode({'token': issue(call.pk)})}"


def socket_url(call: Call, request: HttpRequest) -> str:
    base = settings.CALLPATH_PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    return base.replace("http", "ws", 1) + socket_path(call)
