"""The sweeps that find calls which nobody is looking after or has analysed, and that show that sweeps run."""

import time
from datetime import timedelta

from asgiref.sync import async_to_sync
from celery import shared_task
from django.core.cache import caches
from django.db.models import Q
from django.utils import timezone

from calls.analysis.work import AT_ONCE, analyse_some
from calls.lifecycle import transitions
from calls.live import inbox, runner, tokens
from calls.live.lease import LEASES, HeldCall
from calls.models import Analysis, Call, InboxItem
from calls.voice import recording_parts
from calls.voice.dropped import DROPPED
from flows.base.jobs import STRETCH, nudge, sweep
from flows.engine.inputs import Faulted, HungUp

# How long a carrier or a browser has to bring a call back after its server stopped, or its network went.
RECONNECT = timedelta(seconds=30)
OVERDUE = timedelta(seconds=5)
BATCH = 200
PULSE_SECONDS = 30


@sweep
def pulse() -> None:
    """/readyz looks for this, which takes the beat, the broker and a worker to leave."""
    caches["pulse"].set("workers", True, PULSE_SECONDS)


@sweep
def sweep_calls() -> None:
    now = timezone.now()
    open_calls = Call.objects.filter(status__in=[Call.Status.QUEUED, Call.Status.LIVE])
    unread = InboxItem.objects.filter(status=InboxItem.Status.WAITING, created_at__lt=now - OVERDUE)
    chats = open_calls.filter(LEASES.free(), channel=Call.Channel.CHAT).filter(
        Q(wake_at__lte=now)
        | Q(lease_until__lt=now)
        | Q(pk__in=unread.values("call"))
        | Q(status=Call.Status.QUEUED, created_at__lt=now - OVERDUE)
    )
    for call_id in chats.values_list("pk", flat=True)[:BATCH]:
        nudge(attend_chat, str(call_id))

    voice = open_calls.exclude(channel=Call.Channel.CHAT)
    lost = voice.filter(Q(status=Call.Status.LIVE) | Q(owner=DROPPED), lease_until__lt=now - RECONNECT)
    for call_id in lost.values_list("pk", flat=True)[:BATCH]:
        nudge(end_lost_call, str(call_id))

    expired = now - timedelta(seconds=tokens.SECONDS)
    unopened = voice.filter(channel=Call.Channel.WEB, status=Call.Status.QUEUED, created_at__lt=expired)
    for call_id in unopened.values_list("pk", flat=True)[:BATCH]:
        transitions.end_unconnected(call_id, "no_answer")


@sweep
def sweep_recordings() -> None:
    for call_id in recording_parts.abandoned()[:BATCH]:
        nudge(join_recording, str(call_id))


@shared_task
def join_recording(call_id: str) -> None:
    recording_parts.join(call_id)


@sweep(every=1)
def analyse_calls() -> None:
    stop = time.monotonic() + STRETCH
    # A few cost as many queries as a full batch, so they are left to gather until the next sweep.
    full_batch = Analysis.objects.filter(status=Analysis.Status.WAITING).order_by()[AT_ONCE - 1 :]
    while analyse_some() and full_batch.exists() and time.monotonic() < stop:
        time.sleep(0.05)  # SQLite has one writer, and live calls need their turn.


@shared_task
def attend_chat(call_id: str) -> None:
    async_to_sync(inbox.attend)(call_id)


@shared_task
def end_lost_call(call_id: str) -> None:
    caller_left = Call.objects.filter(pk=call_id, owner=DROPPED).exists()
    if caller_left and transitions.end_unconnected(call_id, "hung_up"):
        return
    if held := HeldCall.claim(call_id):
        fault = Faulted(message="The call's server stopped, and the call didn't come back.", fatal=True)
        async_to_sync(runner.end_without_line)(held, HungUp() if caller_left else fault)
