from datetime import timedelta

from asgiref.sync import async_to_sync
from django.utils import timezone

from calls.live import inbox
from calls.models import Presence, Takeover
from flows.base.jobs import sweep
from flows.engine.inputs import StaffActed

GONE_AFTER = timedelta(minutes=2)


@sweep
def free_deserted_chats() -> None:
    """A customer mustn't go on writing to somebody who has gone home."""
    lately = timezone.now() - GONE_AFTER
    present = Presence.objects.filter(seen_at__gt=lately).values_list("workspace", "user")
    here = {(workspace, f"user {user}") for workspace, user in present}
    for held in Takeover.objects.filter(holder__startswith="user "):
        if (held.workspace_id, held.holder) not in here:
            left = StaffActed(action="leave", name=held.name, holder=held.holder)
            inbox.put(held.pk, left, f"deserted {held.updated_at.timestamp()}")
            async_to_sync(inbox.attend)(held.pk)
