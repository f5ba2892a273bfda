"""Names in text that are spelled nearly like a known one, or written with the wrong brackets."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any

from rapidfuzz.distance import OSA

from flows.spec.base import worked_out_once
from flows.spec.check.finding import Finding
from flows.spec.check.routes.reads import names_set, reads
from flows.spec.flow import Flow
from flows.spec.names import SENT, names_in
from flows.spec.steps import PartStep
from flows.spec.values import CLOCK_NAMES, KEPT_NAMES

DOUBLED = re.compile(r"\{\{\s*([^\W\d][\w.-]*)\s*\}\}")
# In the wrong brackets, or in none though no word has an underscore.
UNBRACED = re.compile(r"[\[<][^\W\d]\w*[\]>]|(?<![\w{.@/=-])[^\W_]+_\w+(?![\w@])")
CALL_NAMES = tuple(
    f"call.{key}" for key in ("id", "from", "to", "direction", "attempt", "person", "own_number")
)
MOST_NAMES = 200  # unknown ones that are looked into


def spelling_warnings(flow: Flow) -> Iterator[Finding]:
    return _warnings(flow, _Speller(flow))


@worked_out_once
def misspelt_names(flow: Flow) -> set[str]:
    """Those that the warnings are about, as they are written."""
    speller = _Speller(flow)
    list(_warnings(flow, speller))
    return {name for name, meant in speller.near.items() if meant}


def _warnings(flow: Flow, speller: "_Speller") -> Iterator[Finding]:
    whole = flow.model_dump(include={"welcome", "briefing", "guidance", "sop", "phrases", "settings"})
    yield from (Finding(None, told) for told in speller.slips(whole))
    for index, path in enumerate(flow.global_paths):
        yield from (Finding(None, told, path.id or None, index) for told in speller.slips(_written(path)))
    for tool in flow.tools:
        arguments = {*tool.fixed, *_keys(tool.parameters.get("properties"))}
        arguments |= {
            key for s in flow.steps if s.tool_name == tool.name for key in getattr(s, "arguments", ())
        }
        slips = speller.slips([tool.url, tool.headers, tool.fixed], also=arguments)
        yield from (Finding(None, f"The tool {tool.name}: {told}") for told in slips)
    for step in flow.steps:
        yield from (Finding(step.id, told) for told in speller.slips(_written(step)))
        for found in UNBRACED.finditer(flow.wording(step.own_words, flow.languages[0])):
            if (name := found[0].strip("[]<>").lower()) in speller.own | speller.declared:
                yield Finding(step.id, f"{found[0]} would be said as it is. For the value, write {{{name}}}.")


def _written(part: Any) -> list[Any]:
    """Its texts, and the call data that its rules read."""
    found = part.model_dump(exclude_defaults=True, exclude={"title", "values", "position"})
    rules = (rule for path in getattr(part, "paths", [part]) for rule in getattr(path, "rules", ()))
    return [found, [f"{{{rule.field}}}" for rule in rules if "." in rule.field]]


def _keys(properties: Any) -> list[str]:
    return list(properties) if isinstance(properties, dict) else []


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] if "{" in value else ()
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


class _Speller:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.declared = {name.removeprefix(SENT) for name in flow.variables} | {
            *CLOCK_NAMES,
            "timezone",
            "language",
        }
        self.own = names_set(flow) | set(KEPT_NAMES)
        self.parts = {
            step.save_as: names_set(flow.flows[step.id])
            for step in flow.steps
            if isinstance(step, PartStep) and step.save_as
        }
        self.near: dict[str, str | None] = {}

    def slips(self, written: Any, also: set[str] | None = None) -> Iterator[str]:
        texts = list(_texts(written))
        for name in dict.fromkeys(name for text in texts for name in DOUBLED.findall(text)):
            meant = self.nearest(name) or name
            yield f"{{{{{name}}}}} has doubled braces, which would stay in the text. Write {{{meant}}}."
        for name in dict.fromkeys(names_in([DOUBLED.sub("", text) for text in texts])):
            if name not in (also or ()) and (meant := self.nearest(name)):
                yield (
                    f"Nothing sets {{{name}}}. Did you mean {{{meant}}}? "
                    'If it is sent with the call, add it in "variables".'
                )

    def nearest(self, name: str) -> str | None:
        if name not in self.near:
            self.near[name] = self._nearest(name) if len(self.near) < MOST_NAMES else None
        return self.near[name]

    def _nearest(self, name: str) -> str | None:
        root, dot, rest = name.partition(".")
        if root + dot == SENT:
            return _mended(SENT, rest, self.declared)
        if root == "call" and rest:
            return _mended("call.", rest, {each.removeprefix("call.") for each in CALL_NAMES})
        if root in self.parts and rest:
            return _mended(f"{root}.", rest, self.parts[root])
        roots = {"recipient_data", "workspace", "call", "item"} if rest else {"item", "today"}
        known = self.own | self.declared | roots
        return _mended("", name, known) or (None if root in known else self._short_for(name))

    def _short_for(self, name: str) -> str | None:
        """`{day}` for `booking_day`, if that answer has no other use and the name has none before it."""
        fuller = (each for each in self.flow.steps if each.question and name in each.question.name.split("_"))
        if not (ask := next(fuller, None)) or not ask.question:
            return None
        until = {step.id for step in takewhile(lambda step: step is not ask, self.flow.steps)} | {ask.id}
        is_call_data = name in names_in(self.flow.welcome) or not until.isdisjoint(self.readers.get(name, ()))
        return None if is_call_data or ask.question.name in self.readers else ask.question.name

    @cached_property
    def readers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for step in self.flow.steps:
            for read in reads(self.flow, step):
                found.setdefault(read.name.partition(".")[0], []).append(step.id)
        return found


def _mended(before: str, name: str, known: set[str]) -> str | None:
    root, dot, rest = name.partition(".")
    roots = {each.partition(".")[0] for each in known}
    if root in roots:
        return None
    near = sorted(
        each
        for each in roots - {"item", "today"}
        if OSA.distance(root.lower(), each.lower()) <= 3 and _is_near(root, each)
    )
    best = min(near, key=lambda each: OSA.distance(root, each), default=None)
    return best and f"{before}{best}{dot}{rest}"


def _is_near(one: str, other: str) -> bool:
    """One slip of the fingers, or two in a long name. Other digits make another name: line1 and line2."""
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    one, other = (re.sub("[_-]", "", name).casefold() for name in (one, other))
    if one == other:
        return True
    shortest = min(len(one), len(other))
    if shortest < 3:
        return False
    if shortest <= 4 and len(one) == len(other):
        return sorted(one) == sorted(other) and OSA.distance(one, other) == 1  # date and rate are two words
    return OSA.distance(one, other) <= (2 if shortest >= 12 else 1)
