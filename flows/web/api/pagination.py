from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination


class CursorPaging(CursorPagination):
    """Newest first, unless the view has an `ordering`."""

    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200
    page_size_query_description = "From 1 to 200. Anything but a whole number above 0 counts as 50."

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
