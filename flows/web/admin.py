"""What every admin page is built on: staff see, and choose among, only their own workspaces' rows."""

import re
from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.contrib import messages
from django.contrib.admin import RelatedFieldListFilter
from django.contrib.admin.utils import get_fields_from_path
from django.core.exceptions import PermissionDenied
from django.db.models import PROTECT, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import action

from flows.models import Workspace
from flows.web.forms.workspaces import first_two, only_workspace
from flows.web.search import spellings
from flows.web.stale_pages import RefusesStaleSaves

A_LINK = re.compile(r".* relationship: (\w+) object \((\d+)\)")


def visible(rows: QuerySet[Any], request: HttpRequest, field: str = "workspace") -> QuerySet[Any]:
    if getattr(request.user, "is_superuser", False):
        return rows
    return rows.filter(**{f"{field}__in": Workspace.for_user(request.user)})


def never(page: Any, request: HttpRequest, obj: Any = None) -> bool:
    """An admin's `has_…_permission`, for what nobody may do, not even a superuser."""
    return False


def _choices(model: Any, request: HttpRequest) -> QuerySet[Any] | None:
    if issubclass(model, Workspace):
        return Workspace.for_user(request.user)
    if hasattr(model, "workspace_id"):
        return visible(model._default_manager.all(), request)
    for field in model._meta.concrete_fields:
        if field.many_to_one and not field.null and hasattr(field.related_model, "workspace_id"):
            return visible(model._default_manager.all(), request, f"{field.name}__workspace")
    return None


def namer(request: HttpRequest) -> Callable[[Any], str]:
    """Two workspaces may each have a row of one name, so for someone who sees both it says whose it is."""
    if only_workspace(request):
        return str
    names = dict(Workspace.for_user(request.user).values_list("pk", "name"))
    return lambda row: f"{row} ({own})" if (own := names.get(getattr(row, "workspace_id", 0))) else str(row)


def name_choices(field: Any, request: HttpRequest) -> Any:
    if field:
        field.label_from_instance = namer(request)
    return field


class OwnRowsFilter(RelatedFieldListFilter):
    """A filter by a related row. Django's own would list every workspace's."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = _choices(field.related_model, request)
        if rows is None:
            return super().field_choices(field, request, model_admin)
        name = namer(request)
        return [(row.pk, name(row)) for row in rows]


class ProtectedAdmin(RefusesStaleSaves):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list every row that stands in the way, such as all of an agent's calls."""
        in_the_way = [
            f"Its {relation.field.model._meta.verbose_name_plural}"
            for relation in self.opts.related_objects
            if relation.on_delete is PROTECT
            and relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": objs}).exists()
        ]
        if in_the_way:
            return [], {}, set(), in_the_way
        going, counts, forbidden, protected = super().get_deleted_objects(objs, request)
        counts = {kind: count for kind, count in counts.items() if not kind.endswith(" relationships")}
        return _in_words(going), counts, forbidden, protected

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        search, found, repeats = super().get_search_results, queryset.none(), False
        for words in spellings(search_term):
            some, repeats = search(request, queryset, words)
            found |= some
        return found, repeats


def _in_words(going: Any) -> Any:
    """Django lists a many-to-many link by its table's name and its id."""
    if isinstance(going, list):
        return [_in_words(one) for one in going]
    if found := A_LINK.fullmatch(str(going)):
        for model in apps.get_models(include_auto_created=True):
            if model._meta.auto_created and model.__name__ == found[1]:
                holder = getattr(model._default_manager.get(pk=found[2]), model._meta.fields[1].name)
                return f"Its place in the {holder._meta.verbose_name} “{holder}”"
    return going


