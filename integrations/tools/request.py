"""Calling a flow's tool: one request, acted on at most once, whose failure is safe to show."""

import asyncio
import json
import logging
import os
import re
import time
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx2
from channels.db import database_sync_to_async

from flows.base.encryption import WrongKey
from flows.engine.effects import CallTool
from flows.engine.inputs import ToolAnswered
from flows.spec import limits
from flows.spec.masks import MASK
from flows.spec.text import map_texts
from flows.spec.tool_secrets import SECRET_PLACE
from flows.spec.value_types import as_text
from integrations.http import client
from integrations.models import Credential

logger = logging.getLogger(__name__)

CONTROL = re.compile(r"[\x00-\x1f\x7f]")
# The limit is on the answer's compact form, and servers often indent theirs.
MAX_BYTES = 4 * limits.DATA_BYTES


class ToolFailed(Exception):
    pass


async def call_tool(effect: CallTool, *, workspace_id: int | None, idempotency_key: str) -> ToolAnswered:
    started, answer, failure, status = time.monotonic(), None, "", None
    try:
        async with asyncio.timeout(effect.timeout):
            response, secrets = await _call(effect, workspace_id, idempotency_key)
            status = response.status
            answer = await asyncio.to_thread(_answer if response.ok else _error, response, secrets)
            failure = "" if response.ok else f"The tool answered {status}."
    except TimeoutError:
        failure = f"The tool didn't answer within {effect.timeout:g} s."
    except (ToolFailed, client.RequestFailed, WrongKey) as error:
        failure = _masked(str(error), effect.secrets)
    except Exception as error:  # The call must go on. The error's text may hold a secret, so it isn't logged.
        logger.error("The tool %s failed with %s.", effect.name, type(error).__name__)
        failure = f"The tool couldn't be called ({type(error).__name__})."
    ms = round((time.monotonic() - started) * 1000)
    failure = limits.UNSTORABLE.sub("", failure)
    return ToolAnswered(id=effect.id, answer=answer, failure=failure, status=status, ms=ms)


def variable_for(credential: str) -> str:
    return "CALLPATH_CREDENTIAL_" + re.sub(r"\W", "_", credential).upper()


async def _call(
    effect: CallTool, workspace_id: int | None, idempotency_key: str
) -> tuple[client.Response, tuple[str, ...]]:
    url = effect.url
    _check(url)
    if any(CONTROL.search(name + value) for name, value in effect.headers.items()):
        raise ToolFailed("A header holds a line break or another control character, so nothing was sent.")

    headers = httpx2.Headers({"Accept": "application/json"}, encoding="utf-8")
    headers.update(httpx2.Headers({k: v.strip() for k, v in effect.headers.items()}, encoding="utf-8"))
    headers["Idempotency-Key"] = idempotency_key
    options = _with_arguments(effect, headers)
    options |= {"timeout": effect.timeout + 1, "max_bytes": MAX_BYTES, "follow_redirects": True}
    secrets: tuple[str, ...] = ()
    if effect.credential:
        credential = await _credential(effect.credential, url, workspace_id)
        if fault := credential.fault_for(url):
            raise ToolFailed(fault)
        url = credential.in_url(url)
        headers.update(httpx2.Headers(credential.headers, encoding="utf-8"))
        options |= {"login_params": credential.params, "secrets": credential.spellings}
        # A shorter one would be found in ordinary text too.
        secrets = tuple(each for each in credential.spellings if len(each) > 7)
    try:
        response = await client.arequest(effect.method, url, **options)
    except client.RequestFailed as error:
        raise ToolFailed(_masked(str(error), secrets)) from None
    return response, secrets


def _check(url: str) -> None:
    try:
        path = urlsplit(url).path
        httpx2.URL(url)
    except (ValueError, httpx2.InvalidURL):
        raise ToolFailed("The tool's URL isn't a valid web address once its values are filled in.") from None
    # Percent-encoding leaves dots alone, so a value of ".." would still climb the path.
    if any(unquote(segment) in (".", "..") for segment in path.split("/")):
        raise ToolFailed("The tool's URL has “.” or “..” as a part of its path, so nothing was sent.")


def _with_arguments(effect: CallTool, headers: httpx2.Headers) -> client.Options:
    """The arguments go in the query, or in the kind of body that the tool's Content-Type names."""
    content_type = headers.get("Content-Type", "").partition(";")[0].strip().lower()
    fields = {name: _as_field(value) for name, value in effect.arguments.items() if value is not None}
    if effect.method in ("GET", "DELETE"):
        return {"headers": headers, "params": fields}
    if content_type == "application/x-www-form-urlencoded":
        return {"headers": headers, "data": fields}
    if content_type == "multipart/form-data":
        del headers["Content-Type"]  # It is written afresh, with the parts' boundary.
        parts = httpx2.QueryParams(fields).multi_items()
        return {"headers": headers, "files": [(name, (None, text)) for name, text in parts]}
    return {"headers": headers, "json": effect.arguments}


async def _credential(name: str, url: str, workspace_id: int | None) -> Credential:
    if workspace_id is None:
        if secret := os.environ.get(variable_for(name), "").strip():
            # Whoever runs a command on a file chose both the secret and the flow.
            kind = Credential.Kind.PATH if SECRET_PLACE in url else Credential.Kind.BEARER
            return Credential(name=name, kind=kind, secret=secret, hosts=httpx2.URL(url).host)
        raise ToolFailed(f"The tool needs the credential “{name}”. Set {variable_for(name)}.")
    rows = Credential.objects.filter(workspace_id=workspace_id, name=name)
    if found := await database_sync_to_async(rows.first, thread_sensitive=False)():
        return found
    raise ToolFailed(f"There is no credential named “{name}”. Add it under Credentials.")


def _as_field(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_field(item) if not isinstance(item, list) else json.dumps(item) for item in value]
    return json.dumps(value) if isinstance(value, bool) else as_text(value)


def _error(response: client.Response, secrets: tuple[str, ...]) -> Any:
    """The JSON of a failing answer. Any other body is a server's error page, and isn't kept."""
    with suppress(ToolFailed):
        return _answer(response, secrets)
    return {}


def _answer(response: client.Response, secrets: tuple[str, ...]) -> Any:
    if not response.content.strip():
        return {}
    try:
        answer = _read(response)
    except RecursionError:
        raise ToolFailed(f"The tool's answer is nested more than {limits.DATA_LEVELS} levels deep.") from None
    if fault := limits.data_fault(answer):
        raise ToolFailed(f"The tool's answer {fault}.")
    # An answer is stored and shown to models, and some servers echo a request's headers.
    return map_texts(answer, lambda text: _masked(text, secrets), keys_too=True)


def _read(response: client.Response) -> Any:
    with suppress(ValueError):
        return response.json()
    with suppress(ValueError):
        return json.loads(response.text)  # In the character set that its Content-Type names
    if not response.ok:
        return {}
    return {"text": limits.UNSTORABLE.sub("", response.text).lstrip("\ufeff").strip()}


def _masked(text: str, secrets: tuple[str, ...]) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, MASK)
    return text
