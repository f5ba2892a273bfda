"""Background work. The database holds what is to be done; Celery only says when to look."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from celery import shared_task
from django.db import transaction

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 5
# Long work goes to the back of the queue this often, so that dials and webhooks never wait behind it.
STRETCH = 5
sweeps: dict[str, float] = {}
_idle: defaultdict[tuple[int, str], list[Any]] = defaultdict(list)


def sweep(task: Any = None, *, every: float = SWEEP_SECONDS) -> Any:
    """Make a function a task that runs every 5 s; `@sweep(every=3600)` for another pace."""

    def register(work: Callable[[], Any]) -> Any:
        made: Any = shared_task(work)
        sweeps[made.name] = every
        return made

    return register if task is None else register(task)


@contextmanager
def _producer(app: Any) -> Iterator[Any]:
    """Connecting costs more than a nudge, and Celery's own pool would wait for a broker that is away."""
    idle = _idle[os.getpid(), app.conf.broker_url]
    try:
        producer = idle.pop()
    except IndexError:
        broker = app.connection_for_write(transport_options={"max_retries": 0})
        producer = app.amqp.Producer(broker, auto_declare=False)
    try:
        yield producer
    except BaseException:
        producer.connection.collect()
        raise
    idle.append(producer)


def nudge(task: Any, *args: Any) -> None:
    """Ask a worker to run the task once this transaction commits. If none hears, a sweep finds the work."""

    def publish() -> None:
        try:
            with _producer(task.app) as producer:
                task.apply_async(args, producer=producer, retry=False)
        except Exception as error:  # The work is stored, so no fault of the broker may fail the request.
            logger.warning("%s wasn't queued, and waits for a sweep: %s", task.name, error)

    transaction.on_commit(publish)
