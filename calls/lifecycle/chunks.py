"""Going through many rows a few at a time, so that no query is huge and no transaction is long."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet

Item = TypeVar("Item")
IN_A_QUERY = 500
LONGEST_REST = 0.1


def in_parts(items: Iterable[Item], size: int = IN_A_QUERY) -> Iterator[list[Item]]:
    rest = iter(items)
    while part := list(islice(rest, size)):
        yield part


@contextmanager
def taking_turns() -> Iterator[None]:
    """SQLite has one writer, so each write is followed by a rest, in which live calls have their turn."""
    began = time.monotonic()
    yield
    time.sleep(min(time.monotonic() - began, LONGEST_REST))


def in_turns(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Parts to write."""
    for part in in_parts(items, size):
        with taking_turns():
            yield part


def each_of(rows: QuerySet[Any], size: int = IN_A_QUERY) -> Iterator[Any]:
    """Unlike `iterator()`, it holds no cursor, so rows can be written on the way."""
    for some in in_parts(list(rows.order_by().values_list("pk", flat=True)), size):
        yield from rows.model._default_manager.filter(pk__in=some).order_by()


def update_each(rows: QuerySet[Any], **values: Any) -> None:
    """`rows.update()`, with the search done before the lock is taken."""
    for some in in_turns(list(rows.values_list("pk", flat=True)), IN_A_QUERY):
        rows.model._default_manager.filter(pk__in=some).update(**values)
