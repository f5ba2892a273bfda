"""A real Celery worker and beat, as threads of the server."""

import threading
from typing import Any

from celery.beat import EmbeddedService
from celery.worker import WorkController, state

from config.celery import app


class Worker(WorkController):
    def on_before_init(self, **kwargs: object) -> None:
        self.listening = threading.Event()

    def on_consumer_ready(self, consumer: Any) -> None:
        # Celery looks for a stop between waits of 2 s, and waits once more when it has seen one.
        drain = consumer.connection.drain_events
        consumer.connection.drain_events = lambda **_: drain(timeout=0.1)
        self.listening.set()


class EmbeddedCelery:
    def start(self) -> None:
        app.loader.import_default_modules()
        app.finalize()
        state.should_stop = None
        self.worker = Worker(
            app=app,
            hostname="callpath@embedded",
            pool_cls="threads",
            # With a limit, a full batch would wait out the consumer's poll before the next is fetched.
            prefetch_multiplier=0,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        self.thread = threading.Thread(target=self.worker.start, name="worker", daemon=True)
        self.thread.start()
        if not self.worker.listening.wait(30):
            raise RuntimeError("The embedded worker didn't start.")
        self.beat = EmbeddedService(app, thread=True, max_interval=0.2, scheduler_cls=app.conf.beat_scheduler)
        self.beat.start()

    def stop(self) -> None:
        """Let running tasks finish. Queued ones are dropped, and the next start's sweeps find their work."""
        self.beat.stop()
        state.should_stop = 0
        self.thread.join(20)
        state.should_stop = None
