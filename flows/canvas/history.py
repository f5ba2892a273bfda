"""What the canvas writes to, and reads from, an agent's history in the admin."""

from datetime import timedelta
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet
from django.utils import timezone

from flows.convert import Converted
from flows.models import Agent

EDITED = "Edited the draft."
IMPORTED = "Imported from "
RESTORED = "Restored "
SITTING = timedelta(minutes=30)


def _entries(agent: Agent) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(agent)
    return LogEntry.objects.filter(content_type=kind, object_id=str(agent.pk)).order_by("-action_time")


def note_edit(agent: Agent, user: Any) -> None:
    """The canvas saves at every pause, so one entry stands for a sitting."""
    last, now = _entries(agent).first(), timezone.now()
    if last and (last.user_id, last.change_message) == (user.pk, EDITED) and now - last.action_time < SITTING:
        _entries(agent).filter(pk=last.pk).update(action_time=now)
    else:
        LogEntry.objects.log_actions(user.pk, [agent], CHANGE, EDITED, single_object=True)


def last_editor(agent: Agent) -> Any:
    """None when the draft was last saved some other way, such as through the API."""
    last = _entries(agent).filter(change_message=EDITED, action_time__gte=agent.updated_at).first()
    return last and last.user


def import_message(converted: Converted) -> str:
    notes = (" ".join(note.split()) for note in converted.notes)
    return "\n".join([f"{IMPORTED}{converted.platform.title()}.", *notes])


def import_notes(agent: Agent) -> list[str]:
    """They are about the imported flow, so a restore ends them."""
    last = _replacements(agent).first()
    return last.change_message.split("\n")[1:] if last else []


def last_replaced(agent: Agent, user: Any) -> int:
    """A number that rises whenever this user restores or imports over the draft."""
    return _replacements(agent).filter(user=user).values_list("pk", flat=True).first() or 0


def _replacements(agent: Agent) -> QuerySet[LogEntry]:
    return _entries(agent).filter(
        Q(change_message__startswith=IMPORTED) | Q(change_message__startswith=RESTORED)
    )
