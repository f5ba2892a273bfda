"""What every step has, and the traits by which its kind tells the rest of the code what it does."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from flows.spec.base import Model, Part, Spoken
from flows.spec.expressions import Expression
from flows.spec.fields import Field
from flows.spec.paths import AlwaysPath, Path


class Label(NamedTuple):
    """How the canvas offers a kind. The icon is a Material Symbol."""

    name: str
    icon: str
    about: str


class BaseStep(Part):
    """Code outside a kind's own module asks these traits, so that it holds for kinds yet to be written."""

    label: ClassVar[Label]
    listens: ClassVar[bool]
    moves_on: ClassVar[bool]  # to the next step in the list, when none of its paths is taken
    speaks: ClassVar[bool] = False
    sorts: ClassVar[bool] = False  # it does nothing but take a path
    by_model: ClassVar[bool] = False  # a model writes its words, and may call tools

    id: str
    title: str = ""
    paths: tuple[Path, ...] = ()
    position: dict[str, float] | tuple[float, float] | None = None
    decision_model: Model = Model()

    @property
    def asks(self) -> bool:
        """It waits for one answer, and then moves on."""
        return self.listens and self.moves_on

    @property
    def stays(self) -> bool:
        return self.listens and not self.moves_on

    @property
    def passes(self) -> bool:
        """It moves on, and waits for neither the caller nor a tool."""
        return self.moves_on and not self.listens and not self.calls_tool

    @property
    def calls_tool(self) -> bool:
        return bool(self.tool_name) and not self.by_model

    @property
    def falls_through(self) -> bool:
        return self.moves_on and not any(isinstance(path, AlwaysPath) for path in self.paths)

    @property
    def own_words(self) -> Spoken:
        return getattr(self, "line", "")

    @property
    def question(self) -> Field | None:
        """The field that it asks for."""
        return None

    @property
    def fields(self) -> tuple[Field, ...]:
        """What is read from the caller's words."""
        return (self.question,) if self.question else ()

    @property
    def stores(self) -> dict[str, str | None]:
        """The names of the values that it sets, each with its type if it has one."""
        return {field.name: field.type for field in self.fields}

    @property
    def expects(self) -> str | None:
        """The type of answer that it listens for."""
        return self.question.type if self.question else None

    @property
    def most_tries(self) -> int:
        """At an answer."""
        return 2

    @property
    def expressions(self) -> dict[str, Expression]:
        """What it works out, in order, by the name that each is stored under."""
        return {}

    @property
    def reads_back(self) -> tuple[str, ...]:
        """The steps whose answers it reads to the caller."""
        return ()

    @property
    def digit_counts(self) -> range:
        """How many digits make an entry. Empty unless it collects keys."""
        return range(0)

    @property
    def is_secret(self) -> bool:
        return False

    @property
    def tool_name(self) -> str | None:
        """The flow's tool that it calls, or gives its model."""
        return None

    @property
    def ends_as(self) -> str | None:
        """The call's outcome, on a closing step."""
        return None

    @property
    def returns(self) -> str | None:
        """What a part returns, on the step that closes it."""
        return None

    @property
    def hands_over(self) -> bool:
        return False

    @property
    def irreversible(self) -> bool:
        """Entering it does what can't be undone. For one that calls a tool, the tool says so instead."""
        return bool(self.ends_as) or self.hands_over

    def faults(self) -> Iterator[str]:
        """Errors for Check, beyond those that follow from the traits."""
        yield from ()
