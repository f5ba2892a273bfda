import re
from typing import Any

from django.db.models import ForeignKey, Q
from django_filters import BooleanFilter, CharFilter, UUIDFilter
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.filters import BaseFilterBackend

UPDATED_AFTER = "Only the rows that were added or changed after this time."
# For a list that is an action of another route.
SINCE = OpenApiParameter("updated_after", OpenApiTypes.DATETIME, description=UPDATED_AFTER)


class ByIds(FilterSet):
    """A related row is asked for by id. django-filter's own would tell which ids other workspaces have."""

    FILTER_DEFAULTS = FilterSet.FILTER_DEFAULTS | {ForeignKey: {"filter_class": UUIDFilter}}


class Filters(DjangoFilterBackend):
    """django-filter ignores a yes or no that it can't read, and so lists every row."""

    filterset_base = ByIds

    def get_filterset_kwargs(self, request: Any, queryset: Any, view: Any) -> dict[str, Any]:
        query = request.query_params.copy()
        for name, kind in self.get_filterset_class(view, queryset).base_filters.items():
            if isinstance(kind, BooleanFilter) and query.get(name):
                query[name] = str(read(query, name, serializers.BooleanField())).lower()
        return super().get_filterset_kwargs(request, queryset, view) | {"data": query}


class PhoneFilter(CharFilter):
    """A number with its country code, however it is spaced, in any of the columns named."""

    def filter(self, rows: Any, typed: str) -> Any:
        # A plus that wasn't escaped arrives as a space.
        spellings = [typed, "+" + re.sub(r"[\s().+-]", "", typed or "").removeprefix("00")]
        found = Q(*((f"{column}__in", spellings) for column in self.field_name.split()), _connector=Q.OR)
        return rows.filter(found) if typed else rows


def read(query: Any, name: str, field: serializers.Field) -> Any:
    try:
        return field.run_validation(query[name])
    except serializers.ValidationError as error:
        raise serializers.ValidationError({name: error.detail}) from None


class UpdatedAfter(BaseFilterBackend):
    """For every list whose rows say when they last changed. A view's `changed_at` can name another column."""

    def filter_queryset(self, request: Any, queryset: Any, view: Any) -> Any:
        column = _changed_at(view)
        return only_changed(queryset, request, column) if column and not view.detail else queryset

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        moment = {"type": "string", "format": "date-time"}
        parameter = {"name": "updated_after", "in": "query", "schema": moment, "description": UPDATED_AFTER}
        return [parameter] if _changed_at(view) else []


def only_changed(rows: Any, request: Any, column: str = "updated_at") -> Any:
    since = updated_after(request.query_params)
    return rows.filter(**{f"{column}__gt": since}) if since else rows


def _changed_at(view: Any) -> str | None:
    is_tracked = hasattr(getattr(view.queryset, "model", None), "updated_at")
    return getattr(view, "changed_at", "updated_at" if is_tracked else None)


def updated_after(query: Any) -> Any:
    if not (given := query.get("updated_after", "").strip()):
        return None
    # A plus that wasn't escaped arrives as a space.
    given = re.sub(r"(:[\d.]+) (?=\d\d:?\d\d$)", r"\1+", given)
    return read({"updated_after": given}, "updated_after", serializers.DateTimeField())
