import time
from datetime import timedelta

from django.utils import timezone

from calls.campaigns.imports import erasure as uploads
from calls.campaigns.models import Attempt, Contact
from calls.do_not_call.models import Removal
from calls.lifecycle.chunks import in_turns, update_each
from calls.models import Call
from calls.records import erasures, logins, personal_data
from calls.records.models import AuditEntry, Erasure, LoginAttempt, Retention
from flows.base.jobs import sweep

EVERY = 600
AT_ONCE = 500
CUT_SHORT = timedelta(seconds=30)
DAY = timedelta(days=1)


@sweep(every=EVERY)
def apply_retention() -> None:
    for rule in Retention.objects.all():
        calls = Call.objects.filter(workspace=rule.workspace_id, status=Call.Status.ENDED)
        if rule.recording_days:
            personal_data.erase_recordings(
                calls.filter(created_at__lt=timezone.now() - rule.recording_days * DAY)
            )
        if rule.call_days:
            _expire(rule.workspace_id, rule.call_days)


def _expire(workspace_id: int, days: int) -> None:
    before, stop, erased = timezone.now() - days * DAY, time.monotonic() + EVERY / 2, 0
    calls = Call.objects.filter(workspace=workspace_id, status="ended", created_at__lt=before, erased=None)
    while time.monotonic() < stop and (ids := list(calls.values_list("pk", flat=True)[:AT_ONCE])):
        personal_data.erase_calls(workspace_id, ids)
        erased += len(ids)
    # A contact keeps its number and id, by which its campaign knows not to ring it again.
    contacts = Contact.objects.filter(campaign__workspace=workspace_id, finished_at__lt=before)
    contacts, last = contacts.exclude(data={}, collected_fields__isnull=True).order_by("pk"), 0
    while time.monotonic() < stop and (some := list(contacts.filter(pk__gt=last)[:AT_ONCE])):
        for few in in_turns(some, 100):
            personal_data.erase_contact_data(workspace_id, few)
        last = some[-1].pk
    uploads.expire(workspace_id, before)
    # An opt-out's words are copied here when its entry is removed.
    removals = Removal.objects.filter(workspace=workspace_id, source="call", added_at__lt=before)
    update_each(removals.exclude(note=""), note="")
    if erased:
        detail = f"Calls older than {days} days: {erased}."
        AuditEntry.objects.create(
            workspace_id=workspace_id, actor="Retention", action="erased", detail=detail
        )


@sweep(every=30)
def resume_erasures() -> None:
    for erasure in erasures.unfinished().filter(created_at__lt=timezone.now() - CUT_SHORT):
        if erasures.finish(erasure):
            AuditEntry.objects.create(
                workspace_id=erasure.workspace_id,
                actor="Callpath",
                action="erased",
                kind="erasure",
                subject=str(erasure),
                subject_id=str(erasure.pk),
                detail="Finished an erasure that its request had begun.",
            )


@sweep(every=EVERY)
def tidy_records() -> None:
    now = timezone.now()
    LoginAttempt.objects.filter(created_at__lt=now - logins.WINDOW).delete()
    # A recording is stored, and a carrier lets go, some time after a call ends: maybe after its erasure.
    lately_erased = Call.objects.filter(erased__created_at__gt=now - 7 * DAY)
    personal_data.erase_recordings(lately_erased)
    personal_data.erase_carriers_words(lately_erased)
    # An erased person's attempts keep their number for as long as the daily cap counts them.
    if Erasure.objects.exists():
        old = Attempt.objects.filter(contact__phone="", created_at__lt=now - 2 * DAY)
        update_each(old.exclude(phone=""), phone="")
