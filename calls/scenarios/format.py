"""A scenario file, as docs/scenarios.md describes it."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import pydantic
from pydantic import BaseModel, ConfigDict, Field, JsonValue

from flows.base.files import FileError, read_json
from flows.base.flow_files import Folder, load_file
from flows.spec import Flow, FlowError, load
from flows.spec.base import Chance
from flows.spec.flow import Request
from flows.spec.limits import TURN_CHARACTERS, data_fault

YEAR = 366 * 24 * 60 * 60


class ScenarioError(ValueError):
    """The message names the place and the cause."""


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class AssumedChoice(Strict):
    to: str | None = None
    path: str | None = None
    confidence: Chance = 1
    fields: dict[str, JsonValue] = {}


class Assume(Strict):
    choices: tuple[AssumedChoice | Literal["none", "failure"], ...] = ()
    answer: JsonValue = None
    confidence: Chance = 1
    partial: bool = False
    about: str | None = None
    extract: dict[str, JsonValue] | None = None
    request: Request | None = None
    language: str | None = None
    doubtful: bool = False
    goes_on: bool = False
    wrong_number: bool = False
    callback_at: str | None = None
    tools: tuple[JsonValue, ...] = ()
    transfer: Literal["failure"] | None = None

    def gives(self, name: str) -> bool:
        return name in self.model_fields_set


Observation = Literal[
    "step", "said", "outcome", "values", "decisions", "tools", "language", "transferred_to", "brief", "moves",
    "checking",
]  # fmt: skip
ACTS = ("connect", "say", "keys", "silence", "event", "hang_up")


class ScenarioTurn(Strict):
    connect: Literal[True] | None = None
    say: Annotated[str, Field(max_length=TURN_CHARACTERS)] | None = None
    alternatives: tuple[Annotated[str, Field(max_length=TURN_CHARACTERS)], ...] = ()
    keys: Annotated[str, Field(pattern=r"^[0-9#*]+$", max_length=1000)] | None = None
    silence: Annotated[float, Field(strict=True, ge=0, le=YEAR)] | None = None
    event: str | None = None
    hang_up: Literal[True] | None = None
    data: dict[str, Any] = {}
    over: bool = False
    assume: Assume = Assume()
    expect: dict[Observation, Any] = {}

    @pydantic.model_validator(mode="after")
    def _one_act(self) -> Self:
        if sum(getattr(self, act) is not None for act in ACTS) != 1:
            raise ValueError(f"a turn needs exactly one of {', '.join(ACTS)}")
        if not all(isinstance(self.expect.get(key, {}), dict) for key in ("values", "moves")):
            raise ValueError("the expected values and moves must each be an object")
        if self.alternatives and self.say is None:
            raise ValueError("only a `say` turn can have alternatives")
        if fault := data_fault([self.say, *self.alternatives]):
            raise ValueError(f"what is said {fault}")
        return self


class Scenario(Strict):
    name: str
    turns: Annotated[tuple[ScenarioTurn, ...], Field(min_length=1)]
    channel: Literal["voice", "chat"] = "voice"
    phone: Literal["inbound", "outbound"] | None = None
    data: dict[str, Any] = {}
    call: dict[str, JsonValue] = {}
    workspace: dict[str, str | None] = {}
    earlier: dict[str, JsonValue] = {}
    now: Annotated[datetime, Field(strict=False)] | None = None

    @pydantic.model_validator(mode="after")
    def _connects_first(self) -> Self:
        if not self.turns[0].connect or any(turn.connect for turn in self.turns[1:]):
            raise ValueError('the first turn, and no other, must be {"connect": true}')
        if self.phone and self.channel == "chat":
            raise ValueError("a chat isn't a phone call, so it can't have `phone`")
        if self.now and not 1971 <= self.now.year <= 9000:
            raise ValueError("now must be after 1970")
        return self


class ScenarioFile(Strict):
    flow: Any
    scenarios: Annotated[tuple[Scenario, ...], Field(min_length=1)]


M = TypeVar("M", bound=BaseModel)


def read_scenario(document: Any) -> Scenario:
    return _validated(Scenario, document)


def read_file(path: Path) -> tuple[Flow, tuple[Scenario, ...]]:
    where = ""
    try:
        document = read_json(path)
        if isinstance(document, dict) and "steps" in document:
            raise FileError("This is a flow. A scenario file holds `flow` and `scenarios`.")
        file = _validated(ScenarioFile, document)
        where = f"Its flow, {file.flow}: " if isinstance(file.flow, str) else "Its flow: "
        flow = (
            load_file(path.parent / file.flow)
            if isinstance(file.flow, str)
            else load(file.flow, Folder(path.parent).find)
        )
    except (FileError, FlowError) as error:
        raise ScenarioError(f"{where}{error}") from None
    return flow, file.scenarios


def _validated(model: type[M], document: Any) -> M:
    try:
        return model.model_validate(document)
    except pydantic.ValidationError as error:
        raise ScenarioError(" ".join(map(_explain, error.errors()[:3]))) from None


def _explain(error: Any) -> str:
    parts = [part + 1 if isinstance(part, int) else part for part in error["loc"]]
    place = " ".join(map(str, parts)).replace("scenarios ", "scenario ").replace("turns ", "turn ")
    cause = "this key is unknown" if error["type"] == "extra_forbidden" else error["msg"]
    if error["type"] == "model_type":
        cause = "this must be a JSON object"
    return f"{place.capitalize() or 'The file'}: {cause.removeprefix('Value error, ')}."
