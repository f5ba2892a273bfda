from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from calls.backups import hold
from flows.models import Workspace
from flows.web.pages import admin_page, need, notice

PERMISSION = "records.change_retention"  # Only admins have it.


def page(request: HttpRequest, pk: int) -> HttpResponse:
    need(request, PERMISSION)
    workspace = get_object_or_404(Workspace.for_user(request.user), pk=pk)
    if not workspace.restored_from:
        return notice(request, "Nothing is held", "This workspace has been released already.", 200)
    campaigns = list(hold.campaigns(workspace))
    if request.method == "POST":
        resume = [one for one in campaigns if str(one.pk) in request.POST.getlist("resume")]
        refusals = hold.release(workspace, resume, request.user.get_username())
        messages.success(request, "Released.")
        for words in refusals:
            messages.warning(request, words)
        return redirect(f"{admin.site.name}:index")
    held = {"calls": hold.queued(workspace).count(), "deliveries": hold.deliveries(workspace).count()}
    return admin_page(
        request,
        "calls/release.html",
        title="Release a restore",
        held=held,
        restored=workspace,
        campaigns=campaigns,
    )
