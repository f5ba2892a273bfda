"""Warnings at Publish: the providers and credentials that a flow needs and the install lacks."""

from collections.abc import Iterator

from django.utils import timezone

from calls.understanding.providers import DECISIONS, OPENAI, Job, Providers, choices_in
from flows.models import Workspace, WorkspaceValue
from flows.spec.base import Model
from flows.spec.check.finding import Finding
from flows.spec.flow import Flow
from flows.spec.steps import ReplyStep
from flows.spec.workspace_values import is_shadowed, names_in_origin, names_read, split, with_origin
from integrations.http.client import check_url
from integrations.llm.parameters import takes_no_tools
from integrations.llm.retries import NO_TOOLS
from integrations.llm.shutdowns import shutdown_warning
from integrations.models import Credential, Provider


def warnings(flow: Flow, workspace: Workspace) -> Iterator[Finding]:
    providers = Providers.of(workspace)
    yield from _missing_providers(flow, providers)
    yield from _unfit_models(flow, providers, workspace)
    for step in flow.steps:
        if isinstance(step, ReplyStep) and not providers.candidates(
            step.model.over(flow.models.reply), "reply"
        ):
            yield from _without_llm(flow, step)

    values = WorkspaceValue.of(workspace.pk)
    for name in [] if is_shadowed(flow) else sorted(names_read(flow) - set(values)):
        yield Finding(None, f"The flow reads workspace.{name}, which isn't set. Add it under Values.")

    stored = {one.name: one for one in Credential.objects.filter(workspace=workspace).defer("secret")}
    for tool in flow.tools:
        origin, rest = split(tool.url)
        if not set(names_in_origin(tool.url)) <= set(values):
            continue
        url = with_origin(origin, values, rest)
        if url != tool.url and (fault := _fault_in(url)):
            yield Finding(None, f"The tool {tool.name} will fail with this workspace's values. {fault}")
        elif tool.credential and tool.credential not in stored:
            yield Finding(
                None,
                f"The tool {tool.name} will fail, as there is no credential named “{tool.credential}”. "
                "Add it under Credentials.",
            )
        elif tool.credential and (fault := stored[tool.credential].fault_for(url)):
            yield Finding(None, f"The tool {tool.name} will fail. {fault}")


def _fault_in(url: str) -> str:
    try:
        check_url(split(url)[0])
    except ValueError as error:
        return str(error)
    return ""


def _missing_providers(flow: Flow, providers: Providers) -> Iterator[Finding]:
    choices: list[tuple[str | None, Model, Job]] = [
        (None, flow.models.decision, "decision"),
        (None, flow.models.reply, "reply"),
    ]
    for step in flow.steps:
        choices.append((step.id, step.decision_model.over(flow.models.decision), "decision"))
        if isinstance(step, ReplyStep):
            choices.append((step.id, step.model.over(flow.models.reply), "reply"))

    told: set[str | None] = set()
    for step_id, first, job in choices:
        for place, choice in enumerate(providers.chain(first, job)):
            if (name := choice.provider) not in told and not providers.llm_for(choice, job):
                told.add(name)
                is_openai = name in (OPENAI, DECISIONS)
                mend = "Set OPENAI_API_KEY or OPENAI_BASE_URL." if is_openai else "Add it under Providers."
                so = "its fallback" if providers.candidates(first, job) else "the built-in models"
                so = "it is no fallback" if place else f"{so} will stand in"
                yield Finding(step_id, f"The provider “{name}” isn't set up, so {so}. {mend}")


def _unfit_models(flow: Flow, providers: Providers, workspace: Workspace) -> Iterator[Finding]:
    tested = Provider.objects.filter(workspace=workspace).exclude(tool_fault="")
    no_tools = {(name, model): why for name, model, why in tested.values_list("name", "model", "tool_fault")}
    used = [
        (step, each, job)
        for step, choice, job in choices_in(flow)
        for each in providers.candidates(choice, job)
    ]
    after = providers.candidates(flow.after_call.model.over(flow.models.reply), "reply")
    llms = [each.llm for each in (*(each for _, each, _ in used), *after)]
    for model in dict.fromkeys(llm.model for llm in llms):
        if warning := shutdown_warning(model, timezone.localdate()):
            yield Finding(None, warning)
    for step, each, job in used:
        own = flow.at(step.id)
        if job == "reply" and (any(own.tools_for(step)) or own.settings.hang_up_when_done):
            why = NO_TOOLS if takes_no_tools(each.llm) else no_tools.get((each.name, each.llm.model))
            if why:
                yield Finding(step.id, f"This step has tools, so {each} can't write its replies. {why}")


def _without_llm(flow: Flow, step: ReplyStep) -> Iterator[Finding]:
    if not flow.wording(step.samples, flow.languages[0]).strip():
        yield Finding(
            step.id,
            "There is no LLM to write this step's reply, and it has no sample to say instead, so it can "
            "only quote a matching passage. Add a sample, or set up a provider.",
        )
    if step.uses in flow.tools_by_name:
        yield Finding(
            step.id,
            f"There is no LLM to call the tool {step.uses} from this step. "
            "Use an action step, or set up a provider.",
        )
