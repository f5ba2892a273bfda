"""Taking secrets out of a source before anything reads it, so that no flow or note can hold one."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from flows.spec.limits import FLOW_LEVELS, data_fault

REMOVED = "[secret-removed]"

SECRET_NAME = re.compile(
    r"(?:^|_)(?:token|secret|passw(?:or)?d|passphrase|pwd|auth|authorization|bearer|cookie|signature|jwt"
    r"|(?:api|access|private|secret|service|subscription|license|app|client|functions|auth|signing)_?key"
    r"|(?:api|access|auth)token|credentials?)(?:_|$)"
)
ABOUT_A_SECRET = re.compile(
    r"_(?:status|type|method|number|count|url|name|required|verified|enabled|agent|attempts)$"
)
# In a request these are secrets too; elsewhere they are ordinary words.
SECRET_IN_REQUEST = re.compile(r"(?:^|_)(?:key|pass|sig)$|^code$")
PLAIN_HEADER = re.compile(r"content-type|accept(-\w+)?|user-agent|cache-control|prefer|[\w-]*version", re.I)
PLAIN_QUERY = re.compile(r"[A-Za-z_/, +-]{0,20}|[\d.:,-]{1,10}|v\d")
PLACEHOLDER = re.compile(r"\{\{[^{}]{1,200}\}\}|\{[\w.]{1,200}\}|%\(\w{1,200}\)[sdf]")
TYPE_NAMES = ("string", "number", "integer", "boolean", "object", "array")
DEFAULTS = ("default_dynamic_variables", "variableValues", "recipient_data")
REQUEST_PARTS = ("param", "body", "parameters", "query_params", *DEFAULTS)
# Where a JSON Schema, or a key and value pair, keeps the value of the thing that it names.
VALUE_KEYS = ("value", "default", "const")

URL = re.compile(
    r"\b(?:https?|wss?|sips?|postgres(?:ql)?|mongodb(?:\+srv)?|mysql|redis)://"
    r"(?:\{\{[^{}]*\}\}|[^\s\"<>])+",
    re.I,
)
TOKEN = re.compile(
    r"(?<![\w-])(?:(?:sk|pk|rk|key|cal|whsec|gh[pousr]|xox[a-z]|bn)[-_]"
    r"(?=[\w-]{0,80}?(?:[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d))[\w-]{16,}"
    r"|eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|AKIA[A-Z0-9]{16}|AIza[\w-]{30,})"
)
LABELLED = re.compile(
    r"\b(?:bearer|basic(?= [A-Za-z0-9+/=]{16})"
    r"|(?:api[ _-]?key|token|secret|password)[\"']?(?: is|\s?[:=]))\s{0,3}[\"']?"
    r"((?=[\w+/=.@!-]{0,80}[\d=])[\w+/=.@!-]{7,}[\w=!])",
    re.I,
)


def is_secret_name(name: str, *, in_request: bool = False) -> bool:
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).lower()
    if ABOUT_A_SECRET.search(words):
        return False
    return bool(SECRET_NAME.search(words) or (in_request and SECRET_IN_REQUEST.search(words)))


def holds_secret(value: Any) -> bool:
    return REMOVED in json.dumps(value)


def without_secrets(document: Any) -> Any:
    """A copy with each secret replaced by REMOVED, also where a prompt repeats it."""
    finder = _Finder()
    finder.clean(document)  # The first pass learns which variables hold secrets.
    cleaned = finder.clean(document)
    known = sorted(finder.found, key=len, reverse=True)
    return _replace(cleaned, re.compile("|".join(map(re.escape, [REMOVED, *known]))))


def _replace(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {_replace(key, secrets): _replace(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace(item, secrets) for item in value]
    return secrets.sub(REMOVED, value) if isinstance(value, str) else value


def _looks_random(text: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9]{20,}", text)
    return any(re.search(r"\d", run) and re.search("[A-Za-z]", run) for run in runs)


def _embedded(text: str) -> Any:
    """Bolna writes tools, bodies and headers as JSON inside a text, with bare %(name)s placeholders."""
    for candidate in (text, re.sub(r"(:\s*)(%\(\w+\)[sdf])(?=\s*[,}])", r'\1"\2"', text)):
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(candidate), dict | list) and not data_fault(
                parsed, max_levels=FLOW_LEVELS
            ):
                return parsed
    return text


class _Finder:
    def __init__(self) -> None:
        self.found: set[str] = set()
        self.variables: set[str] = set()
        self.defaults: set[str] = set()

    def clean(self, value: Any, in_request: bool = False) -> Any:
        if isinstance(value, list):
            return [self.clean(item, in_request) for item in value]
        if isinstance(value, str):
            return self._text(value)
        if not isinstance(value, dict):
            return value
        name = value.get("key", value.get("name"))
        if "value" in value and isinstance(name, str):
            secret = is_secret_name(name, in_request=in_request)
            return {
                key: self._hide(item) if secret and key == "value" else self.clean(item, in_request)
                for key, item in value.items()
            }
        return {self._text(key): self._entry(key, item, in_request) for key, item in value.items()}

    def _entry(self, key: str, value: Any, in_request: bool) -> Any:
        if key in ("param", "headers", "tools") and isinstance(value, str):
            value = _embedded(value)
        if key in DEFAULTS and isinstance(value, dict):
            self.defaults.update(value)
        if key == "url" and isinstance(value, str):
            # It may hold spaces, or have a variable in place of its scheme and host.
            return self._text(self._url(value))
        if key.lower().endswith("headers"):
            return self._headers(value)
        if key in ("response_variables", "variable_types"):
            return value  # Names and places, never values.
        if key == "query_params" and isinstance(value, dict):
            return {name: self._query_value(name, item) for name, item in value.items()}
        if is_secret_name(key, in_request=in_request) or (in_request and key in self.variables):
            return self._hide(value)
        if in_request and isinstance(value, str) and _looks_random(value) and not re.search(r"\s|/", value):
            return value if re.search(r"(?:^|_)id$|Id$", key) else self._hide(value)
        return self.clean(value, in_request or key in REQUEST_PARTS)

    def _hide(self, value: Any, *, everywhere: bool = True) -> Any:
        if isinstance(value, list):
            return [self._hide(item, everywhere=everywhere) for item in value]
        if isinstance(value, dict):
            if isinstance(only := value.get("enum"), list) and len(only) == 1:
                value = {k: v for k, v in value.items() if k != "enum"} | {"const": only[0]}
            if {"type", "description", "properties", "$var"} & set(value):
                return {
                    k: self._hide(v) if k in VALUE_KEYS else self._entry(k, v, True) for k, v in value.items()
                }
            return {k: self._hide(v, everywhere=everywhere and is_secret_name(k)) for k, v in value.items()}
        if value is None or isinstance(value, bool) or value in ("", REMOVED, *TYPE_NAMES):
            return value
        text = str(value)
        if everywhere:
            self.variables.update(name.strip("{} ") for name in PLACEHOLDER.findall(text))
        if PLACEHOLDER.fullmatch(text):
            # Without a default it is sent with each call, and the flow holds only its name.
            return REMOVED if everywhere and text.strip("{} ") in self.defaults else value
        core = re.sub(r"(?i)^(bearer|basic|token) +", "", text.strip())
        # A plain short word, such as "test", is also an ordinary word in a prompt.
        distinctive = len(core) >= 12 or (len(core) >= 6 and not core.isalpha())
        if distinctive and (everywhere or _looks_random(core)) and not PLACEHOLDER.search(core):
            self.found.update({core, unquote(core)} - {REMOVED})
        return REMOVED

    def _headers(self, headers: Any) -> Any:
        """Plain names and values, also where Vapi wrote them as a JSON Schema."""
        if not isinstance(headers, dict):
            return self._hide(headers)
        if headers.get("type") == "object" or isinstance(headers.get("properties"), dict):
            return self._headers(headers.get("properties") or {})
        kept = {}
        for name, given in headers.items():
            value = given.get("value", given.get("default")) if isinstance(given, dict) else given
            if PLAIN_HEADER.fullmatch(name):
                kept[name] = self.clean(value)
            else:
                # Any other header might be a secret, whatever it is called.
                secret = is_secret_name(name, in_request=True)
                hidden = self._hide(value, everywhere=secret)
                kept[name] = REMOVED if secret else hidden
        return kept

    def _query_value(self, name: str, value: Any) -> Any:
        if is_secret_name(name, in_request=True):
            return self._hide(value)
        plain = PLAIN_QUERY.fullmatch(PLACEHOLDER.sub("", unquote(str(value))))
        return value if plain else self._hide(value, everywhere=False)

    def _text(self, text: str) -> str:
        text = URL.sub(lambda found: self._url(found[0]), text)
        text = TOKEN.sub(lambda found: self._hide(found[0]), text)
        return LABELLED.sub(lambda found: found[0].replace(found[1], self._hide(found[1])), text)

    def _url(self, url: str) -> str:
        address = url.rstrip(".,;)'")
        scheme = address[: address.index("://") + 3] if re.match(r"[\w+]+://", address) else ""
        place, *tail = re.split(r"([?&#])", address.removeprefix(scheme))
        host, slash, path = place.partition("/")
        login, at, host = host.rpartition("@")
        if at:
            self._hide(login.rpartition(":")[2])
        path = "/".join(self._hide(part) if _looks_random(part) else part for part in path.split("/"))
        for index in range(1, len(tail), 2):
            name, equals, value = tail[index].partition("=")
            tail[index] = (
                f"{name}={self._query_value(name, value)}" if equals else self._query_value("", name)
            )
        return "".join([scheme, REMOVED if at else "", at, host, slash, path, *tail, url[len(address) :]])
