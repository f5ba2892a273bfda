import logging
import threading
import time
from concurrent.futures import FIRST_COMPLETED, wait
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from flows.base.jobs import nudge, sweep
from integrations.webhooks.attempts import Sending, send_due, webhooks_with_due
from integrations.webhooks.models import Delivery, Event, Webhook

logger = logging.getLogger(__name__)

SHIFT_SECONDS = 10
LOOK_SECONDS = 0.2
GATHER_SECONDS = 0.15
PRUNED_AT_ONCE = 200

_on_shift = threading.Lock()
_nudged = threading.Event()


@sweep
def deliver() -> None:
    """One thread keeps every request going at once, so slow receivers can't use up the worker's threads."""
    _nudged.set()
    if not _on_shift.acquire(blocking=False):
        return
    under_way: list[Sending] = []
    try:
        ends = time.monotonic() + SHIFT_SECONDS
        while time.monotonic() < ends:
            _nudged.clear()
            looked_at = timezone.now()
            under_way += (started := send_due())
            if not under_way:
                break
            # One costs as many queries as a full batch, so with none left behind, the next may gather.
            may_gather = bool(started) and not webhooks_with_due(looked_at)
            look_again = time.monotonic() + GATHER_SECONDS * may_gather
            while (under_way := _record_answers(under_way)) and time.monotonic() < look_again:
                pass
            time.sleep(max(0, look_again - time.monotonic()))
        else:
            _nudged.set()
    finally:
        _on_shift.release()
    # The next shift starts now, and doesn't wait for this one's slowest answer.
    if _nudged.is_set():
        nudge(deliver)
    while under_way:
        under_way = _record_answers(under_way)


def _record_answers(under_way: list[Sending]) -> list[Sending]:
    """Waits a moment for some, and returns the rest."""
    answered, _ = wait([sending.answer for sending in under_way], LOOK_SECONDS, FIRST_COMPLETED)
    for sending in under_way:
        if sending.answer in answered:
            try:
                sending.record()
            except Exception:  # Its lease brings it round again, and the others' answers still count.
                logger.exception("The answer to delivery %s wasn't recorded.", sending.delivery.pk)
    return [sending for sending in under_way if sending.answer not in answered]


@sweep(every=3600)
def prune() -> None:
    """Bodies hold transcripts and phone numbers, so they aren't kept for ever."""
    before = timezone.now() - timedelta(days=settings.CALLPATH_WEBHOOK_KEEP_DAYS)
    owed = Delivery.objects.filter(status=Delivery.Status.PENDING, webhook__in=Webhook.objects.all())
    old = Event.objects.filter(created_at__lt=before).exclude(pk__in=owed.values("event"))
    while batch := list(old.values_list("pk", flat=True)[:PRUNED_AT_ONCE]):
        Event.objects.filter(pk__in=batch).only("pk").delete()
