"""Which tools may run, and the requests that they make."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import jsonschema
import referencing

from flows.engine import answers, echoes
from flows.engine.effects import CallTool, ToolOffer
from flows.engine.inputs import ToolAnswered
from flows.engine.run import Run
from flows.engine.secrets import scrub, secret_digits
from flows.engine.state import Wait
from flows.spec.arguments import as_declared
from flows.spec.limits import VALUES_BYTES, data_fault, has_room, size
from flows.spec.names import names_in
from flows.spec.text import fill, fill_value, missing_in
from flows.spec.tools import Tool
from flows.spec.value_types import as_text
from flows.spec.values import Scope, UnreadableValue, read_values
from flows.spec.workspace_values import names_in_origin, split, with_origin


def for_model(run: Run, *, read_only: bool) -> Iterator[ToolOffer]:
    for tool in run.flow.tools_for(run.step):
        offered, ran_unseen = offer(tool), tool.name in run.state.looked_up
        if ran_unseen and not tool.is_given_to(run.step) and not offered.parameters["properties"]:
            continue  # It would fetch the very answer that is kept from models.
        if tool.read_only or not read_only:
            yield offered


def offer(tool: Tool) -> ToolOffer:
    """A model is never shown a `fixed` argument."""
    schema: dict[str, Any] = {"type": "object", **tool.parameters}
    schema["properties"] = {k: v for k, v in schema.get("properties", {}).items() if k not in tool.fixed}
    schema["required"] = [name for name in schema.get("required", []) if name not in tool.fixed]
    return ToolOffer(name=tool.name, description=tool.description, parameters=schema)


def declared(tool: Tool, arguments: dict[str, Any]) -> tuple[dict[str, Any], str | None]:
    """Those of a model's arguments that the tool declares, and what is wrong with them."""
    schema = offer(tool).parameters
    kept = {k: v for k, v in arguments.items() if k in schema["properties"] and v is not None}
    if fault := data_fault(kept):
        return {}, f"its input {fault}"
    try:
        # An empty registry, so that a `$ref` fetches nothing.
        validator = jsonschema.Draft202012Validator(schema, registry=referencing.Registry())
        error = jsonschema.exceptions.best_match(validator.iter_errors(kept))
    except (referencing.exceptions.Unresolvable, RecursionError):
        return kept, "its parameters refer to a schema that isn't there"
    return kept, error.message[:200] if error else None


def lacking(tool: Tool, scope: Scope, arguments: dict[str, Any]) -> list[str]:
    """The variables that the tool's own request needs and that have no value."""
    filled = _with(scope, arguments | fill_value(tool.fixed, scope))
    # What a call was sent, a default or a model's argument never stands in for the workspace's own value.
    unset = [f"workspace.{name}" for name in names_in_origin(tool.url) if name not in _workspace(scope)]
    return unset or missing_in(tool.fixed, scope) or missing_in([tool.url, tool.headers], filled)


def request(tool: Tool, scope: Scope, arguments: dict[str, Any], *, id: int, step: str) -> CallTool:
    """As a call and a tool's Test button both send it. A call then adds what is `shown`, and its secrets."""
    arguments = arguments | fill_value(tool.fixed, scope)
    workspace, scope = _workspace(scope), _with(scope, arguments)
    origin, rest = split(tool.url)
    return CallTool(
        id=id,
        step=step,
        name=tool.name,
        method=tool.method,
        url=with_origin(origin, workspace, fill(rest, scope, escape=lambda value: quote(value, safe=""))),
        headers={name: fill(value, scope) for name, value in tool.headers.items()},
        arguments=as_declared(tool, arguments, scope.language),
        shown={},
        timeout=tool.timeout,
        credential=tool.credential,
        secrets=(),
    )


def call(
    run: Run, tool: Tool, arguments: dict[str, Any], shown: dict[str, Any], *, unseen: bool = False
) -> None:
    scope = run.scope("tool")
    shown = shown | fill_value(tool.fixed, run.scope())
    for name, value in (arguments | fill_value(tool.fixed, scope)).items():
        if isinstance(value, str) and value != shown[name] and not _is_private(run, value):
            # An argument made from secret digits, such as "0{pin}", is as secret as they are.
            run.state.secrets[f"_sent_{name}"] = value
    shown = as_declared(tool, shown, run.state.language)
    effect = request(tool, scope, arguments, id=run.next_id(), step=run.state.step)
    run.state.wait = Wait(on="tool", id=effect.id, name=tool.name, arguments=shown, unseen=unseen)
    if unseen and tool.name not in run.state.looked_up:
        run.state.looked_up += (tool.name,)
    answers.were_sent(run, names_in([tool.fixed, tool.url, tool.headers]))
    if run.step.by_model and not tool.read_only:
        # A model names no values, so those that it sent are known by what they hold.
        sent = [as_text(value) for value in arguments.values()]
        answers.were_sent(run, (name for name, value in run.state.values.items() if as_text(value) in sent))
    run.emit(replace(effect, shown=shown, secrets=secret_digits(run.state.secrets)))


def _is_private(run: Run, value: str) -> bool:
    return value in run.state.private.values() or echoes.hide(value, run.state.hidden) != value


def failure_of(answered: ToolAnswered) -> str:
    fault = data_fault(answered.answer)
    return answered.failure or (f"Its answer {fault}." if fault else "")


def note_status(run: Run, answered: ToolAnswered) -> None:
    """For `_status` and `_error`."""
    is_kept = answered.failure and not data_fault(answered.answer)
    run.state.status = answered.status
    run.state.error = scrub(answered.answer, run.state.secrets) if is_kept else None


def unfit(run: Run, name: str | None, answer: Any) -> str:
    """Why an answer can't be stored under this name, if it can't. The timeline is told."""
    if not name:
        return ""
    try:
        # A rule would take a value that can't be read down the wrong path.
        read_values(run.flow, {name: answer})
    except UnreadableValue as error:
        failure: str = scrub(f"The tool's answer can't be read: {error}", run.state.secrets)
    else:
        if has_room(run.state.values, {name: answer}):
            return ""
        failure = f"The tool's answer would take the call's values past {size(VALUES_BYTES)}."
    run.note("fault", failure)
    return failure


def store_answer(run: Run, name: str, answer: Any) -> None:
    answer = read_values(run.flow, {name: answer})[name]
    run.store(name, answer, masked=scrub(answer, run.state.secrets))


def _with(scope: Scope, arguments: dict[str, Any]) -> Scope:
    """A URL or a header can name an argument as well as a value."""
    return replace(scope, values={**scope.values, **arguments})


def _workspace(scope: Scope) -> dict[str, str]:
    return scope.values.get("workspace") or {}
