import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from flows.models.keys import digest_of
from flows.models.workspaces import Membership, Workspace


class Invitation(models.Model):
    """A link by which someone who has an account joins. It names no account, so it can't reach a namesake."""

    LASTS = timedelta(days=7)

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="invitations")
    name = models.CharField("for", max_length=100, help_text="Whom you will give the link to.")
    email = models.EmailField(
        "e-mail", blank=True, help_text="The link is sent there, and lets them make an account."
    )
    roles = models.JSONField(default=list)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", editable=False)
    expires_at = models.DateTimeField("expires", editable=False)

    def __str__(self) -> str:
        return f"Invitation for {self.name}"

    def generate(self, by: Any) -> str:
        """Save this row, and return the link's token: it can't be had again."""
        token = secrets.token_urlsafe(32)
        self.digest, self.by, self.expires_at = digest_of(token), by, timezone.now() + self.LASTS
        self.save()
        return token

    @classmethod
    def find(cls, token: str) -> "Invitation | None":
        found = cls.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now()).first()
        return found if found and found._maker_may_invite() else None

    def _maker_may_invite(self) -> bool:
        """Or an admin who was removed could come back by a link of their own."""
        maker: Any = self.by
        maker.working_in = self.workspace_id
        return self.workspace in Workspace.for_user(maker) and maker.has_perm("flows.add_invitation")

    @transaction.atomic
    def accept(self, user: Any) -> Membership | None:
        """None if someone else has just used it."""
        if not Invitation.objects.filter(pk=self.pk).delete()[0]:
            return None
        return Membership.objects.get_or_create({"roles": self.roles}, workspace=self.workspace, user=user)[0]
