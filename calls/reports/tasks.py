import time

from calls.campaigns import no_credit
from calls.reports import alerts, daily_sums
from flows.base.jobs import SWEEP_SECONDS, sweep
from integrations import outages


@sweep
def count_calls() -> None:
    stop = time.monotonic() + SWEEP_SECONDS - 1
    while daily_sums.catch_up() and time.monotonic() < stop:
        time.sleep(0.05)  # SQLite has one writer, and live calls need their turn.


@sweep
def watch_providers() -> None:
    if (down := outages.confirmed()) is not None:
        alerts.look_at_providers(down)
        no_credit.pause_campaigns(down)


@sweep(every=30)
def watch_for_trouble() -> None:
    alerts.look()
    alerts.send_due_mail()
