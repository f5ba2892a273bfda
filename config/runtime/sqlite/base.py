"""Django's SQLite backend, with a pool of connections, and a queue for a process's writers.

A new connection reads the whole schema, which costs more than most requests' queries.

SQLite has no queue: a writer that finds the file locked sleeps, for up to 100 ms at a time, and tries again.
Among many writers the newest usually wins, and an unlucky one, such as a live call, can wait for seconds.
"""

import atexit
import os
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_queues: dict[str, threading.Lock] = {}  # by file
_idle: defaultdict[tuple[int, str], list[sqlite3.Connection]] = defaultdict(list)  # by process and file
MOST_IDLE = 16


@atexit.register
def close_idle() -> None:
    """The last one to close moves the log into the database's own file."""
    for (process, _), connections in list(_idle.items()):
        while connections and process == os.getpid():
            connections.pop().close()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: threading.Lock | None = None
        self.execute_wrappers.append(self._in_turn)
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()

    def get_new_connection(self, conn_params: Any) -> Any:
        self._pool = _idle[os.getpid(), str(self.settings_dict["NAME"])]
        with suppress(IndexError):
            return self._pool.pop()
        return super().get_new_connection(conn_params)

    def create_cursor(self, name: Any = None) -> Any:
        self._cursors.add(cursor := super().create_cursor(name))
        return cursor

    def cursor_by_key(self) -> Any:
        return self.cursor()  # SQLite keeps every statement's plan by itself.

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self._turn or not sql.startswith(("BEGIN", "INSERT", "UPDATE", "DELETE")):
            return execute(sql, *rest)
        queue = _queues.setdefault(str(self.settings_dict["NAME"]), threading.Lock())
        if not queue.acquire(timeout=self.settings_dict["OPTIONS"].get("timeout", 5)):
            raise OperationalError("database is locked")
        self._turn = queue
        with self._passing_on():
            return execute(sql, *rest)

    @contextmanager
    def _passing_on(self) -> Iterator[None]:
        """The turn is kept only while a transaction is open."""
        try:
            yield
        finally:
            if self._turn and not self.connection.in_transaction:
                self._pass_on()

    def _pass_on(self) -> None:
        if turn := self._turn:
            self._turn = None
            turn.release()

    def _commit(self) -> None:
        with self._passing_on():
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        with self._passing_on():
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        try:
            is_sound = self.connection and not (self.in_atomic_block or self.connection.in_transaction)
            if is_sound and len(self._pool) < MOST_IDLE:
                # One that was left half read would keep the next user on an old view of the data.
                for cursor in list(self._cursors):
                    cursor.close()
                self._pool.append(self.connection)
            else:
                super()._close()  # type: ignore[misc]
        finally:
            self._cursors.clear()
            self._pass_on()
