"""The short-lived token that opens one call's socket, so that a browser never holds an API key.

It names the key or the login that it was given to, and is worth nothing once that has lost the call.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.core import signing
from django.http import HttpRequest

from calls.lifecycle.serializers import site_url
from calls.models import Call
from flows.base.encryption import decrypt, encrypt
from flows.base.wiring import wired
from flows.models import ApiKey

SECONDS = 10 * 60
WIDGET = "widget"
# A visitor has no server to ask for a new one, and may come back to a chat for as long as it lasts.
WIDGET_SECONDS = 24 * 60 * 60
SALTS = {False: "calls.socket", True: "calls.socket.watch"}


@dataclass(frozen=True)
class Ticket:
    """A token whose signature and age are good."""

    token: str
    call_id: str
    holder: str
    watch_only: bool

    @property
    def whose(self) -> str:
        """The same for all of one user's logins."""
        return " ".join(self.holder.split()[:2])

    def holds_for(self, call: Call) -> bool:
        match self.holder.split():
            case ["key", pk]:
                key = ApiKey.objects.filter(pk=pk).first()
                return key is not None and not key.is_over and key.allows("calls", write=True)
            case ["user", _, login]:
                user = wired("logged_in")(decrypt(login))
                return bool(
                    user and (user.is_superuser or user.memberships.filter(workspace=call.workspace_id))
                )
            case ["widget", pk]:
                return call.agent.widget_keys.filter(pk=pk).exists()
        return not self.holder

    def renewed(self) -> str:
        """One that nobody could revoke is left to run out."""
        return issue(self.call_id, self.holder, watch_only=self.watch_only) if self.holder else self.token


def holder(request: Any) -> str:
    if key := getattr(request, "auth", None):
        return f"key {key.pk}"
    # Anyone can read a token, and with a session's key could be that user.
    return f"user {request.user.pk} {encrypt(request.session.session_key)}"


def issue(call_id: Any, holder: str = "", *, watch_only: bool = False) -> str:
    return signing.dumps(f"{call_id} {holder}", salt=SALTS[watch_only])


def read(token: str, call_id: Any, *, or_to_watch: bool) -> Ticket | None:
    for watch_only in {False, or_to_watch}:
        with suppress(signing.BadSignature):
            its_call, _, holder = signing.loads(token, salt=SALTS[watch_only]).partition(" ")
            seconds = WIDGET_SECONDS if holder.startswith(WIDGET) else SECONDS
            signing.loads(token, salt=SALTS[watch_only], max_age=seconds)
            return Ticket(token, its_call, holder, watch_only) if its_call == str(call_id) else None
    return None


def socket_path(call: Call, request: HttpRequest, given_to: str = "") -> str:
    kind = "chat" if call.channel == Call.Channel.CHAT else "voice"
    return f"/ws/calls/{call.pk}/{kind}/?{urlencode({'token': issue(call.pk, given_to or holder(request))})}"


def socket_url(call: Call, request: HttpRequest, given_to: str = "") -> str:
    return site_url(request).replace("http", "ws", 1) + socket_path(call, request, given_to)
