"""What every part of the API is built on: a key sees, and refers to, only its own workspace's rows."""

import math
from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db.models import FloatField, QuerySet
from rest_framework import serializers, viewsets

from flows.models import Workspace
from flows.models.tracked import Tracked
from flows.web.api.idempotency import IdempotencyMixin
from flows.web.api.known import KnownKeysMixin


class WorkspaceViewSet(IdempotencyMixin, KnownKeysMixin, viewsets.GenericViewSet):
    # Add DRF's mixins in front. No docstring, which the schema would show for every route that lacks one.
    workspace_field = "workspace"
    lookup_value_regex = "[^/\\x00]+"

    @property
    def workspace(self) -> Workspace:
        return self.request.auth.workspace  # type: ignore[union-attr]

    def get_queryset(self) -> QuerySet[Any]:
        rows = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return rows.none()
        return rows.filter(**{self.workspace_field: self.workspace})

    def validated(self, kind: type[serializers.Serializer], data: Any = None) -> Any:
        """The body, or this data, as the serializer reads it. A fault answers 400."""
        given = kind(data=self.request.data if data is None else data, context=self.get_serializer_context())
        given.is_valid(raise_exception=True)
        return given.validated_data

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        serializer = super().get_serializer(*args, **kwargs)
        model = getattr(getattr(serializer, "Meta", None), "model", None)
        if self.workspace_field == "workspace" and "data" in kwargs and hasattr(model, "workspace_id"):
            # Here and not in perform_create, which DRF's mixins would hide when they come first.
            save = serializer.save
            serializer.save = lambda **more: save(**{"workspace": self.workspace, **more})  # type: ignore[method-assign]
        return serializer


class WorkspaceRelatedField(serializers.PrimaryKeyRelatedField):
    """A row's id. Another workspace's row is as unknown as one that doesn't exist."""

    def get_queryset(self) -> Any:
        rows: Any = super().get_queryset()
        return rows.filter(workspace=self.context["request"].auth.workspace)

    def to_internal_value(self, data: Any) -> Any:
        try:
            return super().to_internal_value(data)
        except (DjangoValidationError, OverflowError):
            self.fail("does_not_exist", pk_value=data)


class FiniteField(serializers.FloatField):
    """DRF's own reads true as 1, and lets NaN past any limits."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class WorkspaceSerializer(serializers.ModelSerializer):
    serializer_related_field = WorkspaceRelatedField
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        FloatField: FiniteField,
    }

    def save(self, **more: Any) -> Any:
        """A row that is sent back as it was hasn't changed, or two systems in step would echo for ever."""
        if not isinstance(self.instance, Tracked):
            return super().save(**more)
        before, was = self.to_representation(self.instance), self.instance.updated_at
        row = super().save(**more)
        if self.to_representation(row) | {"updated_at": None} == before | {"updated_at": None}:
            type(row).objects.filter(pk=row.pk, updated_at=row.updated_at).update(updated_at=was)
            row.updated_at = was
        return row
