"""Rows that say when they last changed, however they are written, so that a client can ask for just those."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

from django.db import models
from django.utils import timezone

Row = TypeVar("Row", bound="Tracked")


class TrackedQuerySet(models.QuerySet[Row]):
    def update(self, **values: Any) -> int:
        is_seen = self.model.shows(values)
        return super().update(**({"updated_at": timezone.now()} if is_seen else {}) | values)


class Tracked(models.Model):
    # Columns that no client sees.
    unseen: ClassVar[frozenset[str]] = frozenset()

    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *, update_fields: Iterable[str] | None = None, **options: Any) -> None:
        if update_fields is None or self.shows(update_fields := list(update_fields)):
            self.updated_at = timezone.now()
            update_fields = update_fields and [*update_fields, "updated_at"]
        super().save(update_fields=update_fields, **options)

    @classmethod
    def shows(cls, columns: Iterable[str]) -> bool:
        return not cls.unseen.issuperset(columns)
