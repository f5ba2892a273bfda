"""Keeping a secret step's digits out of everything but tools and rules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from flows.engine.digits import mask_digits
from flows.engine.inputs import Event, Heard, Input, Pressed, Talking, ToolAnswered
from flows.engine.state import State
from flows.spec.flow import Flow
from flows.spec.rules import MASK
from flows.spec.steps import KeypadStep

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
    return scrub(mask_digits(text) if hides_digits(flow, state) else text, state.secrets)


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
