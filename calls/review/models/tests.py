import uuid

from django.db import models

from flows.models.fields import DocumentField


class AgentTest(models.Model):
    """A scenario that an agent's draft must pass, with how it last went."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="tests")
    call = models.ForeignKey("calls.Call", models.CASCADE, null=True, related_name="tests")
    review = models.OneToOneField("review.Review", models.CASCADE, null=True, related_name="test")
    scenario = DocumentField()
    from_caller = models.BooleanField(default=False, help_text="A test caller's run was saved as it.")
    created_at = models.DateTimeField(auto_now_add=True)

    revision = models.PositiveIntegerField(null=True, help_text="Of the draft that it last ran on.")
    ran_at = models.DateTimeField(null=True)
    failures = models.JSONField(default=list)
    paths = models.JSONField(default=list, help_text="The ids of those that it took.")
    steps = models.JSONField(default=list, help_text="The ids of those that it came to.")
    story = models.JSONField(default=list, help_text="What was said and decided.")
    # A worker claims a test by putting this off, so one that dies leaves the test due again.
    due_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        verbose_name = "test"
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return str(self.scenario["name"])

    def status(self, revision: int) -> str:
        if self.due_at:
            return "running"
        if self.revision != revision:
            return "not_run"
        return "failed" if self.failures else "passed"
