"""A field: one typed value that the call wants from the caller."""

from typing import Annotated, Any

import pydantic

from flows.spec import identifiers
from flows.spec.base import Name, Part, Private, Spoken
from flows.spec.code_shape import shape_of
from flows.spec.letters import comparable
from flows.spec.value_types import VALUE_TYPES, FieldType, Value, ValueType

Limit = str | pydantic.StrictInt | pydantic.StrictFloat
RESERVED_NAMES = frozenset(
    {"reasoning", "confidence", "recipient_data", "detected_language", "call", "workspace"}
)


def is_reserved(name: str) -> bool:
    return name.startswith("_") or name.partition(".")[0] in RESERVED_NAMES


class Field(Part):
    name: Name
    type: FieldType = "text"
    meaning: str = ""
    choices: tuple[str, ...] | str = ()
    private: Private = False
    choices_from: str = pydantic.Field(
        default="", title="Choices from", description="The name of a list to choose from, such as free.slots."
    )
    label: Spoken = pydantic.Field(
        default="", title="Label", description="How an item is said, such as {item.day} at {item.time}."
    )
    min: Limit | None = pydantic.Field(default=None, title="At least", description="A value, or a {name}.")
    max: Limit | None = pydantic.Field(default=None, title="At most", description="A value, or a {name}.")
    pattern: Annotated[
        str,
        pydantic.Field(
            max_length=1000,
            title="Pattern",
            description="For a code: an RE2 expression for the whole of it, such as [A-Z]{2}-[0-9]{4}.",
        ),
    ] = ""

    @property
    def options(self) -> tuple[str, ...]:
        """The choices, which may be written as one text with commas."""
        if isinstance(self.choices, str):
            return tuple(filter(None, map(str.strip, self.choices.split(","))))
        return self.choices

    @property
    def source(self) -> str:
        """The name of the list that its choices come from."""
        return self.choices_from.strip().removeprefix("{").removesuffix("}")

    @property
    def is_choice(self) -> bool:
        return self.type == "choice" or (self.type == "text" and bool(self.choices or self.choices_from))

    @property
    def type_name(self) -> str:
        """Text with choices is a choice."""
        return "choice" if self.is_choice else self.type

    @property
    def value_type(self) -> ValueType:
        return VALUE_TYPES[self.type_name]

    @property
    def takes_digits(self) -> bool:
        """A long number, such as a card's, could be its answer."""
        return self.type_name in ("text", "number")

    @property
    def answers(self) -> tuple[Value, ...]:
        """Every value that it can have, when they are few."""
        return (True, False) if self.value_type.json == "boolean" else self.options

    def accept(self, value: Any, region: str = "") -> Value | None:
        """The value as it is stored, or None when it counts as not given. `region` is a phone number's."""
        if self.type == "phone":
            return identifiers.phone(value, region)
        found = self.value_type.accept(value) if self.value_type.accept else None
        if self.is_choice and isinstance(found, str):
            wanted = comparable(found)
            return next((choice for choice in self.options if comparable(choice) == wanted), None)
        return shape_of(self.pattern).fit(found) if self.pattern and isinstance(found, str) else found
