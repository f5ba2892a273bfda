from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from unfold.decorators import display

from calls.do_not_call import entries
from calls.do_not_call.forms import ImportForm, NumbersForm, RemovalForm
from calls.do_not_call.models import ListImport, Removal
from calls.models import DoNotCall
from calls.uploads import rejected, work
from calls.uploads.base import Unreadable
from calls.uploads.downloads import csv_response
from flows.web.admin import WorkspaceAdmin, never, visible
from flows.web.pages import admin_page, need, own_row
from flows.web.search import number_parts

VIEW, ADD = "calls.view_donotcall", "calls.add_donotcall"
LIST_PAGE = "admin:calls_donotcall_changelist"


class ListFilter(admin.SimpleListFilter):
    title = "list"
    parameter_name = "list"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [("install", "The whole install's")] if request.user.is_superuser else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(workspace=None) if self.value() else queryset


class NumbersAdmin(WorkspaceAdmin):
    """Rows that are never edited, and are found by a number in any spelling."""

    search_fields = ["phone", "note"]
    search_help_text = "A number, part of one, or words of a note"
    list_display_links = None
    list_select_related = ["workspace"]
    show_full_result_count = False
    actions = None
    has_change_permission = never

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(VIEW)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        row = own_row(request, self.model, object_id, VIEW)
        listing = f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist"
        return redirect(reverse(listing, query={"q": row.phone}))

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        if not (parts := [Q(phone__contains=digits) for digits in number_parts(search_term)]):
            return super().get_search_results(request, queryset, search_term)
        return queryset.filter(Q(*parts, note__contains=search_term.strip(), _connector=Q.OR)), False

    @display(description="Number", ordering="phone")
    def number(self, row: Any) -> str:
        if row.workspace_id:
            return row.phone
        return format_html('{} <span class="cp-tag cp-warn">Whole install</span>', row.phone)


@admin.register(Removal)
class RemovalAdmin(NumbersAdmin):
    list_display = ["number", "created_at", "by", "reason", "source", "note", "added_at"]
    has_add_permission = has_delete_permission = never


@admin.register(DoNotCall)
class DoNotCallAdmin(NumbersAdmin):
    list_display = ["number", "came_from", "note", "added", "removal"]
    list_filter = ["source", ListFilter]
    list_before_template = "do_not_call/actions.html"
    ordering = ["-pk"]
    show_add_link = False  # Its own row of buttons has one.

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        may_remove = self.has_delete_permission(request)
        return [name for name in super().get_list_display(request) if may_remove or name != "removal"]

    @display(description="Came from", ordering="source")
    def came_from(self, entry: DoNotCall) -> str:
        if not entry.call_id:
            return entry.get_source_display()
        call = reverse("admin:calls_call_change", args=[entry.call_id])
        return format_html('<a class="cp-link" href="{}">{}</a>', call, entry.get_source_display())

    @display(description="Added", ordering="created_at")
    def added(self, entry: DoNotCall) -> Any:
        return entry.created_at

    @display(description="")
    def removal(self, entry: DoNotCall) -> str:
        page = reverse("admin:calls_donotcall_delete", args=[entry.pk])
        return format_html('<a class="cp-link" href="{}">Remove</a>', page)

    def get_urls(self) -> list[URLPattern]:
        views = {
            "export": ("export.csv", self.export_view),
            "import": ("imports/", self.import_view),
            "imported": ("imports/<uuid:pk>/", self.imported_view),
            "progress": ("imports/<uuid:pk>/progress/", self.progress_view),
            "rejected": ("imports/<uuid:pk>/rejected.csv", self.rejected_view),
        }
        guard: Any = self.admin_site.admin_view
        own = [path(route, guard(view), name=f"do_not_call_{name}") for name, (route, view) in views.items()]
        return own + super().get_urls()

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        # Staff don't see the install's list, and would take a number on it for free to ring.
        if not request.user.is_superuser and self.has_view_permission(request):
            with suppress(ValueError):
                phone = entries.number(request.GET.get("q", ""))
                if DoNotCall.objects.filter(workspace=None, phone=phone).exists():
                    messages.warning(request, f"{phone} is on the whole install's list, so it is never rung.")
        return super().changelist_view(request, extra_context)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        form = self._list_form(request, NumbersForm)
        if not form.is_valid():
            return self._page(request, "form", "Add numbers to the do-not-call list", form=form, button="Add")
        given, source = form.cleaned_data, DoNotCall.Source.STAFF
        note = ": ".join(filter(None, [request.user.get_username(), given["note"]]))
        added = DoNotCall.bar(given["workspace_id"], form.phones, source, note)
        before = f" {known:,} had been barred before." if (known := len(set(form.phones)) - added) else ""
        messages.success(request, f"Added {added:,} number{pluralize(added)}.{before}")
        return redirect(LIST_PAGE)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        entry = own_row(request, DoNotCall, object_id, "calls.delete_donotcall")
        form = RemovalForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            title = f"Take {entry.phone} off the do-not-call list?"
            return self._page(request, "form", title, form=form, entry=entry, button="Remove")
        entries.remove(entry, request.user.get_username(), form.cleaned_data["reason"])
        messages.success(request, f"{entry.phone} is off this list.")
        return redirect(LIST_PAGE)

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        need(request, VIEW)
        try:
            shown = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            return redirect(LIST_PAGE)
        return csv_response(request, entries.as_csv(shown), "do-not-call.csv")

    def import_view(self, request: HttpRequest) -> HttpResponse:
        form = self._list_form(request, ImportForm)
        if form.is_valid():
            try:
                upload = ListImport.of(by=request.user, **form.cleaned_data)
            except Unreadable as error:
                form.add_error("file", str(error))
            else:
                upload.save()
                work.begin(upload)
                return redirect("admin:do_not_call_imported", upload.pk)
        return self._page(request, "form", "Import to the do-not-call list", form=form, button="Import")

    def imported_view(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        upload = self._import(request, pk)
        kinds = {
            "added": ("Added", "good"),
            "known": ("Barred before", "good"),
            "invalid": ("Invalid", "bad"),
        }
        counts = [(title, tone, upload.counts.get(kind, 0)) for kind, (title, tone) in kinds.items()]
        return self._page(request, "imported", upload.name, upload=upload, counts=counts)

    def progress_view(self, request: HttpRequest, pk: UUID) -> JsonResponse:
        return JsonResponse(self._import(request, pk).progress())

    def rejected_view(self, request: HttpRequest, pk: UUID) -> HttpResponseBase:
        return rejected.download(request, self._import(request, pk))

    def _import(self, request: HttpRequest, pk: UUID) -> ListImport:
        need(request, ADD)
        return get_object_or_404(visible(ListImport.objects.all(), request), pk=pk)

    def _list_form(self, request: HttpRequest, form: Any) -> Any:
        need(request, ADD)
        return form(request.user, *((request.POST, request.FILES) if request.method == "POST" else ()))

    def _page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        return admin_page(request, f"do_not_call/{name}.html", title=title, opts=self.opts, **context)
