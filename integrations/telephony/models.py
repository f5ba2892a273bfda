import json
import uuid
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from flows.base.encryption import EncryptedField
from flows.models import Version
from flows.models.fields import DataField
from flows.models.sealed import to_store
from flows.models.tracked import Tracked
from integrations.models import price_field
from integrations.telephony.driver import Driver, drivers, secret_names


class Carrier(Tracked):
    """An account or a server that places and takes phone calls."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="carriers")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=32)
    max_concurrent = models.PositiveIntegerField(
        "calls at once",
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="Nothing is dialled while this many calls, in or out, are under way.",
    )
    calls_per_second = models.FloatField(
        "calls a second",
        default=1,
        validators=[MinValueValidator(0.01), MaxValueValidator(10_000)],
        help_text="Keep it within what the carrier allows you, which is often 1.",
    )
    price_per_minute = price_field("price of a minute", "For each call's cost, in your own currency.")
    # Each kind has settings of its own. Read them from `config`, and write them with `configure`.
    options = models.JSONField(default=dict, editable=False)
    secrets = EncryptedField(blank=True, editable=False)
    next_dial_at = models.DateTimeField(default=timezone.now, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    unseen = frozenset({"next_dial_at"})

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name if self.is_real else f"{self.name} (rehearsal: dials nobody)"

    @property
    def driver(self) -> Driver:
        return drivers()[self.kind](self)

    @property
    def is_real(self) -> bool:
        return self.kind not in drivers() or drivers()[self.kind].is_real

    @property
    def is_in_use(self) -> bool:
        return self.legs.filter(holds_line=True).exists()

    @property
    def config(self) -> dict[str, Any]:
        fields = drivers()[self.kind].form.base_fields
        defaults = {name: field.initial or "" for name, field in fields.items()}
        return defaults | self.options | json.loads(self.secrets or "{}")

    @property
    def config_without_secrets(self) -> dict[str, Any]:
        hidden = secret_names(drivers()[self.kind].form)
        return {name: value for name, value in self.config.items() if name not in hidden}

    def configure(self, **values: Any) -> "Carrier":
        """Takes the kind's own settings. An empty one goes back to its default."""
        fields, values = drivers()[self.kind].form.base_fields, self.config | values
        hidden = secret_names(drivers()[self.kind].form)
        given = {name: values[name] for name in fields if values[name]}
        self.options = {name: value for name, value in given.items() if name not in hidden}
        self.secrets = json.dumps({name: value for name, value in given.items() if name in hidden})
        return self

    def callback_url(self, event: str, call_id: uuid.UUID | None = None) -> str:
        return f"{public_url()}/phone/{self.pk}/{event}/" + (f"{call_id}/" if call_id else "")

    def stream_url(self, call_id: uuid.UUID | None = None) -> str:
        root = public_url().replace("http", "ws", 1)
        return f"{root}/ws/phone/{self.pk}/" + (f"{call_id}/" if call_id else "")


class Number(Tracked):
    """A phone number of ours, which calls come from and, when it has an agent, come in to."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="numbers")
    number = models.CharField(max_length=32, help_text="With its country code, like +12025550123.")
    carrier = models.ForeignKey(Carrier, models.CASCADE, related_name="numbers")
    agent = models.ForeignKey(
        "flows.Agent",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="numbers",
        help_text="Its published version answers calls to this number. With none, they are turned away.",
    )
    version = models.PositiveIntegerField(
        null=True, blank=True, help_text="The number of a version to stay on. Leave empty for the one in use."
    )
    data = DataField(default=dict, blank=True)  # for the calls that come in to it
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "number"],
                name="number_once_a_workspace",
                violation_error_message="This number has been added already.",
            )
        ]

    def __str__(self) -> str:
        return self.number if self.carrier.is_real else f"{self.number} (rehearsal: dials nobody)"

    def save(self, **options: Any) -> None:
        version = self.answering
        self.data = to_store(self, version.flow if version else None)
        super().save(**options)

    @property
    def answering(self) -> Version | None:
        if self.agent and self.version is not None:
            return self.agent.published_versions().filter(number=self.version).first()
        return self.agent.published if self.agent else None

    def clean(self) -> None:
        if self.version is not None and not self.answering:
            whose = (
                f"{self.agent} has no version {self.version}." if self.agent else "A version needs an agent."
            )
            raise ValidationError({"version": whose})

    @property
    def inbound_url(self) -> str | None:
        return self.carrier.driver.addresses().get("inbound_url")


def public_url() -> str:
    """Where carriers reach us. One on the same machine needs no public address."""
    return str(settings.CALLPATH_PUBLIC_URL or settings.CALLPATH_OWN_URL)
