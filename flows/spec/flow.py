"""A whole flow: its keys, what follows from them, and its parts as flows of their own."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar, get_args

import pydantic
from pydantic import JsonValue

from flows.spec import private
from flows.spec.base import (
    Count,
    LanguageCode,
    Name,
    Part,
    Slug,
    Spoken,
    worked_out_once,
)
from flows.spec.compared import Compared, find_compared
from flows.spec.expressions import BadExpression
from flows.spec.fields import Field
from flows.spec.masks import below, is_under
from flows.spec.names import SENT, names_in
from flows.spec.parts import OFFICE, OWN_KEYS, OWN_SETTINGS, changed, holder, inherited, path_at, step_at
from flows.spec.paths import AiPath, BasePath, EventPath, Path, Rule, RulePath
from flows.spec.phrases import Phrase, built_in
from flows.spec.public_holidays import look_ahead
from flows.spec.schedules import Schedule
from flows.spec.settings import AfterCall, Models, Settings, SopChange, SopSection, Variable
from flows.spec.steps import ActionStep, AskStep, PartStep, Step
from flows.spec.tools import Tool

Request = Literal["opt_out", "language", "person", "not_now", "question", "repeat", "wait"]
KeyTerm = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]

P = TypeVar("P", bound=BasePath)


class PartSource(Part):
    """Another agent, or a flow written in place. Publishing adds that agent's `flow` and `version`."""

    # In place, it has a flow's keys.
    model_config = pydantic.ConfigDict(json_schema_extra={"additionalProperties": True})

    agent: Slug | None = None
    version: Count | None = None
    flow: dict[str, JsonValue] | None = None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _written_in_place(cls, given: object) -> object:
        return {"flow": given} if isinstance(given, dict) and "steps" in given else given

    @cached_property
    def parsed(self) -> "Flow | None":
        try:
            return Flow.model_validate(self.flow) if self.flow else None
        except pydantic.ValidationError:
            return None  # Check says why.


