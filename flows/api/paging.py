from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination

from flows.api.filtering import read


class CursorPaging(CursorPagination):
    """Newest first, unless the view has an `ordering`."""

    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200

    def get_page_size(self, request: Any) -> int | None:
        if request.query_params.get(self.page_size_query_param):
            whole = serializers.RegexField(r"^[-+]?[0-9]+$", error_messages={"invalid": "Give an integer."})
            read(request.query_params, self.page_size_query_param, whole)
        return super().get_page_size(request)

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        if ordering := getattr(view, "ordering", None):
            return (ordering,) if isinstance(ordering, str) else tuple(ordering)
        return ("-created_at", "-pk") if hasattr(queryset.model, "created_at") else ("-pk",)

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (ValidationError, ValueError):
            # A cursor from another list holds a position of another type.
            if self.cursor_query_param not in request.query_params:
                raise
            raise NotFound(self.invalid_cursor_message) from None
