"""What it takes to join a recording whose server may die. `calls/voice/recording_parts.py` does it."""

from django.db import models

from calls.models.calls import Call
from calls.models.unlisted import Unlisted


class OpenRecording(Unlisted):
    """A call that may have parts in storage. The row comes before its first file, and goes after its last."""

    call_id = models.UUIDField(primary_key=True)  # A plain id, so that a deleted call's parts are found too.
    stem = models.CharField(max_length=90)  # of the joined file's name
    lease_until = models.DateTimeField(null=True)


class Silence(Unlisted):
    """Seconds of a recording in which the caller proved to have said a secret, after they were in a part."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="+")
    start = models.FloatField()
    end = models.FloatField()
