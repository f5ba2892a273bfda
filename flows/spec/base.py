"""What every part of a flow shares: frozen values, and the types of its leaves."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, model_validator

Work = TypeVar("Work", bound=Callable[..., Any])

BUILTIN = "builtin"
MOST_FALLBACKS = 5

Flag = StrictBool
# Some programs write every number with a point.
WHOLE = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)
Count = Annotated[int, Field(strict=True, ge=0, le=1_000_000), WHOLE]
Seconds = Annotated[float, Field(strict=True, ge=0, le=1_000_000)]
Chance = Annotated[float, Field(strict=True, ge=0, le=1)]
Name = Annotated[str, Field(min_length=1, max_length=128)]
Outcome = Annotated[str, Field(min_length=1, max_length=64)]
LanguageCode = Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$")]
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]
Private = Annotated[
    Flag,
    Field(
        title="Private",
        description="Only rules, tools and fixed lines get it. It is **** elsewhere, and wiped at the end.",
    ),
]

# One text for every language, or a text for each.
Spoken = str | dict[str, str]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}


def worked_out_once(work: Work) -> Work:
    """For a walk over a whole flow, its first argument. The flow keeps the result, so never change it."""

    @wraps(work)
    def once(part: Part, *more: Any) -> Any:
        known, key = vars(part).setdefault("_worked_out", {}), (work, *more)
        if key not in known:
            known[key] = work(part, *more)
        return known[key]

    return cast(Work, once)


class ModelKeys(Part):
    provider: Name | None = None
    model: Name | None = None
    temperature: Annotated[float, Field(strict=True, ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(strict=True, ge=1), WHOLE] | None = None
    effort: Name | None = None


class Fallback(ModelKeys):
    """A model that stands in. With no provider, it is another model of the first choice's."""

    @model_validator(mode="before")
    @classmethod
    def _a_provider_alone(cls, given: Any) -> Any:
        return {"provider": given} if isinstance(given, str) else given


class Model(ModelKeys):
    """A choice of model. What is left out follows the flow, then the install."""

    fallback: Annotated[tuple[Fallback, ...], Field(max_length=MOST_FALLBACKS)] | None = Field(
        default=None,
        title="Fallbacks",
        description="Who stands in if it fails, in order. The built-in model comes last, unless this is [].",
    )

    @model_validator(mode="before")
    @classmethod
    def _a_name_alone(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    def over(self, other: "Model") -> "Model":
        if not self.model_fields_set:
            return other
        if self.provider and other.provider and self.provider != other.provider:
            # A model's name means nothing to another provider.
            other = other.model_copy(update={"model": None})
        return other.model_copy(update={key: value for key, value in self if value is not None})

    @property
    def stand_ins(self) -> "tuple[Model, ...]":
        """In the order that they are tried."""
        if self.fallback == ():
            return ()
        first = {"provider": self.provider, "temperature": self.temperature, "max_tokens": self.max_tokens}
        listed = [
            Model.model_validate(first | each.model_dump(exclude_none=True)) for each in self.fallback or ()
        ]
        has_builtin = any(each.provider == BUILTIN for each in listed)
        return (*listed, *([] if has_builtin else [Model(provider=BUILTIN)]))
