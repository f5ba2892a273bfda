"""Reading a list of labelled turns, one JSON object a line."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from flows.base.files import FileError, decode, parse_json, read_at_most
from flows.languages import base_language
from flows.spec import limits
from flows.spec.code_shape import pattern_fault
from flows.spec.fields import Field
from flows.spec.identifiers import is_region
from flows.spec.value_types import FieldType, read_date

FILE_BYTES = 64 * 1024 * 1024

Words = Annotated[str, pydantic.Field(max_length=limits.TURN_CHARACTERS)]


class Condition(pydantic.BaseModel):
    condition: Annotated[str, pydantic.Field(pattern=r"\S")]
    examples: tuple[str, ...] = ()

    @pydantic.model_validator(mode="before")
    @classmethod
    def _a_text_alone(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"condition": given}


class Item(pydantic.BaseModel):
    """A decision when it has `paths`, and a typed answer when it has `type`. Other keys are ignored."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    id: Any
    source: str = ""
    question: Words = ""
    reply: Words | None = None
    alternatives: Annotated[tuple[Words, ...], pydantic.Field(max_length=20)] = ()
    audio: str | None = None
    language: str = "en"
    today: date | None = None
    paths: Annotated[dict[str, Condition], pydantic.Field(min_length=1, max_length=limits.PATHS)] | None = (
        None
    )
    type: FieldType | None = None
    choices: tuple[str, ...] = ()
    pattern: Annotated[str, pydantic.Field(max_length=1000)] = ""
    region: str = ""
    expect: Any = None

    @property
    def is_scored(self) -> bool:
        return "expect" in self.model_fields_set

    @property
    def field(self) -> Field:
        return Field(name="answer", type=self.type or "text", choices=self.choices, pattern=self.pattern)

    @property
    def is_typed(self) -> bool:
        """A reply that came from a listener says so by its `alternatives`, though there be none."""
        return self.audio is None and "alternatives" not in self.model_fields_set

    @pydantic.field_validator("region")
    @classmethod
    def _a_country(cls, given: str) -> str:
        if (region := given.strip().upper()) and not is_region(region):
            raise ValueError("write it as a country's two letters, such as GB")
        return region

    @pydantic.field_validator("language")
    @classmethod
    def _a_code(cls, given: str) -> str:
        if not re.fullmatch("[a-z]{2,3}", code := base_language(given)):
            raise ValueError("write it as a code, such as en or hi")
        return code

    @pydantic.field_validator("today", mode="before")
    @classmethod
    def _a_date(cls, given: Any) -> date:
        if not (day := read_date(str(given).strip())):
            raise ValueError("write it as YYYY-MM-DD")
        return day

    @pydantic.model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if (self.reply is None) == (self.audio is None):
            raise ValueError("it needs either reply or audio")
        if (self.paths is None) == (self.type is None):
            raise ValueError("it needs either paths, for a decision, or type, for an answer")
        if self.paths and "" in self.paths:
            raise ValueError("a path has no name")
        if self.type == "choice" and not self.choices:
            raise ValueError("a choice needs choices")
        if self.pattern and self.type != "code":
            raise ValueError("only a code has a pattern")
        if self.pattern and (fault := pattern_fault(self.pattern)):
            raise ValueError(f"the pattern {fault}")
        if self.expect is None:
            return self
        if self.paths and not (isinstance(self.expect, str) and self.expect in self.paths):
            raise ValueError(f"expect is {self.expect!r:.60}, which isn't one of its paths or null")
        if self.type:
            if (value := self.field.accept(self.expect, self.region)) is None:
                raise ValueError(f"expect is {self.expect!r:.60}, which no {self.type} answer can be")
            self.expect = value
        return self


@dataclass(frozen=True)
class Listed:
    items: dict[int, Item]  # by line
    faults: list[str]


def read_items(path: Path) -> Listed:
    """Raises FileError for the file as a whole. A bad line is only a fault, and the rest are still read."""
    items, faults = {}, []
    # Not splitlines: a reply may hold a Unicode line separator.
    for number, line in enumerate(re.split(r"\r\n?|\n", _text(path)), 1):
        if line.strip():
            try:
                items[number] = _item(line, number)
            except FileError as error:
                faults.append(str(error).replace(" at line 1, column", " at column"))
    if not (items or faults):
        raise FileError("The file is empty.")
    return Listed(items, faults)


def _text(path: Path) -> str:
    data = read_at_most(path, FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise FileError(f"The file is larger than {limits.size(FILE_BYTES)}. Split it.")
    text = decode(data)
    if re.match(r"\s*(\[|\{\s*\n)", text):
        raise FileError("The file is one JSON document. Write each item as an object on a line of its own.")
    return text


def _item(line: str, number: int) -> Item:
    given = parse_json(line, f"Line {number}")
    if not isinstance(given, dict):
        raise FileError(f"Line {number} isn't a JSON object.")
    if fault := limits.data_fault(given):
        raise FileError(f"Line {number} {fault}.")
    present = {key: value for key, value in given.items() if value is not None or key == "expect"}
    try:
        return Item.model_validate({"id": number} | present)
    except pydantic.ValidationError as errors:
        error = errors.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, error["loc"])), error["msg"]]))
        raise FileError(f"Line {number}: {cause.replace('Value error, ', '')}.") from None
