"""Which model serves a request: the flow's choice, over the workspace's default, over the install's."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from django.conf import settings

from flows.models import Workspace
from flows.spec.base import BUILTIN, Model
from flows.spec.flow import Flow
from flows.spec.paths import AiPath
from flows.spec.steps import ReplyStep, Step
from integrations.llm import Llm, Server
from integrations.llm.servers import OPENAI_URL
from integrations.models import Provider
from integrations.outages import Service

Job = Literal["decision", "reply"]

OPENAI = "openai"
DECISIONS = "openai_decisions"
DECISIONS_MODEL = "gpt-6-luna"
USES: dict[Job, str] = {"decision": "deciding", "reply": "replying"}
MAX_TOKENS: dict[Job, int] = {"decision": 500, "reply": 400}


@dataclass(frozen=True, eq=False)
class Candidate:
    """An LLM that may be asked."""

    name: str
    llm: Llm
    choice: Model
    service: Service

    def __str__(self) -> str:
        return f"{self.name} ({self.llm.model})"


@dataclass(frozen=True)
class Providers:
    added: dict[str, Llm] = field(default_factory=dict)  # by name, with its usual model
    default: str = ""
    workspace_id: int | None = None
    alone: bool = False  # for trying a model: it is asked even while it is down, and nothing stands in

    @classmethod
    def of(cls, workspace: Workspace) -> "Providers":
        added, default = {}, ""
        for row in (row for row in Provider.with_keys(workspace.pk) if row.kind == Provider.Kind.LLM):
            default = row.name if row.is_default else default
            server = Server(row.base_url, row.api_key)
            added[row.name] = Llm(
                server, row.model, effort=row.effort or None, starts_thinking=row.starts_thinking
            )
        return cls(added, default, workspace.pk)

    def chain(self, choice: Model, job: Job) -> list[Model]:
        """The first choice and its fallbacks, up to the built-in model."""
        first = choice.model_copy(update={"provider": self.name_for(choice, job)})
        listed = (first,) if self.alone else (first, *first.stand_ins)
        return list(takewhile(lambda each: each.provider != BUILTIN, listed))

    def candidates(self, choice: Model, job: Job) -> list[Candidate]:
        """Those of the chain that are set up, each once."""
        found: dict[Service, Candidate] = {}
        for each in self.chain(choice, job):
            if (name := each.provider) and (llm := self.llm_for(each, job)):
                service = Service(self.workspace_id, name, f"{USES[job]} with {llm.model}")
                found.setdefault(service, Candidate(name, llm, each, service))
        return list(found.values())

    def name_for(self, choice: Model, job: Job) -> str:
        return choice.provider or self.default or _install_provider(job)

    def llm_for(self, choice: Model, job: Job) -> Llm | None:
        """None means the built-in models, which also stand in for a provider that the install lacks."""
        name = self.name_for(choice, job)
        # The install's model for this job is a name that only the install's provider knows.
        own = settings.CALLPATH_DECISION_MODEL if job == "decision" else settings.CALLPATH_REPLY_MODEL
        own = own if name == _install_provider(job) else ""
        if name in self.added:
            usual = self.added[name]
        elif name in (OPENAI, DECISIONS) and _has_openai():
            server = Server(settings.OPENAI_BASE_URL or OPENAI_URL, settings.OPENAI_API_KEY, guarded=False)
            model = DECISIONS_MODEL if (name, job) == (DECISIONS, "decision") else settings.CALLPATH_MODEL
            usual = Llm(server, model)
        else:
            return None
        model = choice.model or own or usual.model
        is_usual = model == usual.model
        return Llm(
            usual.server,
            model,
            temperature=0 if job == "decision" else choice.temperature,
            max_tokens=choice.max_tokens or MAX_TOKENS[job],
            effort=choice.effort or (usual.effort if is_usual else None),
            starts_thinking=usual.starts_thinking and is_usual,
        )


def choices_in(flow: Flow) -> Iterator[tuple[Step, Model, Job]]:
    """The models that its steps and its parts' steps would ask."""
    for step in flow.by_id.values():
        models = flow.at(step.id).models
        if step.listens or any(isinstance(path, AiPath) for path in step.paths):
            yield step, step.decision_model.over(models.decision), "decision"
        if isinstance(step, ReplyStep):
            yield step, step.model.over(models.reply), "reply"


def _has_openai() -> bool:
    return bool(settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL)


def _install_provider(job: Job) -> str:
    named = settings.CALLPATH_DECISION_PROVIDER if job == "decision" else settings.CALLPATH_REPLY_PROVIDER
    return named or (OPENAI if _has_openai() else BUILTIN)
