"""Names, variables and spoken words, from each platform's spelling into ours."""

import re
import unicodedata
from collections.abc import Mapping

from flows.convert.source import Source
from flows.languages import base_language, mixed
from flows.spec.fields import is_reserved
from flows.spec.names import VARIABLE

TEMPLATE = re.compile(r"\{\{([^{}]{1,300})\}\}|" + VARIABLE.pattern)
REFERENCE = re.compile(r"[\w\u0900-\u0DFF$][\w\u0900-\u0DFF .\[\]/$-]*")
NOW = "{current_date} {current_time}"

WORDS = mixed(lambda language: language.imports)
HEDGED = re.compile(WORDS.hedged, re.I)
ENDS_CALL = re.compile(WORDS.ends_call, re.I)
WAITS = re.compile(rf"\?|{WORDS.hedged}|{WORDS.waits}", re.I)


def identifier(text: str, fallback: str, *, length: int = 44, also: str = "") -> str:
    """A step's id or a tool's name, with room left for a number."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(rf"[^A-Za-z0-9_{also}]+", "_", plain).strip(f"_{also}")
    if not name[:1].isalpha():
        name = f"{fallback}_{name}".rstrip("_")
    return name[:length].rstrip(also)


def value_name(text: str) -> str:
    """A name that a flow may set, the same wherever the source spelt it the same."""
    parts = [re.sub(r"[^\w\u0900-\u0DFF]+", "_", part).strip("_") for part in dotted(text).split(".")]
    name = ".".join(filter(None, parts))[:110].rstrip(".") or "value"
    return f"value_{name}" if name[0].isdigit() or is_reserved(name) else name


def dotted(path: str) -> str:
    """`$.slots[0].time` as `slots.0.time`."""
    return re.sub(r"\[['\"]?([^\[\]'\"]*)['\"]?\]", r".\1", path.strip()).removeprefix("$").strip(".")


def language_code(text: str) -> str | None:
    code = base_language(text)
    return code if re.fullmatch("[a-z]{2,3}", code) else None


class Dialect:
    """How one platform writes variables. `built_in` gives our text for each of its own."""

    def __init__(self, built_in: Mapping[str, str], *, single_braces: bool = False) -> None:
        self.built_in = built_in
        self.single_braces = single_braces

    def variable(self, name: str, source: Source) -> str:
        name = name.strip()
        ours = self.built_in.get(name)
        if ours is None and self.single_braces and is_reserved(name) and VARIABLE.fullmatch(f"{{{name}}}"):
            ours = f"{{{name}}}" if name not in ("reasoning", "confidence", "call") else None
        if ours is None and (zoned := re.fullmatch(r"(current_(?:time|hour))_(\w+/[\w/-]+)", name)):
            source.note(f'{name} now uses the flow\'s time zone. Set "timezone" to {zoned[2]}.')
            ours = self.built_in.get(zoned[1])
        return ours or f"{{{value_name(name)}}}"

    def translate(self, text: str, source: Source) -> str:
        def ours(found: re.Match[str]) -> str:
            if found[2] and self.single_braces:
                return self.variable(found[2], source)
            if found[2]:
                source.note(
                    f"{found[0]} was plain text, and would be a variable here, so it is now [{found[2]}]."
                )
                return f"[{found[2]}]"
            name, _, filters = (part.strip() for part in found[1].partition("|"))
            name = "now" if name in ('"now"', "'now'") else name
            if not REFERENCE.fullmatch(name):
                source.note(f"{found[0]} isn't a variable that Callpath can fill. It stays as text.")
                return found[0]
            if filters:
                source.note(f'The filter "{filters}" on {name} was left out.')
            return self.variable(name, source)

        if "{%" in text:
            source.note("Liquid tags ({% … %}) aren't run here, and stay as text. Reword them.")
        return TEMPLATE.sub(ours, text)


def only_closes(instructions: str) -> bool:
    """Whether the instructions end the call with no question or condition first."""
    return bool(ENDS_CALL.search(instructions)) and not WAITS.search(instructions)
