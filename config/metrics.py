"""/metrics: this process's counters, and the state of the whole install."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from calls.lifecycle.outcomes import UNDER_WAY
from calls.live import capacity
from calls.models import Call
from config import health
from integrations.webhooks.models import Delivery

RECENT = timedelta(minutes=15)


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.CALLPATH_METRICS_TOKEN:
        return JsonResponse({"detail": "Set CALLPATH_METRICS_TOKEN to turn metrics on."}, status=404)
    wanted = f"Bearer {settings.CALLPATH_METRICS_TOKEN}"
    if not constant_time_compare(request.headers.get("Authorization", ""), wanted):
        detail = {"detail": "Send Authorization: Bearer, with the value of CALLPATH_METRICS_TOKEN."}
        return JsonResponse(detail, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest() + generate_latest(Install()), content_type=CONTENT_TYPE_LATEST)


class Install(Collector):
    """Read from the database, so it includes what workers and other servers did."""

    def collect(self) -> Iterator[Gauge]:
        faults = health.faults(trusts_trials=True)
        ready = Gauge("callpath_ready", "Whether each check of /readyz passes", labels=["check"])
        for name, fault in faults.items():
            ready.add_metric([name], not fault)
        yield ready
        limit = capacity.limit()
        yield Gauge("callpath_voice_calls_limit", "The most on this server, or 0 for no limit", limit)
        try:
            yield from [] if faults["database"] else self._stored()
        except Error:
            return  # The next scrape's `callpath_ready` says so.

    def _stored(self) -> Iterator[Gauge]:
        now, calls = timezone.now(), Call.objects.order_by()
        unended = Gauge("callpath_open_calls", "Calls that haven't ended", labels=["channel", "status"])
        rows = calls.filter(status__in=UNDER_WAY).values_list("channel", "status").annotate(Count("pk"))
        counts = {(channel, status): count for channel, status, count in rows}
        for channel in Call.Channel.values:
            for status in UNDER_WAY:
                unended.add_metric([channel, status], counts.get((channel, status), 0))
        yield unended

        recent = calls.filter(created_at__gte=now - RECENT)
        yield Gauge("callpath_recent_calls", "Calls made in the last 15 minutes", recent.count())
        failed = recent.filter(outcome="failed").count()
        yield Gauge("callpath_recent_failed_calls", "Those of them that ended as failed", failed)

        waiting = Delivery.objects.filter(next_attempt_at__isnull=False)
        found = waiting.aggregate(count=Count("pk"), oldest=Min("created_at"))
        yield Gauge("callpath_webhooks_waiting", "Deliveries that are due or to be retried", found["count"])
        age = (now - (found["oldest"] or now)).total_seconds()
        yield Gauge("callpath_webhooks_oldest_seconds", "The age of the oldest of them", age)
