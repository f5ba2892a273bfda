from django.db import models
from django.db.models import Q
from django.utils import timezone

from calls.campaigns.models.campaigns import Campaign
from calls.models.unlisted import Unlisted
from flows.models.fields import DataField, DocumentField
from flows.models.tracked import Tracked, TrackedQuerySet


class Batch(Unlisted):
    """The contacts of one import. Nothing sees them until it has landed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="batches")
    landed = models.BooleanField(default=False)
    landed_at = models.DateTimeField(null=True)
    awaited = models.BooleanField(default=False)  # it will land by itself, so the campaign waits for it
    columns = models.JSONField(default=list)  # the keys of its contacts' data
    # Staff ticked "ring them again" on a preview of this moment. It covers those who had finished by then.
    again_before = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Batch {self.pk}"


LANDED = Q(batch=None) | Q(batch__landed=True)


class Lane(Unlisted):
    """Contacts that came together and share their time zones.

    The dialer picks among lanes, so it never reads past a contact who is asleep, or hasn't landed.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lanes")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="lanes")
    zone_names = models.TextField(blank=True)
    # These two are for contacts that were moved aside when the carrier's account refused a call.
    country = models.CharField(max_length=2, blank=True)  # passed over while it is barred
    refusals = models.PositiveIntegerField(default=0)  # lanes with fewer go first

    def __str__(self) -> str:
        return self.zone_names

    @property
    def zones(self) -> tuple[str, ...]:
        return tuple(self.zone_names.split())


class ContactQuerySet(TrackedQuerySet["Contact"]):
    def landed(self) -> "ContactQuerySet":
        return self.filter(LANDED)


class Contact(Tracked):
    """Add them with `calls.campaigns.roster`, and read them through `landed()`."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        CALLING = "calling"
        FINISHED = "finished"

    class Reason(models.TextChoices):
        # Why it is waiting
        RETRY = "retry", "To be retried"
        CALLBACK = "callback", "Asked for a callback"
        NOT_DIALLED = "not_dialled", "To be dialled again"
        CAPPED = "capped", "At the daily cap"
        ON_ANOTHER_CALL = "on_another_call", "On another call"
        COUNTRY_BARRED = "country_barred", "Country barred by the carrier"
        # Why it is finished
        CALLED = "called", "Called"
        OUT_OF_ATTEMPTS = "out_of_attempts", "No attempts left"
        WRONG_NUMBER = "wrong_number", "Wrong number"
        OPTED_OUT = "opted_out", "Opted out"
        DO_NOT_CALL = "do_not_call", "On the do-not-call list"
        NOT_ALLOWED = "not_allowed", "Not allowed by the calling rules"
        INVALID_NUMBER = "invalid_number", "Refused by the carrier"
        BAD_DATA = "bad_data", "Unusable data"
        NO_HOURS = "no_hours", "Never within the hours"
        REPEATED = "repeated", "Repeated"
        EXPIRED = "expired", "Expired"
        CANCELLED = "cancelled", "Cancelled"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="contacts", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="contacts")
    lane = models.ForeignKey(Lane, models.CASCADE, related_name="contacts", db_index=False)
    phone = models.CharField(max_length=20)
    data = DataField(default=dict)
    external_id = models.CharField(max_length=255, blank=True)
    not_before = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)

    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    reason = models.CharField(max_length=16, choices=Reason, blank=True)
    # Null is whenever its turn comes. Those with a time go first, so that a long list can't delay a callback.
    due_at = models.DateTimeField(null=True)
    rings = models.PositiveSmallIntegerField("attempts", default=0)
    callbacks = models.PositiveSmallIntegerField(default=0)  # granted, each good for one more ring
    ring_backs = models.PositiveIntegerField(default=0, db_default=0)  # their own calls to us
    outcome = models.CharField(max_length=64, blank=True)
    collected_fields = DocumentField(null=True)
    version = models.ForeignKey("flows.Version", models.PROTECT, null=True, related_name="+", db_index=False)
    finished_at = models.DateTimeField(null=True)

    objects = ContactQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["lane", "status", "due_at", "id"], name="contacts_in_turn"),
            models.Index(fields=["campaign", "id"], name="contacts_in_order"),
            models.Index(fields=["campaign", "phone"], name="contacts_by_phone"),
            models.Index(fields=["campaign", "external_id"], name="contacts_by_external_id"),
            models.Index(
                fields=["lane", "status", "expires_at"],
                condition=Q(expires_at__isnull=False),
                name="contacts_by_expiry",
            ),
            # Or deleting an agent would read every contact for each of its versions, while no call can write.
            models.Index(fields=["version"], condition=Q(version__isnull=False), name="contacts_by_version"),
        ]

    def __str__(self) -> str:
        return self.phone

    @property
    def may_be_called_back(self) -> bool:
        """Even at their own wish, nobody is put back on the list who was taken off it or can't be rung."""
        ran_its_course = (self.Reason.CALLED, self.Reason.OUT_OF_ATTEMPTS)
        return self.status != self.Status.FINISHED or self.reason in ran_its_course

    def event_key(self, ring_backs: int) -> str:
        """Of `contact.finished`, which is sent again when a ring-back changes their result."""
        return f"{self.campaign_id}:{self.pk}" + (f":{ring_backs}" if ring_backs else "")

    @property
    def can_come_again(self) -> bool:
        """It finished unrung, for a cause that can be mended, so adding it again is no repeat."""
        if self.reason == self.Reason.INVALID_NUMBER:
            return self.rings <= 1  # The refusal itself is counted.
        mendable = (self.Reason.NOT_ALLOWED, self.Reason.BAD_DATA, self.Reason.NO_HOURS)
        return not self.rings and self.reason in mendable


class Attempt(Unlisted):
    """One try at a contact, stored with the intent to dial, or a call of theirs. It outlives its call."""

    contact = models.ForeignKey(Contact, models.CASCADE, related_name="attempts")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="attempts", db_index=False)
    call = models.OneToOneField("calls.Call", models.SET_NULL, null=True, related_name="+")
    phone = models.CharField(max_length=20)
    is_real = models.BooleanField(default=True)  # false on a rehearsal carrier
    rang_back = models.BooleanField(default=False, db_default=False)  # stored as it ends, and never counts
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    # True until it is sure that the phone didn't ring.
    counts = models.BooleanField(default=True)
    # Whether it tells for the campaign's health or against it. Null when it tells nothing.
    failed = models.BooleanField(null=True)
    outcome = models.CharField(max_length=64, blank=True)  # empty when it was never dialled
    fault = models.TextField(blank=True)

    class Meta(Unlisted.Meta):
        indexes = [
            models.Index(fields=["phone", "created_at"], name="attempts_by_phone"),
            models.Index(fields=["campaign", "ended_at"], name="attempts_by_end"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["contact"], condition=Q(ended_at=None), name="one_open_attempt_a_contact"
            )
        ]

    def __str__(self) -> str:
        return f"Attempt at {self.phone}"


def of_workspace(workspace_id: int) -> models.QuerySet[Contact]:
    return Contact.objects.filter(campaign__in=Campaign.objects.filter(workspace=workspace_id))
