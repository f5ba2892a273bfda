"""A JSON form for a model to fill in: kept plain for small servers, and read with tolerance."""

import json
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.conf import settings

from calls.understanding.llm.form_start import keys_in
from calls.understanding.llm.spoken_part import THOUGHT_ENDS
from flows.spec.fields import Field
from flows.spec.text import as_truth
from integrations.llm import (
    Completion,
    Llm,
    NotStreamed,
    Server,
    chances_of,
    complete,
    complete_early,
)
from integrations.llm.wire import number

Schema = dict[str, Any]

REASON_CHARACTERS = 600
# What a model that gave no rating is taken to have said: enough to act on, and doubtful on the call page.
UNRATED = 0.5
NO_REASON = "The model gave no reason."
WHY: dict[str, Schema] = {"confidence": {"type": "number"}, "reasoning": {"type": "string"}}
EXPLAIN_WHY = (
    '"confidence": the chance, from 0 to 1, that you are right.\n'
    '"reasoning": one short sentence in English that says why, for the staff who review this call.'
)
# How long a model is asked for whole forms, once it has given one that it wouldn't stream.
WHOLE_SECONDS = 600

_whole_until: dict[tuple[Server, str], float] = {}


def shape(properties: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def nullable(kind: str, options: Sequence[str] = ()) -> Schema:
    return {"type": [kind, "null"]} | ({"enum": [None, *options]} if options else {})


def schema_of(field: Field) -> Schema:
    return nullable(field.value_type.json, field.options)


def describe(field: Field) -> str:
    options = f" {json.dumps(field.options, ensure_ascii=False)}" if field.is_choice else ""
    pattern = f", which matches the pattern {field.pattern}" if field.pattern else ""
    kind = field.value_type.described + options + pattern
    return f"{field.meaning.rstrip('.')} ({kind})" if field.meaning else kind


def today(now: datetime) -> str:
    return f"For the caller it is {now:%A}, {now:%Y-%m-%d}, {now:%H:%M}."


def value_of(field: Field, given: Any, region: str = "") -> Any:
    """The value as the field stores it, forgiving a number or a yes that came as text."""
    if isinstance(given, str) and given.strip().lower() == "null":
        return None
    match field.value_type.json:
        case "boolean":
            given = as_truth(given)
        case "number" if isinstance(given, str):
            given = float(given) if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", given.strip()) else None
        case "number" if number(given) is None:
            given = None
        case "string" if type(given) is int:
            given = str(given)
    return field.accept(given, region)


def one_of(given: Any, options: Sequence[str]) -> str | None:
    if not isinstance(given, str):
        return None
    alike = [option for option in options if option.casefold() == given.strip().casefold()]
    return given if given in options else alike[0] if len(alike) == 1 else None


@dataclass(frozen=True)
class Filled:
    """A form as it came back. Any key may be missing, or hold anything."""

    keys: dict[str, Any]
    completion: Completion
    model: str
    rest: "Future[Filled] | None" = None  # the whole of a form that is still being written

    @property
    def reason(self) -> str:
        given = self.keys.get("reasoning") or self.keys.get("reason")
        text = " ".join(given.split())[:REASON_CHARACTERS] if isinstance(given, str) else ""
        return text or NO_REASON

    def field(self, field: Field, key: str, region: str = "") -> Any:
        nested = self.keys.get("fields")
        given = nested if isinstance(nested, dict) else {}
        return value_of(field, given.get(key, given.get(field.name)), region)

    def chances(self, key: str, options: Sequence[Any] = ()) -> list[float] | None:
        return chances_of(self.completion.tokens, key, self.keys.get(key), options)

    def sureness(self, key: str, options: Sequence[Any] = ()) -> dict[str, Any]:
        """The `confidence` in a key's value, and whether it was `measured` from logprobs."""
        if chances := self.chances(key, options):
            index = list(options).index(self.keys.get(key)) if options else 0
            return {"confidence": chances[index], "measured": True}
        return {"confidence": self.rating, "measured": False}

    @property
    def rating(self) -> float:
        """The model's own opinion of the whole form."""
        rating = value_of(Field(name="rating", type="number"), self.keys.get("confidence"))
        return rating if rating is not None and 0 <= rating <= 1 else UNRATED


async def fill_in(llm: Llm, messages: list[dict[str, Any]], name: str, keys: dict[str, Schema]) -> Filled:
    return _read(await complete(llm, messages, name=name, schema=shape(keys)), llm)


async def fill_in_early(
    llm: Llm,
    messages: list[dict[str, Any]],
    name: str,
    keys: dict[str, Schema],
    is_enough: Callable[[Filled], bool],
) -> Filled:
    """As much of the form as `is_enough`, or all of it from a server that can't stream one."""
    if time.monotonic() < _whole_until.get((llm.server, llm.model), 0):
        return await fill_in(llm, messages, name, keys)

    def so_far(completion: Completion) -> Filled:
        return Filled(keys_in(completion.text), completion, llm.model)

    with suppress(NotStreamed):
        completion, rest = await complete_early(
            llm,
            messages,
            name=name,
            schema=shape(keys),
            is_enough=lambda completion: is_enough(so_far(completion)),
            then=so_far,
            seconds=settings.CALLPATH_DECISION_SECONDS,
        )
        if rest:
            return replace(so_far(completion), rest=rest)
        # Some servers forget the schema when they stream.
        if "{" in completion.text or completion.refusal or completion.finish not in ("stop", ""):
            return _read(completion, llm)
    filled = await fill_in(llm, messages, name, keys)
    _whole_until[llm.server, llm.model] = time.monotonic() + WHOLE_SECONDS
    return filled


def _read(completion: Completion, llm: Llm) -> Filled:
    completion.check()
    # A server that ignores the schema may let its model think aloud, or put the object in a code block.
    text = completion.text
    if not text.lstrip().startswith("{") and (ended := THOUGHT_ENDS.search(text)):
        text = text[ended.end() :]
    elif text.lstrip().startswith(("<think", "[THINK]")):
        text = ""  # An object in an unfinished thought is no answer.
    try:
        found = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        raise completion.failure("The model's answer wasn't the JSON object that it was asked for.") from None
    return Filled(found, completion, llm.model)
