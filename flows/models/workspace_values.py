import re

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from flows.models.in_use import NamedByFlows
from flows.models.workspaces import Workspace
from flows.spec import Flow
from flows.spec.tool_secrets import is_secret, secrets_in_query
from flows.spec.workspace_values import NAME, names_read


class WorkspaceValue(NamedByFlows):
    """What differs from one install to another, so that a flow's file needn't."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="named_values")
    name = models.CharField(
        max_length=64,
        validators=[RegexValidator(rf"\A{NAME}\Z", "Use letters, digits and _, starting with a letter.")],
        help_text="A flow reads it as {workspace.NAME}.",
    )
    value = models.CharField(
        max_length=2000, help_text="Such as https://api.example.com. A secret belongs under Credentials."
    )

    class Meta:
        verbose_name = "value"
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "name"],
                name="workspace_value_name",
                violation_error_message="A value already has this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def is_named_by(self, flow: Flow) -> bool:
        return self.name in names_read(flow)

    def clean(self) -> None:
        super().clean()
        has_login = re.match(r"\w+://[^/?#]*@", self.value)
        if has_login or is_secret(self.name, self.value, "argument") or list(secrets_in_query(self.value)):
            raise ValidationError({"value": "An agent could say this. Put a secret under Credentials."})

    @classmethod
    def of(cls, workspace_id: int) -> dict[str, str]:
        return dict(cls.objects.filter(workspace=workspace_id).values_list("name", "value"))

    @classmethod
    def for_flow(cls, workspace_id: int, flow: Flow) -> dict[str, str]:
        """Most flows read none, and so cost their calls no query."""
        names = names_read(flow)
        return {name: value for name, value in cls.of(workspace_id).items() if name in names} if names else {}
