from datetime import datetime
from typing import Any

from calls.records.models import AuditEntry


def who_did(row: Any, details: list[str], since: datetime | None = None) -> AuditEntry | None:
    """The audit log's first entry about this row with one of these details."""
    about = AuditEntry.objects.filter(workspace=row.workspace_id, subject_id=str(row.pk), detail__in=details)
    return about.filter(created_at__gte=since or row.created_at).order_by("created_at").first()
