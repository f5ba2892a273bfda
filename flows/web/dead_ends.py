"""The pages for what isn't there and what isn't allowed. Each says why, and offers a way on."""

from typing import Any

from django.contrib import admin
from django.http import HttpResponse
from django.urls import reverse
from django.views import defaults

from flows.models import Workspace
from flows.web.pages import admin_page

GONE = "There is nothing at this address. It may have been removed since the link was made."
NOT_YOURS = "Your account, or your role in this workspace, doesn't allow this. Ask an admin if you need it."


def not_found(request: Any, exception: Exception) -> HttpResponse:
    if not _is_staffs(request):
        return defaults.page_not_found(request, exception)
    return _page(request, "Not found", GONE, 404)


def forbidden(request: Any, exception: Exception) -> HttpResponse:
    if not _is_staffs(request):
        return defaults.permission_denied(request, exception)
    return _page(request, "Not allowed", NOT_YOURS, 403)


def _is_staffs(request: Any) -> bool:
    return request.path_info.startswith(("/admin/", "/accounts/")) and request.user.is_staff


def _page(request: Any, title: str, words: str, status: int) -> HttpResponse:
    # Every other workspace of theirs is offered, so the page tells nothing of what any of them holds.
    others = request.user.workspaces.exclude(pk__in=Workspace.for_user(request.user))
    ways = [(f"Open it in {one}", f"{request.path}?workspace={one.pk}") for one in others]
    ways = ways if request.method == "GET" else []
    for model, page in admin.site._registry.items():
        opts = model._meta
        listing = reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist")
        if request.path != listing and request.path.startswith(listing) and page.has_view_permission(request):
            ways.append((f"Back to the {opts.verbose_name_plural}", listing))
    return admin_page(request, "admin/flows/notice.html", status, title=title, words=words, ways=ways)
