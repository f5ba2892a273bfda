"""Keeping a secret step's digits out of everything but tools and rules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from flows.engine.digits import mask_digits, read_digits
from flows.engine.inputs import Event, Heard, Input, Pressed, Talking, ToolAnswered
from flows.engine.state import State
from flows.spec.flow import Flow
from flows.spec.paths import AiPath, RulePath
from flows.spec.rules import MASK
from flows.spec.steps import AskStep, ConfirmStep, KeypadStep, ReplyStep

# Masking every "1" that a tool returns would wreck its answer, and hide nothing.
SHORTEST_ECHO = 3


def hides_digits(flow: Flow, state: State, *, keys: bool = False) -> bool:
    """On a secret step, and for digits that may be meant for one: typed ahead, or past its last."""
    step = flow.by_id[state.step]
    if isinstance(step, KeypadStep):
        return step.secret
    acting = state.wait is not None and state.wait.on == "tool"
    return flow.has_secrets and (acting or (keys and state.is_busy))


def secret_digits(secrets: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(v for v in secrets.values() if isinstance(v, str) and v.isdecimal())


def scrub(value: Any, secrets: Mapping[str, Any] | Iterable[str]) -> Any:
    """Mask each echo of secret digits in a text or a JSON value."""
    digits = secret_digits(secrets) if isinstance(secrets, Mapping) else secrets
    echoes = [r"[ -]?".join(each) for each in digits if len(each) >= SHORTEST_ECHO]
    return _masked(value, re.compile(rf"(?<!\d)(?:{'|'.join(echoes)})(?!\d)")) if echoes else value


def _masked(value: Any, echo: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {echo.sub(MASK, key): _masked(item, echo) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, echo) for item in value]
    if isinstance(value, str):
        return echo.sub(MASK, value)
    return MASK if isinstance(value, int) and echo.fullmatch(str(value)) else value


def conceal(flow: Flow, state: State, text: str) -> str:
    """The caller's words as they may be kept."""
    hidden = hides_digits(flow, state) or _is_late_secret(flow, state, text)
    return scrub(mask_digits(text) if hidden else text, state.secrets)


def _is_late_secret(flow: Flow, state: State, text: str) -> bool:
    """Digits alone, that would have fitted the secret step which gave up on the turn before."""
    if not state.missed_secret or state.missed_secret[1] != state.total_turns or _wants_words(flow, state):
        return False
    step, (digits, alone) = flow.by_id[state.missed_secret[0]], read_digits(text)
    fits = isinstance(step, KeypadStep) and step.min_digits <= len(digits or "") <= step.max_digits
    return alone and fits and len(digits or "") >= SHORTEST_ECHO


def _wants_words(flow: Flow, state: State) -> bool:
    """The step may take a value from them, such as an order number in place of the PIN."""
    step = flow.by_id[state.step]
    if isinstance(step, AskStep | ConfirmStep | KeypadStep):
        return True
    if isinstance(step, ReplyStep):
        offered = (tool for tool in flow.tools if tool.name not in flow.action_tools)
        if step.extract or step.uses or any(tool.runs_on(step.id) for tool in offered):
            return True
    return any(
        (isinstance(path, AiPath) and path.collect)
        or (isinstance(path, RulePath) and any(rule.field == "_message" for rule in path.rules))
        for path in step.paths
    )


def redact(flow: Flow, state: State, happened: Input) -> Input:
    """An input as it may be stored. `state` is the one that it is about to be given to."""
    match happened:
        case Heard() | Talking():
            return replace(happened, text=conceal(flow, state, happened.text))
        case Pressed() if hides_digits(flow, state, keys=True):
            return replace(happened, key=MASK)
        case Event():
            return replace(happened, data=scrub(happened.data, state.secrets))
        case ToolAnswered():
            answer, failure = scrub([happened.answer, happened.failure], state.secrets)
            return replace(happened, answer=answer, failure=failure)
    return happened
