import hashlib
import secrets
from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from flows.base.encryption import EncryptedField
from flows.models.workspaces import Workspace

MINUTE = timedelta(minutes=1)
AREAS = {
    "agents": "Agents and knowledge",
    "calls": "Calls and recordings",
    "campaigns": "Campaigns, contacts and do-not-call",
    "review": "Reviews, tests and replays",
    "telephony": "Carriers and numbers",
    "credentials": "Tools' credentials",
    "webhooks": "Webhooks and deliveries",
    "records": "The audit log and erasure",
}


def digest_of(key: str) -> str:
    # A key is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()


class ApiKey(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="api_keys")
    name = models.CharField(max_length=100, help_text="What will use it, such as the CRM.")
    prefix = models.CharField("starts with", max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    last_used_at = models.DateTimeField("last used", null=True, editable=False)
    scopes = models.JSONField(null=True, editable=False)  # {area: "read" or "write"}; null is everything
    rate_limit = models.PositiveIntegerField(
        "requests a minute",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000_000)],
        help_text="Leave empty for no limit.",
    )
    minute_began_at = models.DateTimeField(null=True, editable=False)
    requests_this_minute = models.PositiveIntegerField(default=0, editable=False)
    expires_at = models.DateTimeField("expires", null=True, blank=True, help_text="Leave empty for never.")
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, workspace: Workspace, name: str) -> str:
        return cls(workspace=workspace, name=name).generate()

    def generate(self) -> str:
        """Save this row with a new key, and return the key: it can't be had again."""
        key = f"cp_{secrets.token_urlsafe(32)}"
        self.prefix, self.digest = key[:9], digest_of(key)
        self.save()
        return key

    @classmethod
    def find(cls, key: str) -> "ApiKey | None":
        found = cls.objects.select_related("workspace").filter(digest=digest_of(key)).first()
        now = timezone.now()
        # To the minute, so that reading doesn't mean a write each time.
        if found and not found.is_over and (not found.last_used_at or now - found.last_used_at > MINUTE):
            cls.objects.filter(pk=found.pk).update(last_used_at=now)
        return found

    @property
    def is_over(self) -> str:
        """Why it no longer works, or nothing."""
        has_expired = self.expires_at and self.expires_at <= timezone.now()
        return "revoked" if self.revoked_at else "expired" if has_expired else ""

    def allows(self, area: str, *, write: bool = False) -> bool:
        return self.scopes is None or self.scopes.get(area) in (["write"] if write else ["read", "write"])

    def take_turn(self) -> float:
        """Count a request, and return 0; or, over the limit, the seconds to wait."""
        if self.rate_limit is None:
            return 0
        now, row = timezone.now(), ApiKey.objects.filter(pk=self.pk)
        if row.exclude(minute_began_at__gt=now - MINUTE).update(minute_began_at=now, requests_this_minute=1):
            return 0
        with_room = row.filter(requests_this_minute__lt=self.rate_limit)
        if with_room.update(requests_this_minute=models.F("requests_this_minute") + 1):
            return 0
        return max(1, ((self.minute_began_at or now) + MINUTE - now).total_seconds())


class IdempotentRequest(models.Model):
    """A POST that came with an Idempotency-Key. `status` is null until it has been answered."""

    KEPT_FOR = timedelta(hours=24)

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    # So that erasing a call finds the answers to its messages.
    path = models.TextField(blank=True, db_default="")
    status = models.PositiveSmallIntegerField(null=True)
    # An answer can hold a webhook's secret or a socket's token.
    answer = EncryptedField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="one_request_a_key")]

    def __str__(self) -> str:
        return self.key
