from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from flows.web.in_use import NamedByFlowsAdmin
from flows.web.pages import admin_page
from integrations.knowledge import file_reader, uploads
from integrations.knowledge.formats import READERS, BadDocument
from integrations.knowledge.models import Document, KnowledgeBase
from integrations.knowledge.search import search
from integrations.local.hub import ModelUnavailable


@admin.register(KnowledgeBase)
class KnowledgeBaseAdmin(NamedByFlowsAdmin):
    list_display = ["name", "description", "files", "passages"]
    search_fields = ["name", "description"]
    fields = ["name", "description"]
    once_added = "“{}” was added. Now give it some files."
    change_form_outer_before_template = "knowledge/base.html"

    class Media:
        css = {"all": ["knowledge/admin.css"]}
        js = ["knowledge/admin.js"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        ready = Sum("documents__passage_count", filter=Q(documents__status=Document.Status.READY), default=0)
        return super().get_queryset(request).annotate(file_count=Count("documents"), ready_passages=ready)

    @admin.display(ordering="file_count")
    def files(self, base: Any) -> int:
        return base.file_count

    @admin.display(ordering="ready_passages")
    def passages(self, base: Any) -> str:
        return f"{base.ready_passages:,}"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context |= {"accepted": ",".join(READERS), "max_bytes": file_reader.MAX_FILE_BYTES}
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        views = [
            ("files/", self.files_view, "files"),
            ("search/", self.search_view, "search"),
            ("upload/", require_POST(self.upload_view), "upload"),
            ("files/<uuid:document>/", self.document_view, "document"),
            ("files/<uuid:document>/remove/", require_POST(self.remove_view), "remove"),
            ("files/<uuid:document>/retry/", require_POST(self.retry_view), "retry"),
        ]
        wrap = self.admin_site.admin_view
        own = [
            path(f"<uuid:pk>/{route}", wrap(view), name=f"knowledge_{name}") for route, view, name in views
        ]
        return own + super().get_urls()

    def _base(self, request: HttpRequest, pk: UUID) -> KnowledgeBase:
        base = get_object_or_404(self.get_queryset(request), pk=pk)
        may = self.has_change_permission if request.method == "POST" else self.has_view_or_change_permission
        if not may(request, base):
            raise PermissionDenied
        return base

    def files_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        base = self._base(request, pk)
        context = {"original": base, "has_change_permission": self.has_change_permission(request, base)}
        return render(request, "knowledge/files.html", context)

    def search_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        base = self._base(request, pk)
        try:
            found = search(base.workspace_id, [base.name], request.GET.get("q", ""), 5)
        except ModelUnavailable as error:
            return render(request, "knowledge/found.html", {"error": error})
        return render(request, "knowledge/found.html", {"found": found})

    def upload_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        base = self._base(request, pk)
        if "files" not in request.FILES:
            messages.error(request, "Choose a file first.")
        for file in request.FILES.getlist("files"):
            try:
                document = uploads.add(base, uploads.read(file))
            except BadDocument as error:
                messages.error(request, f"{file.name} wasn't added. {error}")
            else:
                self.log_change(request, base, f"Added {document}.")
                messages.success(request, f"{document} was added. Calls use it once it is ready.")
        return self.to_its_page(base)

    def document_view(self, request: HttpRequest, pk: UUID, document: UUID) -> HttpResponse:
        shown = get_object_or_404(self._base(request, pk).documents.all(), pk=document)
        texts = shown.texts or shown.passages.order_by("position").values_list("text", flat=True)
        page = Paginator(texts, 100).get_page(request.GET.get("page"))
        context = {"title": shown.name, "opts": self.opts, "original": shown.base, "page": page}
        return admin_page(request, "knowledge/document.html", **context)

    def remove_view(self, request: HttpRequest, pk: UUID, document: UUID) -> HttpResponse:
        base = self._base(request, pk)
        if removed := base.documents.filter(pk=document).first():
            removed.delete()
            self.log_change(request, base, f"Removed {removed}.")
            messages.success(request, f"{removed} was removed.")
        return self.to_its_page(base)

    def retry_view(self, request: HttpRequest, pk: UUID, document: UUID) -> HttpResponse:
        base = self._base(request, pk)
        uploads.retry(get_object_or_404(base.documents.all(), pk=document))
        return self.to_its_page(base)
