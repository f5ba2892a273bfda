"""Who is behind a socket that one of the admin's pages opened."""

import time
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import auth
from django.utils.crypto import salted_hmac

from calls.sign_in.middleware import SEEN_AT
from calls.sign_in.models import SignInRule
from flows.web.forms.workspaces import WORKING_IN


def token(session: Any) -> str:
    """A socket gets the session's cookie from any site's page, so it must show what only ours knows."""
    return salted_hmac("calls.reports.board", session.session_key or "").hexdigest()


def user_of(session_key: str, *permissions: str) -> Any:
    """None unless they have these. Ask each time, so that a logout, idleness or a lost role ends it."""
    session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user: Any = auth.get_user(SimpleNamespace(session=session))  # type: ignore[arg-type]
    user.working_in = session.get(WORKING_IN)
    if not (user.is_staff and user.has_perms(permissions)):
        return None
    rules, idle = SignInRule.of(user), time.time() - session.get(SEEN_AT, time.time())
    lacks_a_factor = rules.needs_second_factor and not is_mfa_enabled(user)
    return None if lacks_a_factor or idle > rules.idle_minutes * 60 else user
