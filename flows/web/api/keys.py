from typing import Any

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied, Throttled
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from flows.models import ApiKey

# The scope of a route, by its first word. One that isn't here opens only to a key that has every scope.
ROUTES = {
    "agents": ["agents", "knowledge"],
    "calls": ["calls", "takeovers"],
    "campaigns": ["campaigns", "contacts", "imports", "do-not-call"],
    "review": ["decisions", "reviews", "tests", "replay", "replays", "accuracy", "callers", "caller-runs"],
    "telephony": ["carriers", "numbers"],
    "credentials": ["credentials"],
    "webhooks": ["webhooks", "deliveries"],
    "records": ["audit", "erasures"],
}


def area_of(path: str) -> str:
    first, *rest = path.removeprefix("/api/v1/").split("/")
    # An agent's tests and replays hold callers' words, which its flow doesn't.
    if first == "agents" and rest[1:] and rest[1] in ROUTES["review"]:
        return "review"
    return next((area for area, words in ROUTES.items() if first in words), "")


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, ApiKey] | None:
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        if not scheme:
            return None
        if scheme.lower() != "bearer":
            raise AuthenticationFailed('Send your API key as "Authorization: Bearer KEY".')
        if (found := ApiKey.find(key.strip())) is None:
            raise AuthenticationFailed("That API key isn't known. It may have been deleted.")
        if found.is_over:
            raise AuthenticationFailed(
                f"That API key has {'been revoked' if found.revoked_at else 'expired'}."
            )
        return AnonymousUser(), found

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasKey(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(key := request.auth, ApiKey):
            return False
        if wait := key.take_turn():
            raise Throttled(wait, f"This key may make {key.rate_limit} requests a minute.")
        area, write = area_of(request.path_info), request.method not in SAFE_METHODS
        if not key.allows(area, write=write):
            scope = f"the scope {area}:{'write' if write else 'read'}" if area else "every scope"
            raise PermissionDenied(f"This needs a key with {scope}.")
        return True
