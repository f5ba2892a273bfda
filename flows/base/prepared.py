"""Queries that are built once. Django takes several times longer to build a small query than to run it."""

from collections.abc import Callable
from datetime import datetime
from functools import cache, cached_property
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import Expression, QuerySet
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

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class prepared(Generic[P, Row]):
    """Decorates a function that makes a queryset. Calling it then asks the database, and gives the rows.

    The function runs once, with stand-ins for its arguments, which are positional and annotated with one of
    `FIELDS`. So it may only put them in lookups, and must take all that varies, such as the time, as one.
    """

    def __init__(self, build: Callable[P, QuerySet[Any, Row]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, Any]:
        kinds = [kind for name, kind in get_type_hints(self._build).items() if name != "return"]
        build: Any = self._build
        rows = build(*(_Argument(place, FIELDS[kind]) for place, kind in enumerate(kinds)))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda _: converters
        return rows, compiler, sql, parameters

    def __call__(self, *given: P.args, **_: P.kwargs) -> list[Row]:
        rows, compiler, sql, parameters = self._compiled
        connection = connections[DEFAULT_DB_ALIAS]
        if (
            rows.query.select_for_update
            and connection.features.has_select_for_update
            and connection.get_autocommit()
        ):
            raise transaction.TransactionManagementError("A lock can be taken only in a transaction.")
        values = [
            each.output_field.get_db_prep_value(given[each.place], connection)
            if isinstance(each, _Argument)
            else each
            for each in parameters
        ]
        # Django still runs it and makes the rows, from shallow copies that give it the finished SQL.
        rows, query, compiler = _copy(rows), _copy(rows.query), _copy(compiler)
        compiler.connection, compiler.as_sql = connection, lambda: (sql, values)
        query.get_compiler = lambda *_, **__: compiler
        rows._query = query
        return list(rows._iterable_class(rows))

    def first(self, *given: P.args, **named: P.kwargs) -> Row | None:
        return next(iter(self(*given, **named)), None)

    def get(self, *given: P.args, **named: P.kwargs) -> Row:
        if not (found := self(*given, **named)):
            model = self._compiled[0].model
            raise model.DoesNotExist(f"{model.__name__} matching query does not exist.")
        return found[0]


def _copy(original: Any) -> Any:
    """`copy.copy` would run a queryset."""
    made = object.__new__(type(original))
    vars(made).update(vars(original))
    return made


def update_row(model: type[models.Model], pk: Any, **values: Any) -> None:
    """As `model.objects.filter(pk=pk).update(**values)`, for plain values."""
    if (shows := getattr(model, "shows", None)) and shows(values):  # See `flows.models.tracked`.
        values = {"updated_at": timezone.now()} | values
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _update(model, tuple(values))
    given = zip(fields, (*values.values(), pk), strict=True)
    with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
        cursor.execute(sql, [field.get_db_prep_save(value, connection) for field, value in given])


@cache
def _update(model: type[models.Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    meta, quoted = model._meta, connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields: list[Any] = [*map(meta.get_field, names), meta.pk]
    *changes, key = (f"{quoted(field.column)} = %s" for field in fields)
    return f"UPDATE {quoted(meta.db_table)} SET {', '.join(changes)} WHERE {key}", fields
