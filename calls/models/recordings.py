"""What it takes to join a recording whose server may die. `calls/voice/recording_parts.py` does it."""

from django.db import models

from calls.models.calls import Call


class OpenRecording(models.Model):
    """A call that may have parts in storage. The row comes before its first file, and goes after its last."""

    call_id = models.UUIDField(primary_key=True)  # A plain id, so that a deleted call's parts are found too.
    stem = models.CharField(max_length=90)  # of the joined file's name
    lease_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Recording of {self.call_id}"


class Silence(models.Model):
    """Seconds of a recording in which the caller proved to have said a secret, after they were in a part."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="+")
    start = models.FloatField()
    end = models.FloatField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Silence from {self.start:.1f} s to {self.end:.1f} s"
