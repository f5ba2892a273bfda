"""CSV files that are streamed, and safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from flows.web.api.waits import release_connection

AT_ONCE = 2000  # rows
# A sign and digits alone are no formula, so phone numbers stay as other programs expect them.
NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")
FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def cell(value: Any) -> str:
    """Text that a spreadsheet would run gets an apostrophe in front."""
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) and not NUMBER.fullmatch(value) else value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="seconds")
    return str(value) if type(value) is int else cell(json.dumps(value, ensure_ascii=False))


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    # All quoted, or a spreadsheet that splits on semicolons would find a formula inside a cell.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode()


def pages(rows: QuerySet[Any], *fields: str) -> Iterator[list[Any]]:
    """Rows of these fields, the first of which is `pk`. No cursor is held between pages."""
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk").values_list(*fields)[:AT_ONCE]):
        last = page[-1][0]
        yield page


def csv_response(request: HttpRequest, parts: Iterator[bytes], name: str) -> StreamingHttpResponse:
    def read() -> bytes:
        try:
            return next(parts, b"")
        finally:
            release_connection()

    async def in_turn() -> AsyncIterator[bytes]:
        while part := await sync_to_async(read)():
            yield part

    # Under ASGI, Django would read a plain iterator to its end before it sent anything.
    return StreamingHttpResponse(
        in_turn() if isinstance(request, ASGIRequest) else parts,
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )
