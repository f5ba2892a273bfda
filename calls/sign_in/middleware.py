import time
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from calls.sign_in.models import SignInRule

SEEN_AT = "seen_at"
NOTED_EVERY = 30  # seconds, so that reading pages isn't a write each time


class SignInMiddleware(MiddlewareMixin):
    """The idle time-out and the second factor, for every page of someone who is logged in."""

    def process_view(self, request: Any, *view: Any) -> HttpResponse | None:
        if not (request.path_info.startswith(("/admin/", "/accounts/")) and request.user.is_authenticated):
            return None
        rules, now = SignInRule.of(request.user), time.time()
        idle = now - request.session.get(SEEN_AT, now)
        if idle > rules.idle_minutes * 60:
            auth.logout(request)
            messages.info(request, f"You were logged out after {rules.idle_minutes} idle minutes.")
            return redirect_to_login(request.get_full_path())
        if _is_a_persons_doing(request) and (idle > NOTED_EVERY or SEEN_AT not in request.session):
            request.session[SEEN_AT] = now
        is_a_page = request.path_info.startswith("/admin/") and request.resolver_match.url_name != "logout"
        if is_a_page and rules.needs_second_factor and not is_mfa_enabled(request.user):
            return redirect("mfa_activate_totp")
        return None


def _is_a_persons_doing(request: Any) -> bool:
    """A page that refreshes itself only reads, and by script."""
    return bool(request.method == "POST" or request.headers.get("Sec-Fetch-Mode", "navigate") == "navigate")
