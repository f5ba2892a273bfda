"""What staff connect in the admin: model servers, and the secrets that tools send."""

import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus, urlsplit

import httpx2
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Cast

from flows.base.encryption import EncryptedField, WrongKey, decrypt
from flows.base.prepared import prepared
from flows.models.in_use import NamedByFlows
from flows.models.tracked import Tracked
from flows.spec import Flow
from flows.spec.base import Model
from flows.spec.tool_secrets import SECRET_PLACE, secrets_in_query
from integrations.http import client

BUILT_IN_PROVIDERS = ("builtin", "openai", "openai_decisions")

validate_name = RegexValidator(r"\A[\w.-]+\Z", "Use letters, digits, _, - and . only.")
validate_secret = RegexValidator(
    r"[\x00-\x1f\x7f]", "This holds a line break or a tab. Paste it again.", inverse_match=True
)


def price_field(label: str, about: str = "") -> Any:
    return models.DecimalField(
        label,
        max_digits=12,
        decimal_places=6,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=about,
    )


def speech_origin(url: str) -> str:
    """A speech provider's base URL, from the ways in which its docs write one."""
    url = re.sub(r"(/v\d(/listen|/text-to-speech)?)?/*([?#].*)?$", "", url.strip(), count=1)
    return re.sub(r"^ws", "http", url) if "://" in url else url and f"https://{url}"


def _providers_in(choice: Any) -> list[Any]:
    """A fallback may be a provider's name alone."""
    if not isinstance(choice, dict):
        return []
    listed = choice.get("fallback")
    rest = listed if isinstance(listed, list | tuple) else ()
    return [one.get("provider") if isinstance(one, dict) else one for one in (choice, *rest)]


