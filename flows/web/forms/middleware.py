from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.deprecation import MiddlewareMixin

from flows.web.forms import once, workspaces
from flows.web.pages import notice

IN_NO_WORKSPACE = ("account_login", "admin:logout")
LEFT = "This form was opened in a workspace that is no longer yours, so nothing was done."


class FormsMiddleware(MiddlewareMixin):
    """It calls the view itself, so it must be the last middleware that has a `process_view`."""

    def process_view(self, request: Any, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        is_ours = request.method == "POST" and request.path_info.startswith("/admin/")
        if not (is_ours and request.user.is_staff) or request.resolver_match.view_name in IN_NO_WORKSPACE:
            return None
        if not (request.POST.get(once.FIELD) or request.POST.get(once.TOKEN)):
            if "X-CSRFToken" in request.headers and not request.user.is_superuser:
                workspaces.follow_agent(request, [one for one in kwargs.values() if isinstance(one, UUID)])
            return None
        if not workspaces.follow_form(request):
            return notice(request, "Not your workspace", LEFT, 403)
        return once.run(request, lambda: view(request, *args, **kwargs))