class Flow(Part):
    format: Literal[1]
    name: Annotated[str, pydantic.Field(min_length=1, max_length=200)]
    slug: Slug | None = pydantic.Field(
        None, title="Slug", description="What other flows, and `push`, know this agent by. No two share one."
    )
    languages: Annotated[tuple[LanguageCode, ...], pydantic.Field(min_length=1)] = ("en",)
    briefing: str = ""
    guidance: str = ""
    welcome: Spoken = ""
    opening: Literal["wait", "speak"] = "wait"
    start: str | None = None
    variables: dict[str, Variable] = {}
    global_paths: tuple[Path, ...] = ()
    requests: tuple[Request, ...] | None = None
    on_request: dict[Literal["person", "not_now", "opt_out"], str] = {}
    sop: dict[SopSection, SopChange] = {}
    tools: tuple[Tool, ...] = ()
    schedules: dict[str, Schedule] = pydantic.Field(
        {}, title="Opening hours", description="By name. Rules and lines read _schedule.NAME.open."
    )
    parts: dict[Name, PartSource] = pydantic.Field(
        {}, title="Parts", description="The flows that its part steps run, by name."
    )
    knowledge: tuple[Name, ...] = ()
    key_terms: tuple[KeyTerm, ...] = pydantic.Field(
        (),
        max_length=100,
        title="Key terms",
        description="Names and rare words for listeners to favour, the most important first.",
    )
    phrases: dict[Phrase, Spoken] = {}
    models: Models = Models()
    settings: Settings = Settings()
    after_call: AfterCall = AfterCall()
    steps: Annotated[tuple[Step, ...], pydantic.Field(min_length=1)]

    @pydantic.field_validator("format", mode="before")
    @classmethod
    def _true_is_not_one(cls, given: object) -> object:
        return str(given) if isinstance(given, bool) else given

    @cached_property
    def by_id(self) -> dict[str, Step]:
        """With the steps inside parts, and those around this one."""
        if self.held_by:
            return self.held_by[0].by_id
        return {step.id: step for flow in self.flows.values() for step in flow.steps}

    @cached_property
    def held_by(self) -> "tuple[Flow, PartStep] | None":
        """For a part, the flow around it and the step that runs it."""
        return None

    @cached_property
    def flows(self) -> "dict[str, Flow]":
        """Each part's flow by its step's id, and the outermost by the empty id."""
        return self.held_by[0].flows if self.held_by else {"": self, **dict(_flows_in(self))}

    def parts_run(self) -> "Iterator[tuple[PartStep, Flow]]":
        """Its own `part` steps, each with its part as that was written."""
        for step in self.steps:
            if isinstance(step, PartStep) and (source := self.parts.get(step.part)) and source.parsed:
                yield step, source.parsed

    def at(self, step_id: str) -> "Flow":
        """The flow that this step belongs to."""
        return self.flows[holder(step_id)]

    @cached_property
    def opening_step(self) -> str:
        """The first step that isn't a `set` or a silent look-up, or the one that it begins with if a part."""
        at = self.first
        while (
            (step := self.by_id[at]).kind in ("set", "action") and step.falls_through and at in self.following
        ):
            if step.own_words:
                break
            at = self.following[at]
        return self.flows[at].opening_step if at in self.flows else at

    @property
    def events(self) -> list[str]:
        """Those that it, or a part, has a path for."""
        return sorted({path.event for _, path in self.paths_with_parts() if isinstance(path, EventPath)})

    @cached_property
    def early_steps(self) -> tuple[AskStep, ...]:
        """Those that can be answered early, in parts too."""
        return tuple(s for s in self.by_id.values() if isinstance(s, AskStep) and s.skip_if_answered)

    @cached_property
    def private_names(self) -> frozenset[str]:
        """Those that it marks, and those that would give one away."""
        names = {field.name for _, field in self.fields() if field.private}
        names |= {full for name, v in self.variables.items() if v.private for full in private.meanings(name)}
        for step in self.steps:
            if isinstance(step, ActionStep):
                # A model that calls the same tool has its answer stored under the tool's name.
                names |= {
                    f"{root}.{key}" for root in (step.save_as, step.tool) if root for key in step.private
                }
        for step, part in self.parts_run():
            fed = private.fed_to(step, part.private_names)
            names |= {full for name in fed for full in private.meanings(name)}
        if self.held_by:
            outer, held = self.held_by
            names.update(private.sent_privately(held, outer.private_names))
            returned = below(outer.private_names, held.save_as) if held.save_as else set()
            names |= self.given_names - {"_message"} if "" in returned else returned
        names |= {field.name for _, field in self.fields() if private.offers_any(field, names)}
        # An answer that matches a private value is that value.
        for rule in self.rules():
            sides = {rule.field, *names_in(rule.value)} if rule.op in private.MATCHING_OPS else set()
            if any(is_under(full, names) for side in sides for full in private.meanings(side)):
                names |= (sides & self.given_names) - {"_message"}
        return frozenset(names - {f"{SENT}timezone"})  # The calling hours hang on it.

    @cached_property
    def has_private(self) -> bool:
        return any(flow.private_names for flow in self.flows.values())

    @cached_property
    def withholds_answers(self) -> bool:
        """Whether something that a tool answers may have to be left out of the record."""
        return self.has_private or any(
            getattr(step, "keep", None) is not None for step in self.by_id.values()
        )

    @cached_property
    def following(self) -> dict[str, str]:
        """The next step in the list, for every step but the last. A part's closing step leads back out."""
        if self.held_by:
            return self.held_by[0].following
        lists = (flow.steps for flow in self.flows.values())
        found = {a.id: b.id for steps in lists for a, b in pairwise(steps)}
        return found | {step.id: holder(step.id) for step in self.by_id.values() if step.returns}

    @cached_property
    def tools_by_name(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self.tools}

    @property
    def first(self) -> str:
        return self.start or self.steps[0].id

    @cached_property
    def has_questions(self) -> bool:
        return any(step.question for step in self.steps)

    @cached_property
    def has_secrets(self) -> bool:
        return any(step.is_secret for step in self.by_id.values())

    @cached_property
    def allowed_requests(self) -> tuple[Request, ...]:
        every: tuple[Request, ...] = get_args(Request)
        if self.requests is None:
            return every if self.has_questions else ("opt_out", "language")
        return tuple(r for r in every if r == "opt_out" or r in self.requests)

    @cached_property
    def types(self) -> dict[str, str]:
        """Each value's type, by full name: from `variables`, else from where it is collected."""
        found: dict[str, str] = {field.name: field.type for _, field in self.fields()}
        found |= {n: t for step in self.steps if not step.fields for n, t in step.stores.items() if t}
        return found | {name: v.type for name, v in self.variables.items() if v.type}

    def type_of(self, name: str) -> str | None:
        """A variable that is declared by its short name types what the call was sent too."""
        variable = self.variables.get(name.removeprefix("recipient_data."))
        return self.types.get(name) or (variable.type if variable else None)

    @cached_property
    def compared(self) -> dict[str, Compared]:
        """The values with no type that a rule puts in order, by full name."""
        return find_compared(self.rules(), self.types, self.languages[0])

    @cached_property
    def listed(self) -> dict[str, list[Field]]:
        """The fields whose choices come from a list, by each name that their item has in this flow."""
        named = [(field.name, [field]) for _, field in self.fields() if field.source]
        for step, part in self.parts_run():
            named += [(f"{step.save_as}.{name}", each) for name, each in part.listed.items() if step.save_as]
        if self.held_by:
            outer, held = self.held_by
            for key, template in held.inputs.items():
                if isinstance(template, str) and (each := outer.listed.get(template[1:-1])):
                    names = [f"recipient_data.{key}", *({key} - self.given_names)]
                    named += [(name, each) for name in names]
        found: dict[str, list[Field]] = {}
        for name, each in named:
            found.setdefault(name, []).extend(each)
        return found

    @cached_property
    def answer_names(self) -> frozenset[str]:
        """The values that only the caller may give."""
        return frozenset(name for step in self.steps if step.asks for name in step.stores)

    @cached_property
    def given_names(self) -> frozenset[str]:
        """The values that come from the caller's words or keys."""
        saved = ((step.save_as, part) for step, part in self.parts_run() if step.save_as)
        inside = {f"{root}.{name}" for root, part in saved for name in part.given_names - {"_message"}}
        return self.answer_names | inside | {"_message", *(field.name for _, field in self.fields())}

    @cached_property
    def equalities(self) -> tuple[Rule, ...]:
        """The rules that ask whether two things are the same."""
        found = [rule for rule in self.rules() if rule.op in ("eq", "neq", "sounds_like")]
        with suppress(BadExpression):  # Check reports it.
            sums = (expression for step in self.steps for expression in step.expressions.values())
            pairs = [pair for expression in sums for pair in expression.equalities()]
            found += [Rule(field=one, op="eq", value=f"{{{other}}}") for one, other in pairs]
        return tuple(found)

    def warm_up(self, year: int) -> None:
        """Do now what the first turn would otherwise wait for."""
        self.has_private  # noqa: B018
        for step in self.by_id.values():
            step.expressions  # noqa: B018
        for schedule in (each for flow in self.flows.values() for each in flow.schedules.values()):
            look_ahead(schedule.place, year)

    @cached_property
    def action_tools(self) -> frozenset[str]:
        return frozenset(step.tool_name for step in self.steps if step.tool_name and step.calls_tool)

    def tools_for(self, step: Step) -> Iterator[Tool]:
        """Those that a model may call here. One that writes, and that an action runs, is the action's."""
        for tool in self.tools:
            is_free = tool.read_only or tool.name not in self.action_tools
            if tool.runs_on(step.id) and (is_free or tool.is_given_to(step)):
                yield tool

    def parameters_for(self, step: Step) -> Iterator[tuple[Tool, str]]:
        """The tools' parameters that a model may fill in on this step."""
        for tool in self.tools_for(step) if step.by_model else ():
            if isinstance(properties := tool.parameters.get("properties"), dict):
                yield from ((tool, name) for name in properties if name and name not in tool.fixed)

    def all_paths(self) -> Iterator[tuple[str | None, Path]]:
        """Every path with the id of its step, which is None for a global one."""
        yield from ((None, path) for path in self.global_paths)
        yield from ((step.id, path) for step in self.steps for path in step.paths)

    @worked_out_once
    def paths_with_parts(self) -> list[tuple[str | None, Path]]:
        """The same, with each part's own."""
        found = ((flow, step, path) for flow in self.flows.values() for step, path in flow.all_paths())
        return [(step, path) for flow, step, path in found if self.at(path.to) is flow]

    @worked_out_once
    def rules(self) -> list[Rule]:
        return [rule for _, path in self.all_paths() if isinstance(path, RulePath) for rule in path.rules]

    @worked_out_once
    def fields(self) -> list[tuple[str | None, Field]]:
        picked = ((step_id, path) for step_id, path in self.all_paths() if isinstance(path, AiPath))
        collected = [(step_id, field) for step_id, path in picked for field in path.collect]
        return collected + [(step.id, field) for step in self.steps for field in step.fields]

    @cached_property
    def ask_steps(self) -> tuple[AskStep, ...]:
        return tuple(step for step in self.steps if isinstance(step, AskStep))

    def wording(self, spoken: Spoken, language: str) -> str:
        if isinstance(spoken, str):
            return spoken
        return spoken.get(language) or spoken.get(self.languages[0]) or next(iter(spoken.values()), "")

    def phrase(self, name: Phrase, language: str) -> str:
        own = self.phrases.get(name)
        if isinstance(own, str) or (own and (language in own or self.languages[0] in own)):
            return self.wording(own, language)
        return built_in(name, language, self.languages[0])


