"""The audit log. It is written from requests and their answers, so no page or route can forget to."""

import uuid
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import ADDITION, DELETION, LogEntry
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils import timezone
from rest_framework.permissions import SAFE_METHODS

from calls.campaigns.models import Campaign
from calls.models import Call
from calls.records.logins import address_of
from calls.records.models import AuditEntry, Erasure
from flows.models import Agent, Workspace
from flows.web.forms.workspaces import only_workspace

Action = AuditEntry.Action
# URL names of posts that change nothing, or are a conversation, which its call records.
UNLOGGED = (
    "account_login", "logout", "playground", "call-list", "call-messages", "call-events", "canvas-merge",
    "canvas-read", "review-tests-run", "inbox-write", "inbox-available", "takeover-messages",
)  # fmt: skip
# URL names of the pages and routes that show what callers said.
TRANSCRIPTS = (
    "calls_call_change", "call-detail", "call-list", "review_review_change", "review_review_changelist",
    "review-list", "review-save-call", "review-replay", "replay-detail", "inbox", "inbox-chat", "live-board",
    "review-tests", "review-test", "webhooks_delivery_change", "delivery-list", "delivery-detail",
)  # fmt: skip
# Sent at every pause in typing, so its own note, once a sitting, is enough.
AUTOSAVE = "canvas-save"
# Rows that are named by a caller's words or number, which an erasure couldn't take back from here.
PERSONAL = ("contact", "agenttest")
# A player asks for one recording in many pieces, and a live call's page reads it again and again.
ONE_SITTING = timedelta(minutes=5)


class Witness:
    """Made before the view runs, while a row that it deletes can still be read."""

    def __init__(self, request: Any) -> None:
        self.request, self.began = request, timezone.now()
        self.route = request.resolver_match
        self.is_api = request.path_info.startswith("/api/")
        self.writes = request.method not in SAFE_METHODS
        self.reads = request.method == "GET" and self.route.url_name in TRANSCRIPTS
        self.logged = self.reads or not (self.route.url_name or "").startswith(UNLOGGED)
        may_delete = request.method == "DELETE" or (self.writes and not self.is_api)
        self.rows = self._rows() if self.logged and may_delete else []

    def saw(self, response: Any) -> None:
        key = getattr(self.request, "auth", None)
        if not self.logged or response.status_code >= 400 or not (key or self.request.user.is_staff):
            return
        notes = LogEntry.objects.none()
        if self.writes and not key:
            notes = LogEntry.objects.filter(user=self.request.user, action_time__gte=self.began)
        entries = [self._from_note(note) for note in notes.order_by("pk")] or self._from_answer(response)
        for entry in entries:
            self._sign(entry)
        if entries:
            AuditEntry.objects.bulk_create(filter(_is_news, entries), ignore_conflicts=True)

    def note(self, action: str, row: Model, detail: str) -> None:
        """For what a request's path and answer don't show."""
        self._sign(self._entry(action, row, detail)).save()

    def _sign(self, entry: AuditEntry) -> AuditEntry:
        key = getattr(self.request, "auth", None)
        entry.actor = f"API key {key.name} ({key.prefix})" if key else self.request.user.get_username()
        entry.address = address_of(self.request)
        if key:
            entry.workspace_id = key.workspace_id
        return entry

    def _from_note(self, note: LogEntry) -> AuditEntry:
        model = note.content_type.model_class() if note.content_type else None
        before = [row for row in self.rows if type(row) is model and str(row.pk) == note.object_id]
        row = next(iter(_find(model, [note.object_id]) or before), None)
        detail = note.get_change_message()
        action = {ADDITION: Action.ADDED, DELETION: Action.DELETED}.get(note.action_flag, Action.CHANGED)
        said = detail.partition(" ")[0].lower()
        entry = self._entry(said if said in (Action.PUBLISHED, Action.EXPORTED) else action, row, detail)
        entry.log_entry = note.pk
        return entry

    def _from_answer(self, response: Any) -> list[AuditEntry]:
        kind, method = response.get("Content-Type", ""), self.request.method
        # A page that is drawn again after a post holds a refused form, or asks for a confirmation.
        is_page = response.status_code == 200 and kind.startswith("text/html")
        is_page = is_page or getattr(self.request, "form_was_refused", False)
        is_repeat = response.has_header("Idempotent-Replayed") or self.route.url_name == AUTOSAVE
        is_dry_run = self.route.url_name == "erasure-list" and response.status_code == 200
        if kind.startswith("audio/"):
            action = Action.LISTENED
        elif response.get("Content-Disposition", "").startswith("attachment") or kind.startswith("text/csv"):
            action = Action.EXPORTED
        elif self.reads and response.status_code == 200:
            action = Action.READ
        elif not self.writes or is_page or is_repeat or is_dry_run:
            return []
        elif method == "DELETE":
            action = Action.DELETED
        elif self.route.url_name == "agent-publish":
            action = Action.PUBLISHED
        else:
            action = Action.CHANGED
        rows = self.rows or self._rows()
        if not rows and response.status_code == 201 and isinstance(getattr(response, "data", None), dict):
            action, rows = Action.ADDED, _find(self._model(), [response.data.get("id")])
        detail = f"{method} {self.request.path}"
        return [self._entry(action, row, detail) for row in rows] or [self._entry(action, None, detail)]

    def _entry(self, action: str, row: Model | None, detail: str) -> AuditEntry:
        if row is None:
            own = None if self.is_api else only_workspace(self.request)
            return AuditEntry(action=action, detail=detail, workspace=own)
        return AuditEntry(
            action=Action.ERASED if isinstance(row, Erasure) else action,
            detail=detail,
            workspace_id=_workspace_id(row),
            kind=str(row._meta.verbose_name),
            subject="" if row._meta.model_name in PERSONAL else str(row)[:200],
            subject_id=str(row.pk),
        )

    def _model(self) -> Any:
        if self.is_api:
            return getattr(getattr(getattr(self.route.func, "cls", None), "queryset", None), "model", None)
        place = self.request.path_info.split("/")[2:4]
        return next(
            (m for m in admin.site._registry if [m._meta.app_label, m._meta.model_name] == place), None
        )

    def _rows(self) -> list[Model]:
        """What the request is about: the row in its URL, or those ticked in a list."""
        given = list(self.route.kwargs.values())
        if self.is_api:
            return _find(self._model(), given[-1:]) or _find(self._model(), given[:1])
        if not given:
            return _find(self._model(), self.request.POST.getlist("_selected_action"))
        models = [self._model(), *([Agent, Call, Campaign] if isinstance(given[0], uuid.UUID) else [])]
        return next(filter(None, (_find(model, given[:1]) for model in models)), [])


def _find(model: Any, ids: list[Any]) -> list[Model]:
    try:
        return list(model._default_manager.filter(pk__in=ids)) if model else []
    except (ValidationError, ValueError, OverflowError):
        return []


def _workspace_id(row: Any) -> int | None:
    if isinstance(row, Workspace):
        return row.pk if Workspace.objects.filter(pk=row.pk).exists() else None
    return Workspace.id_of(row)


def _is_news(entry: AuditEntry) -> bool:
    if entry.action not in (Action.LISTENED, Action.READ):
        return True
    same = {
        name: getattr(entry, name) for name in ("workspace_id", "actor", "action", "subject_id", "detail")
    }
    return not AuditEntry.objects.filter(**same, created_at__gt=entry.created_at - ONE_SITTING).exists()
