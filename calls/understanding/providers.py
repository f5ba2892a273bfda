"""Which model serves a request: the flow's choice, over the workspace's default, over the install's."""

from dataclasses import dataclass, field
from typing import Literal

from django.conf import settings

from flows.base.encryption import WrongKey
from flows.models import Workspace
from flows.spec.base import Model
from integrations.llm import Llm, Server
from integrations.llm.servers import OPENAI_URL
from integrations.models import Provider

Job = Literal["decision", "reply"]

BUILTIN = "builtin"
OPENAI = "openai"
DECISIONS = "openai_decisions"
DECISIONS_MODEL = "gpt-6-luna"
MAX_TOKENS: dict[Job, int] = {"decision": 500, "reply": 400}


@dataclass(frozen=True)
class Providers:
    added: dict[str, tuple[Server, str]] = field(default_factory=dict)  # by name, with its model
    default: str = ""

    @classmethod
    def of(cls, workspace: Workspace) -> "Providers":
        added, default = {}, ""
        for row in Provider.objects.filter(workspace=workspace, kind=Provider.Kind.LLM).defer("api_key"):
            default = row.name if row.is_default else default
            try:
                added[row.name] = (Server(row.base_url, row.api_key), row.model)
            except WrongKey:
                # The server will refuse the request, and that failure shows on the call.
                added[row.name] = (Server(row.base_url), row.model)
        return cls(added, default)

    def name_for(self, choice: Model, job: Job) -> str:
        return choice.provider or self.default or _install_provider(job)

    def llm_for(self, choice: Model, job: Job) -> Llm | None:
        """None means the built-in models, which also stand in for a provider that the install lacks."""
        name = self.name_for(choice, job)
        # The install's model for this job is a name that only the install's provider knows.
        own = settings.CALLPATH_DECISION_MODEL if job == "decision" else settings.CALLPATH_REPLY_MODEL
        own = own if name == _install_provider(job) else ""
        if name in self.added:
            server, usual = self.added[name]
        elif name in (OPENAI, DECISIONS) and _has_openai():
            server = Server(settings.OPENAI_BASE_URL or OPENAI_URL, settings.OPENAI_API_KEY, guarded=False)
            usual = DECISIONS_MODEL if (name, job) == (DECISIONS, "decision") else settings.CALLPATH_MODEL
        else:
            return None
        return Llm(
            server,
            choice.model or own or usual,
            temperature=0 if job == "decision" else choice.temperature,
            max_tokens=choice.max_tokens or MAX_TOKENS[job],
            effort=choice.effort,
        )


def _has_openai() -> bool:
    return bool(settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL)


def _install_provider(job: Job) -> str:
    named = settings.CALLPATH_DECISION_PROVIDER if job == "decision" else settings.CALLPATH_REPLY_PROVIDER
    return named or (OPENAI if _has_openai() else BUILTIN)
