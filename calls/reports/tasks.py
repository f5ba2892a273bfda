import time

from calls.campaigns import no_credit
from calls.models import Analysis
from calls.reports import alerts, daily_sums
from calls.reports.models import Summary
from flows.base.jobs import SWEEP_SECONDS, sweep
from integrations import outages


@sweep
def count_calls() -> None:
    stop = time.monotonic() + SWEEP_SECONDS - 1
    # A few cost as many queries as a full batch, so they are left to gather until the next sweep.
    waiting = Summary.objects.filter(counted=False), Analysis.objects.filter(status=Analysis.Status.MADE)
    full_batches = [rows.order_by()[daily_sums.AT_ONCE - 1 :] for rows in waiting]
    while daily_sums.catch_up() and any(rows.exists() for rows in full_batches) and time.monotonic() < stop:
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
