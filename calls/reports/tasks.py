import time

from calls.reports import alerts, counting
from integrations.jobs import SWEEP_SECONDS, sweep


@sweep
def count_calls() -> None:
    stop = time.monotonic() + SWEEP_SECONDS - 1
    while counting.catch_up() and time.monotonic() < stop:
        time.sleep(0.05)  # SQLite has one writer, and live calls need their turn.


@sweep(every=30)
def watch_for_trouble() -> None:
    alerts.look()
    alerts.send_due_mail()