class Provider(NamedByFlows):
    """A server that speaks OpenAI's Chat Completions, or an account with a provider of speech."""

    class Kind(models.TextChoices):
        LLM = "llm", "An LLM, to decide and reply"
        DEEPGRAM = "deepgram", "Deepgram, to listen"
        ELEVENLABS = "elevenlabs", "ElevenLabs, to speak"

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="providers")
    name = models.CharField(
        max_length=128, validators=[validate_name], help_text="What a flow gives as its provider."
    )
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.LLM, db_default=Kind.LLM)
    base_url = models.CharField(
        "base URL",
        max_length=500,
        blank=True,
        help_text="Such as https://api.groq.com/openai/v1. For speech, only for a regional host, such as "
        "https://api.eu.deepgram.com.",
    )
    api_key = EncryptedField(
        "API key",
        blank=True,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A key has no spaces or accents. Paste it again.")],
        help_text="Stored encrypted, and never shown again.",
    )
    model = models.CharField(
        max_length=128,
        blank=True,
        help_text="The model to use where a flow names none. For speech, empty picks one that suits calls.",
    )
    voice = models.CharField(
        "voice ID",
        max_length=128,
        blank=True,
        db_default="",
        default="",
        validators=[RegexValidator(r"\A[A-Za-z0-9_-]+\Z", "Give the voice's ID, and not its name or link.")],
        help_text="The voice to use where a flow names none.",
    )
    effort = models.CharField(
        max_length=32,
        blank=True,
        validators=[validate_name],
        help_text="How much the model may think, such as none or low. Save and test finds one that works.",
    )
    starts_thinking = models.BooleanField(
        "hold replies until </think>",
        default=False,
        help_text="For a model whose reasoning has no opening tag. Save and test sets it.",
    )
    tool_fault = models.TextField(blank=True, editable=False)  # why its model took no tool in the last test
    is_default = models.BooleanField(
        "default", default=False, help_text="Use it in flows that name no provider for its job."
    )
    input_price = price_field(
        "price of a million input tokens", "For each call's cost, in your own currency."
    )
    output_price = price_field("price of a million output tokens")
    minute_price = price_field("price of a minute of sound", "For each call's cost, in your own currency.")
    character_price = price_field(
        "price of a thousand characters", "For each call's cost, in your own currency."
    )

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "name"],
                name="provider_name",
                violation_error_message="A provider already has this name.",
            ),
            models.UniqueConstraint(
                fields=["workspace", "kind"],
                condition=models.Q(is_default=True),
                name="one_default_provider",
                violation_error_message="Another provider is the default. Turn that off first.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def is_named_by(self, flow: Flow) -> bool:
        own = [value for part in (flow.models, flow.after_call, *flow.steps) for _, value in part]
        choices = [*(one.model_dump() for one in own if isinstance(one, Model)), *flow.models.voices.values()]
        return any(self.name in _providers_in(choice) for choice in choices)

    def clean(self) -> None:
        super().clean()
        if self.name in BUILT_IN_PROVIDERS:
            raise ValidationError({"name": "A built-in provider has this name. Choose another."})
        self.base_url = self.base_url.rstrip("/").removesuffix("/chat/completions")
        if self.kind != self.Kind.LLM:
            self.base_url = speech_origin(self.base_url)
        if not self.base_url:
            return
        try:
            client.check_url(self.base_url)
        except ValueError as error:
            raise ValidationError({"base_url": str(error)}) from None
        if httpx2.URL(self.base_url).userinfo:
            raise ValidationError({"base_url": "Put the password in the API key box, where it is encrypted."})
        if list(secrets_in_query(self.base_url)):
            raise ValidationError({"base_url": "Put the key in the API key box, where it is encrypted."})

    @classmethod
    def with_keys(cls, workspace_id: int) -> Sequence["Provider"]:
        """A key that can't be decrypted is left empty. It shows as a missing one, and is mended as one."""
        rows = _with_encrypted_keys(workspace_id)
        for row in rows:
            row.api_key = ""
            with suppress(WrongKey):
                row.api_key = row.token and decrypt(row.token)
        return rows


@prepared
def _with_encrypted_keys(workspace: int) -> models.QuerySet[Any]:
    own = Provider.objects.filter(workspace=workspace).defer("api_key")
    return own.annotate(token=Cast("api_key", models.TextField()))


class Credential(NamedByFlows, Tracked):
    """A secret that a flow's tool names, so that no flow holds one."""

    class Kind(models.TextChoices):
        BEARER = "bearer", "Bearer token"
        HEADER = "header", "Header"
        BASIC = "basic", "User name and password"
        QUERY = "query", "Query parameter"
        PATH = "path", "Part of the URL's path"

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="credentials")
    name = models.CharField(
        max_length=128, validators=[validate_name], help_text="What a tool gives as its credential."
    )
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.BEARER)
    header = models.CharField(
        max_length=100,
        blank=True,
        validators=[
            RegexValidator(r"\A[A-Za-z0-9_-]+\Z", "Give the header's name alone, such as X-Api-Key.")
        ],
        help_text="Its name, such as X-Api-Key.",
    )
    parameter = models.CharField(
        max_length=100,
        blank=True,
        validators=[RegexValidator(r"\A[\w.$\[\]-]+\Z", "Give the parameter's name alone, such as api_key.")],
        help_text="Its name, such as api_key.",
    )
    username = models.CharField("user name", max_length=200, blank=True)
    secret = EncryptedField(
        validators=[validate_secret], help_text="The token, key or password. Stored encrypted."
    )
    hosts = models.CharField(
        help_text="The only places it may be sent, such as api.example.com, *.example.com."
    )

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "name"],
                name="credential_name",
                violation_error_message="A credential already has this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def is_named_by(self, flow: Flow) -> bool:
        return any(tool.credential == self.name for tool in flow.tools)

    def clean(self) -> None:
        super().clean()
        if self.kind == self.Kind.HEADER and not self.header:
            raise ValidationError({"header": "Name the header that carries the secret."})
        if self.kind == self.Kind.QUERY and not self.parameter:
            raise ValidationError({"parameter": "Name the query parameter that carries the secret."})
        if self.kind == self.Kind.BASIC and ":" in self.username:
            raise ValidationError({"username": "A user name can't hold a colon."})
        if wrong := [
            h for h in self.host_list if not re.fullmatch(r"(\*\.)?[\w.-]+|[\da-f]*:[\da-f]*:[\da-f:]*", h)
        ]:
            raise ValidationError(
                {"hosts": f"“{wrong[0]}” isn't a host. Leave out https://, the port and the path."}
            )
        if wide := [
            h for h in self.host_list if re.fullmatch(r"\*\.([a-z]{2,3}|(com?|org|net)\.[a-z]{2})", h)
        ]:
            raise ValidationError({"hosts": f"Anyone can have a host in “{wide[0]}”. Name your own domain."})
        if self.hosts and not self.host_list:
            raise ValidationError({"hosts": "Name at least one host."})

    @property
    def host_list(self) -> list[str]:
        return [host.removesuffix(".") for host in self.hosts.lower().replace(",", " ").split()]

    def may_go_to(self, host: str) -> bool:
        host = host.lower().removesuffix(".")
        return any(
            host.endswith(allowed[1:]) if allowed.startswith("*.") else host == allowed
            for allowed in self.host_list
        )

    def fault_for(self, url: str) -> str:
        """Why a tool with this URL can't use it, if it can't."""
        host, has_place = httpx2.URL(url).host, SECRET_PLACE in urlsplit(url).path
        if not self.host_list:
            return f"The credential “{self.name}” is sent nowhere until it has Hosts. See Credentials."
        if not self.may_go_to(host):
            return f"The credential “{self.name}” may not be sent to {host}."
        if self.kind == self.Kind.PATH and not has_place:
            return f"The credential “{self.name}” is a part of a path. Mark its place with {SECRET_PLACE}."
        if self.kind != self.Kind.PATH and has_place:
            return f"The URL holds {SECRET_PLACE}, but the credential “{self.name}” isn't a part of a path."
        return ""

    def in_url(self, url: str) -> str:
        if self.kind != self.Kind.PATH:
            return url
        return url.replace(SECRET_PLACE, quote(self.secret.strip("/"), safe="/:@="), 1)

    @property
    def params(self) -> dict[str, str]:
        return {self.parameter: self.secret} if self.kind == self.Kind.QUERY else {}

    @property
    def headers(self) -> dict[str, str]:
        match self.kind:
            case self.Kind.HEADER:
                return {self.header: self.secret}
            case self.Kind.BASIC:
                login = b64encode(f"{self.username}:{self.secret}".encode()).decode()
                return {"Authorization": f"Basic {login}"}
            case self.Kind.BEARER:
                return {"Authorization": f"Bearer {self.secret.removeprefix('Bearer ')}"}
        return {}

    @property
    def spellings(self) -> tuple[str, ...]:
        """The forms in which a server may repeat it, longest first."""
        secret = self.secret.strip("/") if self.kind == self.Kind.PATH else self.secret
        forms = {secret, quote_plus(secret), quote(secret, safe=""), quote(secret, safe="/:@=")}
        forms |= {word for value in self.headers.values() for word in value.split()[-1:]}
        return tuple(sorted(filter(None, forms), key=len, reverse=True))
