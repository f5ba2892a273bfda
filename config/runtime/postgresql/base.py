"""Django's PostgreSQL backend, with kept plans, and a pool that recovers at once from a restart."""

import selectors
import time
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from django.db.backends.postgresql import base, operations
from psycopg import Connection, OperationalError
from psycopg_pool import ConnectionPool

TRUSTED_SECONDS = 1
_checked_at: WeakKeyDictionary[Connection, float] = WeakKeyDictionary()


class _Operations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """For the log of queries. psycopg doesn't note one that ran by a kept plan."""
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = _Operations

    def get_new_connection(self, conn_params: Any) -> Any:
        if pool := self.pool:
            # Django gives no way to pass a check of our own.
            pool._check = partial(_check, pool)
        return super().get_new_connection(conn_params)

    def _configure_connection(self, connection: Connection[Any]) -> Any:
        # A pooler gives a process id of its own making, and the next transaction may have another session.
        if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
            connection.prepare_threshold = 1
        return super()._configure_connection(connection)  # type: ignore[misc]

    def cursor_by_key(self) -> Any:
        """The database keeps the plans of its statements, as making one takes longer than running it."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        with self.wrap_database_errors:
            return self._prepare_cursor(base.ServerBindingCursor(self.connection))  # type: ignore[attr-defined,call-arg]


def _check(pool: ConnectionPool, connection: Connection) -> None:
    if time.monotonic() < _checked_at.get(connection, 0) + TRUSTED_SECONDS and _is_silent(connection):
        return
    try:
        pool.check_connection(connection)
    except OperationalError:
        # Left alone, the pool would find its dead connections one by one, and wait longer after each.
        pool.drain()
        raise
    _checked_at[connection] = time.monotonic()


def _is_silent(connection: Connection) -> bool:
    """A database that hangs up says so, which can be seen without asking it."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return not selector.select(0)