class WorkspaceAdmin(ProtectedAdmin):
    """Leave `workspace` out of the fields and columns: it is added for those who have several."""

    workspace_field = "workspace"
    # With these words about it, a new row leads to its own page, where the next thing is done.
    once_added = ""

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        if not self.once_added or "_addanother" in request.POST or "_popup" in request.POST:
            return super().response_add(request, obj, post_url_continue)
        messages.success(request, self.once_added.format(obj))
        return self.to_its_page(obj)

    def to_its_page(self, row: Any) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", row.pk)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return visible(super().get_queryset(request), request, self.workspace_field)

    def get_field_queryset(self, db: Any, db_field: Any, request: HttpRequest) -> QuerySet[Any] | None:
        return _choices(db_field.related_model, request)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return name_choices(super().formfield_for_foreignkey(db_field, request, **kwargs), request)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return name_choices(super().formfield_for_manytomany(db_field, request, **kwargs), request)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        return lookup == self.workspace_field or super().lookup_allowed(lookup, value, request)

    def _get_obj_does_not_exist_redirect(self, request: Any, opts: Any, object_id: str) -> HttpResponse:
        if request.user.workspaces.count() > 1:
            raise Http404  # Its page offers their other workspaces, and Django would go home.
        return super()._get_obj_does_not_exist_redirect(request, opts, object_id)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and bool(first_two(request))

    def _names_workspace(self, request: HttpRequest) -> bool:
        return self.workspace_field == "workspace" and only_workspace(request) is None

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = [name for name in super().get_list_display(request) if name != "workspace"]
        return [*columns, "workspace"] if self._names_workspace(request) else columns

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        filters = [entry for entry in super().get_list_filter(request) if entry != "workspace"]
        if self._names_workspace(request):
            filters.append("workspace")
        return [(entry, OwnRowsFilter) if self._is_relation(entry) else entry for entry in filters]

    def _is_relation(self, entry: Any) -> bool:
        return isinstance(entry, str) and get_fields_from_path(self.model, entry)[-1].is_relation

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Moving a row would leave what it refers to behind.
        fixed = ["workspace"] if obj and self._names_workspace(request) else []
        return [*super().get_readonly_fields(request, obj), *fixed]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fieldsets = [
            (title, {**options, "fields": [name for name in options["fields"] if name != "workspace"]})
            for title, options in super().get_fieldsets(request, obj)
        ]
        if fieldsets and self._names_workspace(request):
            fieldsets[0][1]["fields"].insert(0, "workspace")
        return fieldsets

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if self.workspace_field != "workspace":
            return form

        class InWorkspace(form):  # type: ignore[valid-type, misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                if self.instance._state.adding and (workspace := only_workspace(request)):
                    self.instance.workspace = workspace

            def clean(self) -> Any:
                if chosen := self.cleaned_data.get("workspace"):
                    self.instance.workspace = chosen
                own = self.instance.workspace_id
                for name, value in list(self.cleaned_data.items()):
                    rows = value if isinstance(value, QuerySet) else [value]
                    if own and any(getattr(row, "workspace_id", None) not in (own, None) for row in rows):
                        self.add_error(name, "That belongs to another workspace.")
                return super().clean()

            def _get_validation_exclusions(self) -> set[str]:
                # So that a name taken in this workspace is an error on the form, not in the database.
                excluded = super()._get_validation_exclusions()
                return excluded - {"workspace"} if self.instance.workspace_id else excluded

        return InWorkspace


class OnePerWorkspaceAdmin(WorkspaceAdmin):
    """A page of settings. Its row is made when it is first wanted."""

    has_add_permission = has_delete_permission = never

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> Any:
        return list_display

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        rows = [
            self.model.objects.get_or_create(workspace=own)[0] for own in Workspace.for_user(request.user)
        ]
        if len(rows) == 1:
            return self.to_its_page(rows[0])
        return super().changelist_view(request, extra_context)


class SaveAndTestAdmin(WorkspaceAdmin):
    """For an account with another server."""

    actions_submit_line = ["test"]

    def try_out(self, row: Any) -> list[tuple[bool, str]]:
        """Whether each thing went well, and what happened."""
        raise NotImplementedError

    @action(description="Save and test", permissions=["change"])
    def test(self, request: HttpRequest, row: Any) -> None:
        vars(request)["row_to_test"] = row

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changeform_view(request, *args, **kwargs)
        # Only now, since the save's transaction mustn't wait for another server.
        if not (row := vars(request).get("row_to_test")):
            return response
        for went_well, report in self.try_out(row):
            messages.add_message(request, messages.SUCCESS if went_well else messages.ERROR, report)
        return self.to_its_page(row)
