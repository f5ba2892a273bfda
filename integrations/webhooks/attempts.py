"""One attempt at a delivery: claiming it, signing and sending it, and recording what came of it."""

import logging
import time
import uuid
from concurrent.futures import Future
from datetime import datetime, timedelta
from typing import Any

import standardwebhooks
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from flows.base.encryption import WrongKey
from flows.base.leases import Leases
from flows.base.prepared import prepared, update_row
from integrations.http import client
from integrations.webhooks import schedule
from integrations.webhooks.models import Attempt, Delivery, Webhook

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 15
LEASES = Leases(timedelta(seconds=30), "next_attempt_at", owner="lease")
AT_ONCE = 8  # For each webhook, across every process
KEPT_RESPONSE_BYTES = 2000
INTERRUPTED = "No answer was recorded: the worker stopped during this attempt, or it was sent again."
GONE = "The receiver answered 410 Gone."


class Sending:
    """A request under way."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.delivery = attempt, attempt.delivery
        self._began = time.monotonic()
        self._ended: float | None = None
        self.answer: Future[client.Response] = client.start(
            "POST",
            self.delivery.webhook.url,
            headers=_headers(self.delivery),
            content=self.delivery.event.body.encode(),
            timeout=TIMEOUT_SECONDS,
            max_bytes=KEPT_RESPONSE_BYTES,
            truncate=True,
            follow_redirects=True,
        )
        self.answer.add_done_callback(lambda _: setattr(self, "_ended", time.monotonic()))

    def record(self) -> None:
        attempt, now, asked = self.attempt, timezone.now(), timedelta()
        try:
            response = self.answer.result()
        except client.RequestFailed as error:
            attempt.error, delivered, hopeless = str(error), False, error.permanent
            attempt.status_code = error.status
        else:
            attempt.status_code, attempt.response = response.status, response.text.replace("\0", "")
            delivered, hopeless = response.ok, response.status == 410
            asked = schedule.retry_after(response.headers.get("Retry-After", ""), now)

        with transaction.atomic():
            if not delivered:
                self._heed_receiver(now, asked)
            failures = self.delivery.failures + (not delivered)
            delay = None if delivered or hopeless else schedule.delay_after(failures, asked)
            unsent = Delivery.Status.PENDING if delay else Delivery.Status.FAILED
            # If the lease has passed to someone else, the delivery's next step is theirs to decide.
            LEASES.held(Delivery.objects.filter(pk=self.delivery.pk), self.delivery.lease).release(
                status=Delivery.Status.DELIVERED if delivered else unsent,
                failures=failures,
                next_attempt_at=now + delay if delay else None,
            )
            update_row(
                Attempt,
                attempt.pk,
                status_code=attempt.status_code,
                error=attempt.error,
                response=attempt.response,
                ms=round(((self._ended or time.monotonic()) - self._began) * 1000),
            )

    def _heed_receiver(self, now: datetime, asked: timedelta) -> None:
        # An answer from a URL that has since been changed says nothing about the new one.
        webhook = Webhook.objects.filter(pk=self.delivery.webhook_id, url=self.delivery.webhook.url)
        if self.attempt.status_code == 410:
            webhook.update(enabled=False, disabled_reason=GONE)
        elif pause := schedule.pause_after(self.attempt.status_code, asked):
            webhook.exclude(quiet_until__gt=now + pause).update(quiet_until=now + pause)


@prepared
def webhooks_with_due(now: datetime) -> QuerySet[Any]:
    due = Delivery.objects.filter(webhook=OuterRef("pk"), next_attempt_at__lte=now)
    webhooks = Webhook.objects.filter(Exists(due), enabled=True, workspace__restored_from=None)
    return webhooks.filter(Q(quiet_until=None) | Q(quiet_until__lte=now)).values_list("pk", flat=True)


@prepared
def _leased(webhook: uuid.UUID) -> QuerySet[Any]:
    leased = Delivery.objects.filter(webhook=webhook, lease__isnull=False).order_by()
    return leased.values_list("next_attempt_at", flat=True)


@prepared
def _locked(pk: uuid.UUID) -> QuerySet[Webhook]:
    return Webhook.objects.select_for_update(no_key=True).filter(pk=pk, enabled=True).order_by()


@prepared
def _next_due(webhook: uuid.UUID, now: datetime) -> QuerySet[Any]:
    due = Delivery.objects.filter(webhook=webhook, next_attempt_at__lte=now).order_by("next_attempt_at")
    return due.values_list("pk", flat=True)[:AT_ONCE]


def send_due() -> list[Sending]:
    started: list[Sending] = []
    for pk in webhooks_with_due(timezone.now()):
        try:
            if _room(pk):
                started += map(Sending, _claim(pk))
        except WrongKey as error:
            logger.error("The deliveries of webhook %s are waiting. %s", pk, error)
    return started


def _room(webhook_id: uuid.UUID) -> int:
    leased, now = _leased(webhook_id), timezone.now()
    return max(AT_ONCE - sum(until > now for until in leased if until), 0)


@transaction.atomic
def _claim(webhook_id: uuid.UUID) -> list[Attempt]:
    # The webhook's row is the lock that keeps two workers from claiming together.
    webhook = _locked.first(webhook_id)
    if webhook is None:
        return []
    now = timezone.now()
    chosen = _next_due(webhook_id, now)[: _room(webhook_id)]
    lease = LEASES.claim(webhook.deliveries.filter(pk__in=chosen), Q(next_attempt_at__lte=now))
    claimed = list(lease.rows.select_related("event")) if lease else []
    claimed.sort(key=lambda delivery: chosen.index(delivery.pk))
    Attempt.objects.filter(delivery__in=claimed, ms=None).update(error=INTERRUPTED)
    return Attempt.objects.bulk_create(Attempt(delivery=delivery, at=now) for delivery in claimed)


def _headers(delivery: Delivery) -> dict[str, str]:
    event, now = delivery.event, timezone.now()
    signatures = [
        standardwebhooks.Webhook(secret).sign(event.message_id, now, event.body)
        for secret in delivery.webhook.signing_secrets()
    ]
    return {
        "Content-Type": "application/json",
        "webhook-id": event.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