def in_order(paths: Iterable[Path], kind: type[P]) -> list[P]:
    return sorted((path for path in paths if type(path) is kind), key=lambda path: path.order)


def _flows_in(flow: Flow) -> Iterator[tuple[str, Flow]]:
    """The flow of each `part` step, at any depth, by that step's id."""
    for step, part in flow.parts_run():
        yield step.id, (inner := _inside(flow, step, part))
        yield from _flows_in(inner)


def _inside(outer: Flow, step: PartStep, part: Flow) -> Flow:
    at = f"{step.id}."
    # A global path is never offered on the step that it leads to.
    shared = [path for path in outer.global_paths if path.to != step.id or isinstance(path, EventPath)]
    shared = [*(path for path in step.paths if isinstance(path, EventPath)), *shared]
    taken = {path.tool_name for path in shared if isinstance(path, AiPath)}
    requests = (*outer.allowed_requests, *(part.allowed_requests if outer.requests is None else ()))
    handled_here = {request for request, to in outer.on_request.items() if to == step.id} - {"opt_out"}
    keys = {name: inherited(getattr(outer, name)) for name in ("briefing", "guidance", "sop", "phrases")}
    keys |= {name: getattr(part, name) for name in ("briefing", "guidance") if getattr(part, name)}
    keys |= {name: getattr(part, name) for name in OWN_KEYS}
    office = outer.settings.handover_schedule or ""
    inner = changed(
        outer,
        **keys
        | {
            "sop": keys["sop"] | part.sop,
            "welcome": "",
            "schedules": part.schedules
            | ({OFFICE: outer.schedules[office]} if office in outer.schedules else {}),
            "opening": "speak",
            "start": at + part.first,
            "steps": tuple(step_at(each, at, taken) for each in part.steps),
            "global_paths": (*shared, *(path_at(path, at, taken) for path in part.global_paths)),
            "tools": tuple(changed(tool, steps=tuple(at + id for id in tool.steps)) for tool in part.tools),
            "knowledge": tuple(dict.fromkeys((*part.knowledge, *outer.knowledge))),
            "settings": _settings(outer, part),
            "models": changed(
                outer.models,
                reply=part.models.reply.over(outer.models.reply),
                decision=part.models.decision.over(outer.models.decision),
            ),
        },
    )
    vars(inner)["allowed_requests"] = tuple(
        each for each in dict.fromkeys(requests) if each not in handled_here
    )
    vars(inner)["held_by"] = outer, step
    return inner


def _settings(outer: Flow, part: Flow) -> Any:
    own = {name: getattr(part.settings, name) for name in part.settings.model_fields_set & OWN_SETTINGS}
    handover = {
        name: inherited(value) or getattr(part.settings, name)
        for name, value in outer.settings
        if name in ("handover_number", "handover_brief")
    }
    handover["handover_schedule"] = (
        OFFICE if outer.settings.handover_schedule else part.settings.handover_schedule
    )
    return changed(outer.settings, **own, **handover, hang_up_when_done=False)
