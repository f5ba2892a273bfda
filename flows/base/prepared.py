"""Queries that are built once. Django takes several times longer to build a small query than to run it."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import Expression, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    ValuesIterable,
    ValuesListIterable,
    get_related_populators,
)
from django.utils import timezone

P = ParamSpec("P")
Row = TypeVar("Row")

FIELDS: dict[type, "models.Field[Any, Any]"] = {
    UUID: models.UUIDField(),
    datetime: models.DateTimeField(),
    int: models.BigIntegerField(),
    str: models.TextField(),
}


class _Argument(Expression):
    def __init__(self, place: int, field: "models.Field[Any, Any]") -> None:
        super().__init__(output_field=field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class _Compiled:
    """All that Django works out before it has a row. Threads share it."""

    def __init__(self, rows: Any) -> None:
        self.model, self._locks = rows.model, rows.query.select_for_update
        self._compiler = compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = compiler.as_sql()
        self._converters = compiler.get_converters([column for column, *_ in compiler.select])
        # The best plan for a range, a limit or a subquery depends on the arguments.
        self._is_by_key = not re.search(r"[<>]|\bLIMIT\b|\(SELECT\b", self._sql)
        self._make: Any = {
            ModelIterable: self._instance,
            ValuesIterable: lambda row: dict(zip(rows.query.selected, row, strict=True)),
            ValuesListIterable: tuple,
            FlatValuesListIterable: itemgetter(0),
        }[rows._iterable_class]
        if rows._iterable_class is ModelIterable:
            places = compiler.klass_info["select_fields"]
            self._own = slice(places[0], places[-1] + 1)
            self._names = [column.target.attname for column, *_ in compiler.select[self._own]]
            # The type stubs are a later Django's.
            about = compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
            self._related = get_related_populators(*about)  # type: ignore[call-arg]

    def run(self, given: tuple[Any, ...]) -> list[Any]:
        connection: Any = connections[DEFAULT_DB_ALIAS]
        if self._locks and connection.features.has_select_for_update and connection.get_autocommit():
            raise transaction.TransactionManagementError("A lock can be taken only in a transaction.")
        values = [
            each.output_field.get_db_prep_value(given[each.place], connection)
            if isinstance(each, _Argument)
            else each
            for each in self._parameters
        ]
        with connection.cursor_by_key() if self._is_by_key else connection.cursor() as cursor:
            cursor.execute(self._sql, values)
            rows = cursor.fetchall()
        return [self._make(row) for row in self._compiler.apply_converters(rows, self._converters)]

    def _instance(self, row: Any) -> Any:
        made = self.model.from_db(DEFAULT_DB_ALIAS, self._names, row[self._own])
        for related in self._related:
            related.populate(row, made)
        for name, place in self._compiler.annotation_col_map.items():
            setattr(made, name, row[place])
        return made


class prepared(Generic[P, Row]):
    """Decorates a function that makes a queryset. Calling it then asks the database, and gives the rows.

    The function runs once, with stand-ins for its arguments, which are positional and annotated with one of
    `FIELDS`. So it may only put them in lookups, and must take all that varies, such as the time, as one.
    Model rows get no prefetches.
    """

    def __init__(self, build: Callable[P, QuerySet[Any, Row]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> "_Compiled":
        kinds = [kind for name, kind in get_type_hints(self._build).items() if name != "return"]
        build: Any = self._build
        return _Compiled(build(*(_Argument(place, FIELDS[kind]) for place, kind in enumerate(kinds))))

    def __call__(self, *given: P.args, **_: P.kwargs) -> list[Row]:
        return self._compiled.run(given)

    def first(self, *given: P.args, **named: P.kwargs) -> Row | None:
        return next(iter(self(*given, **named)), None)

    def get(self, *given: P.args, **named: P.kwargs) -> Row:
        if not (found := self(*given, **named)):
            model = self._compiled.model
            raise model.DoesNotExist(f"{model.__name__} matching query does not exist.")
        return found[0]


def one_of(values: Sequence[str | int]) -> Any:
    """For `__in`, with values that the database takes as they are. Django would work on each in turn."""
    return RawSQL(", ".join(["%s"] * len(values)), values) if values else ()


def update_row(model: type[models.Model], pk: Any, **values: Any) -> None:
    """As `model.objects.filter(pk=pk).update(**values)`, for plain values."""
    if (shows := getattr(model, "shows", None)) and shows(values):  # See `flows.models.tracked`.
        values = {"updated_at": timezone.now()} | values
    connection: Any = connections[DEFAULT_DB_ALIAS]
    sql, fields = _update(model, tuple(values))
    given = zip(fields, (*values.values(), pk), strict=True)
    with transaction.mark_for_rollback_on_error(), connection.cursor_by_key() as cursor:
        cursor.execute(sql, [field.get_db_prep_save(value, connection) for field, value in given])


@cache
def _update(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    meta, quoted = model._meta, connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields: list[Any] = [*map(meta.get_field, names), meta.pk]
    *changes, key = (f"{quoted(field.column)} = %s" for field in fields)
    return f"UPDATE {quoted(meta.db_table)} SET {', '.join(changes)} WHERE {key}", fields


def insert_row(row: models.Model, or_skip: bool = False) -> bool:
    """As `row.save(force_insert=True)`, for plain values and with no signals. False if it was skipped."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insert(type(row), or_skip)
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
    with transaction.mark_for_rollback_on_error(), connection.cursor_by_key() as cursor:
        cursor.execute(sql, values)
        stored = cursor.fetchall()
    if stored:
        row.pk, row._state.adding, row._state.db = row.pk or stored[0][0], False, DEFAULT_DB_ALIAS
    return bool(stored)


@cache
def _insert(model: type[models.Model], or_skip: bool) -> tuple[str, list[Any]]:
    meta, quoted = model._meta, connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields: list[Any] = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns, marks = ", ".join(quoted(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {quoted(meta.db_table)} ({columns}) VALUES ({marks})"
    return f"{sql}{' ON CONFLICT DO NOTHING' * or_skip} RETURNING {quoted(str(meta.pk.column))}", fields


def insert_rows(
    like: models.Model, names: Sequence[str], rows: Iterable[Sequence[Any]], or_skip: bool = False
) -> int:
    """Copies of an unsaved row, each with its own values for these columns, as the database takes them.

    `bulk_create` takes several times as long, inside its transaction. This gives how many were added.
    """
    connection, meta = connections[DEFAULT_DB_ALIAS], like._meta
    rest = [field for field in meta.concrete_fields if field.column not in names and not field.primary_key]
    same = [field.get_db_prep_save(field.pre_save(like, True), connection) for field in rest]
    columns = [connection.ops.quote_name(name) for name in (*names, *(str(field.column) for field in rest))]
    sql = f"INSERT INTO {meta.db_table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.executemany(sql + " ON CONFLICT DO NOTHING" * or_skip, [(*row, *same) for row in rows])
        return max(cursor.rowcount, 0)
