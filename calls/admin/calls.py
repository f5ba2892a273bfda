from collections.abc import AsyncIterator
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from servestatic.responders import MissingFileError, StaticFile

from calls.admin.call_search import CallFinder
from calls.live import inbox, tokens
from calls.models import Call
from calls.web.timeline import Timeline
from flows.base import storage
from flows.models import Agent
from flows.web.admin import WorkspaceAdmin, name_choices, never, visible
from flows.web.api.waits import wait_for
from flows.web.forms.workspaces import only_workspace
from flows.web.pages import admin_page, need, own_row


@admin.register(Call)
class CallAdmin(WorkspaceAdmin):
    """Calls are a record, so nobody edits one. The permission to change a call only allows ending it."""

    change_form_template = "review/call.html"  # It extends calls/call.html with the review's buttons.
    change_list_template = "calls/list.html"
    has_add_permission = has_change_permission = has_delete_permission = never

    def get_queryset(self, request: HttpRequest) -> QuerySet[Call]:
        calls = super().get_queryset(request)
        # Naming the one workspace lets the database walk its index in order.
        return calls.filter(workspace=own) if (own := only_workspace(request)) else calls

    def get_urls(self) -> list[Any]:
        wrap = self.admin_site.admin_view
        return [
            path("<uuid:pk>/end/", wrap(require_POST(self.end_view)), name="calls_call_end"),
            path(
                "<uuid:pk>/recording/", wrap(require_safe(self.recording_view)), name="calls_call_recording"
            ),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        rows = self.get_queryset(request).prefetch_related("agent", "workspace", "analysis")
        finder = CallFinder(request.GET, rows, visible(Agent.objects.all(), request))
        name_choices(finder.fields["agent"], request)
        calls, last = finder.page()
        context = {
            "title": "Calls",
            "finder": finder,
            "calls": calls,
            "last": last.pk if last else None,
            "has_costs": any(call.analysis.cost is not None for call in calls if hasattr(call, "analysis")),
            "filtered": any(request.GET.values()),
            "names_workspace": only_workspace(request) is None,
        }
        return admin_page(request, self.change_list_template, opts=self.opts, **context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        call = self._call(request, object_id)
        if request.method == "POST":
            raise PermissionDenied
        token = tokens.issue(call.pk, tokens.holder(request), watch_only=True)
        context = {
            "title": str(call),
            "original": call,
            "call": call,
            "timeline": Timeline(call),
            "can_end": not call.has_ended and request.user.has_perm("calls.change_call"),
            "watch": "" if call.has_ended else f"/ws/calls/{call.pk}/watch/?token={token}",
        }
        return admin_page(
            request, self.change_form_template, opts=self.opts, **context | (extra_context or {})
        )

    def end_view(self, request: HttpRequest, pk: Any) -> HttpResponse:
        call = self._call(request, pk)
        need(request, "calls.change_call")
        if not call.has_ended:
            self.log_change(request, call, "Ended the call.")
            wait_for(inbox.end, call, request.user.get_username())
        return redirect("admin:calls_call_change", pk)

    def recording_view(self, request: HttpRequest, pk: Any) -> HttpResponse | StreamingHttpResponse:
        """Django's own FileResponse ignores Range, and without it a player can't seek."""
        if not (recording := self._call(request, pk).recording):
            raise Http404
        try:
            with storage.to_read(recording.name) as kept:
                file = StaticFile(str(kept), [("Content-Type", "audio/wav")])
                part = file.get_response(request.method, request.META)
        except (MissingFileError, FileNotFoundError):
            raise Http404 from None
        if part.file is None:
            return HttpResponse(status=part.status, headers=dict(part.headers))
        return StreamingHttpResponse(_chunks(part.file), status=part.status, headers=dict(part.headers))

    def _call(self, request: HttpRequest, pk: Any) -> Call:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return own_row(request, Call, pk)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    try:
        while chunk := await sync_to_async(file.read, thread_sensitive=False)(256 * 1024):
            yield chunk
    finally:
        file.close()
