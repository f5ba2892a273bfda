"""Every table's rows as lines of JSON, by the models as they were when the backup was made."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import ExpressionWrapper, F

from calls.lifecycle.chunks import in_parts

AT_ONCE = 2000
# Kinds of field that either database takes just as JSON gives them.
PLAIN = ("TextField", "CharField", "BooleanField", "IntegerField", "AutoField", "FloatField")
Migration = tuple[str, str]
Table = type[models.Model]


def applied() -> set[Migration]:
    return set(MigrationExecutor(connection).loader.applied_migrations)


def unknown(migrations: Iterable[Migration]) -> list[Migration]:
    return sorted(set(migrations) - set(MigrationExecutor(connection).loader.graph.nodes))


def tables_at(migrations: set[Migration]) -> dict[str, Table]:
    state = MigrationExecutor(connection).loader.project_state(sorted(migrations))
    every = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if not model._meta.proxy}


def migrate_to(migrations: set[Migration]) -> None:
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(each, False) for each, _ in whole if (each.app_label, each.name) in migrations]
    executor.migrate([], plan=plan)


@contextmanager
def one_moment() -> Iterator[None]:
    """Every read inside sees the database as it was at the first, and no writer waits."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SAVEPOINT backup")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            cursor.execute("RELEASE backup")


def dump(table: Table, file: IO[bytes]) -> int:
    fields = table._meta.concrete_fields
    columns = [_as_stored(field) for field in fields]
    rows, count = table._base_manager.order_by("pk").values_list("pk", *columns), 0
    page = list(rows[:AT_ONCE])
    file.write(json.dumps([field.column for field in fields]).encode() + b"\n")
    while page:
        file.write("".join(json.dumps(row[1:], default=_as_text) + "\n" for row in page).encode())
        count += len(page)
        page = list(rows.filter(pk__gt=page[-1][0])[:AT_ONCE])
    return count


def empty(tables: Iterable[Table]) -> None:
    """Migrations may have left rows of their own."""
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table._meta.db_table)}")


def load(table: Table, lines: Iterator[bytes]) -> None:
    """Inside one transaction for all tables, whose end checks what rows refer to."""
    by_column = {field.column: field for field in table._meta.concrete_fields}
    columns = json.loads(next(lines))
    readers, quoted = [_reader(by_column[column]) for column in columns], connection.ops.quote_name
    names, blanks = ", ".join(map(quoted, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        for some in in_parts(map(json.loads, lines), AT_ONCE):
            rows = [[read(value) for read, value in zip(readers, row, strict=True)] for row in some]
            cursor.executemany(
                f"INSERT INTO {quoted(table._meta.db_table)} ({names}) VALUES ({blanks})", rows
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)


def _is_text(field: Any) -> bool:
    """Secrets and documents among them, which stay just as they are stored."""
    return bool(field.get_internal_type() == "TextField")


def _as_stored(field: Any) -> Any:
    return ExpressionWrapper(F(field.attname), models.TextField()) if _is_text(field) else field.attname


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _reader(field: Any) -> Callable[[Any], Any]:
    database = transaction.get_connection()
    if field.get_internal_type().endswith(PLAIN):
        return lambda value: value
    if isinstance(field, models.JSONField) and not field.null:
        return lambda value: database.ops.adapt_json_value(value, None)
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), database)
