"""Django's SQLite backend, with a queue for a process's writers.

SQLite has none: a writer that finds the file locked sleeps, for up to 100 ms at a time, and tries again.
Among many writers the newest usually wins, and an unlucky one, such as a live call, can wait for seconds.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_queues: dict[str, threading.Lock] = {}  # by file


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: threading.Lock | None = None
        self.execute_wrappers.append(self._in_turn)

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
            super()._close()  # type: ignore[misc]
        finally:
            self._pass_on()
