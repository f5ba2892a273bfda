import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import Q, QuerySet

from calls.models import Call
from calls.models.unlisted import Unlisted
from flows.base.encryption import EncryptedField
from flows.base.prepared import prepared, update_row
from flows.spec.settings import VoicemailLine
from integrations.telephony.base import Fate, Handover, PhoneCall, Progress

OF_ITS_CALL = ("from_number", "to_number", "direction", "version")  # what a carrier is told


class Leg(Unlisted):
    """A phone call as its carrier has it. For an outbound call, it begins as the intent to dial."""

    call = models.OneToOneField(Call, models.CASCADE, primary_key=True, related_name="leg")
    carrier = models.ForeignKey("telephony.Carrier", models.SET_NULL, null=True, related_name="legs")
    reference = models.CharField(max_length=128, blank=True)
    fate = models.CharField(max_length=16, default=Fate.WAITING.value)
    progress = models.CharField(max_length=16, default=Progress.QUEUED.value)
    fault = models.TextField(blank=True)

    not_after = models.DateTimeField(null=True)
    ignores_hours = models.BooleanField(default=False)  # a single call that was let past the calling hours
    tries_left = models.PositiveSmallIntegerField(default=1)
    sent_at = models.DateTimeField(null=True)
    paced_until = models.DateTimeField(null=True)  # it counts against the calls a second until then
    progressed_at = models.DateTimeField(null=True)

    # It holds one of the carrier's lines until the carrier has let go, which may be after the call ended.
    holds_line = models.BooleanField(default=True)
    check_at = models.DateTimeField(null=True, db_index=True)

    streams = models.PositiveIntegerField(default=0)  # how many have connected; the latest has the call
    transfer_failure = models.TextField(null=True)  # noqa: DJ001 (null: no word yet; empty: picked up)
    # A transfer with a brief, while it is under way. Encrypted, since a brief may say a private value.
    handover = EncryptedField(blank=True, db_default="")

    class Meta(Unlisted.Meta):
        indexes = [
            models.Index(fields=["carrier", "fate"], condition=Q(holds_line=True), name="lines_held"),
            models.Index(fields=["carrier", "paced_until"], name="recent_dials"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["carrier", "reference"], condition=~Q(reference=""), name="one_leg_a_reference"
            )
        ]

    @classmethod
    def locked(cls, call_id: Any) -> "Leg":
        """Under its call's lock, which whoever ends a call takes first too."""
        call = _locked_call.get(call_id)
        # Its own too, or saving it would undo what a callback wrote meanwhile.
        leg = _locked_leg.get(call_id)
        leg.call = call
        return leg

    @classmethod
    def of(cls, call_id: Any) -> "Leg | None":
        return _leg.first(call_id)

    @classmethod
    def as_carriers_see_them(cls) -> "QuerySet[Leg]":
        """With just what `for_carrier` reads: a live call's whole row is large."""
        own = ("reference", "progress", "sent_at", "handover", "transfer_failure", "call__version__document")
        return cls.objects.select_related("call__version").only(*own, *(f"call__{n}" for n in OF_ITS_CALL))

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Stores what the block changes, which for many a carrier's report is nothing."""
        before = {field.attname: getattr(self, field.attname) for field in self._meta.concrete_fields}
        yield
        if changed := {name: now for name, was in before.items() if (now := getattr(self, name)) != was}:
            update_row(Leg, self.pk, **changed)

    @property
    def may_have_rung(self) -> bool:
        return self.fate in (Fate.DIALLED, Fate.UNKNOWN)

    @property
    def is_transferred(self) -> bool:
        return self.transfer_failure == ""

    def for_carrier(self) -> PhoneCall:
        call, voicemail = self.call, self.call.version.flow.settings.voicemail
        return PhoneCall(
            id=call.pk,
            reference=self.reference,
            from_number=call.from_number,
            to_number=call.to_number,
            inbound=call.direction == Call.Direction.INBOUND,
            progress=Progress(self.progress),
            detects_mailbox=voicemail != "off",
            leaves_message=isinstance(voicemail, VoicemailLine),
            sent_at=self.sent_at,
            handover=Handover(**json.loads(self.handover)) if self.handover else None,
            is_transferred=self.is_transferred,
        )


@prepared
def _locked_call(pk: UUID) -> QuerySet[Call]:
    needed = (*OF_ITS_CALL, "status", "workspace", "purpose", "campaign_id", "contact_id")
    return Call.objects.select_for_update(no_key=True).filter(pk=pk).only(*needed)


@prepared
def _locked_leg(pk: UUID) -> QuerySet[Leg]:
    return Leg.objects.select_for_update(no_key=True).filter(pk=pk)


@prepared
def _leg(pk: UUID) -> QuerySet[Leg]:
    return Leg.objects.filter(pk=pk)
