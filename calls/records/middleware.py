from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from calls.records import logins
from calls.records.audit import Witness
from flows.web.forms.workspaces import WORKING_IN


class AccessMiddleware(MiddlewareMixin):
    """What holds for every page and route: the workspace being worked in, login limits and the audit log."""

    def process_view(self, request: Any, *view: Any) -> HttpResponse | None:
        if _is_login(request) and not logins.admit(request):
            seconds = int(logins.WINDOW.total_seconds())
            response = render(request, "records/locked_out.html", {"minutes": seconds // 60}, status=429)
            response["Retry-After"] = seconds
            return response
        if request.resolver_match.view_name == "admin:view_on_site":
            raise Http404  # Django's shortcut looks a row up in any workspace, and no page here uses it.
        if request.path_info.startswith("/admin/") and request.user.is_staff:
            # Any id is safe to keep: it only picks among the user's own memberships.
            if (chosen := request.GET.get("workspace", "")).isdecimal() and len(chosen) < 10:
                request.session[WORKING_IN] = int(chosen)
            request.user.working_in = request.session.get(WORKING_IN)
            request.witness = Witness(request)
        elif request.path_info.startswith("/api/"):
            request.witness = Witness(request)
        return None

    def process_response(self, request: Any, response: Any) -> Any:
        if _is_login(request) and response.status_code == 302:
            logins.succeeded(request)
        elif witness := getattr(request, "witness", None):
            witness.saw(response)
        return response


def _is_login(request: Any) -> bool:
    return request.method == "POST" and getattr(request.resolver_match, "view_name", "") == "account_login"
