"""The rows that weren't taken, as a file that can be mended and uploaded again."""

import csv
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import PurePath

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, StreamingHttpResponse

from calls.uploads.base import REJECTED_HEADINGS
from calls.uploads.contact_file import ContactFile
from calls.uploads.downloads import cell, csv_response
from calls.uploads.rows import Row
from calls.uploads.upload import Upload
from flows.base import storage
from flows.spec.masks import MASK


@contextmanager
def writer(
    name: str, contacts: ContactFile, private: Collection[str] = ()
) -> Iterator[Callable[[Row, str], None]]:
    """`private` holds the keys of the columns to mask."""
    columns = contacts.layout.columns
    width = max([column.index for column in columns] + contacts.layout.ours) + 1
    with storage.to_write(name) as path, path.open("w", encoding="utf-8-sig", newline="") as file:
        # All quoted, or a spreadsheet that splits on semicolons would find a formula inside a cell.
        lines = csv.writer(file, quoting=csv.QUOTE_ALL)
        lines.writerow([*REJECTED_HEADINGS, *(cell(column.title) for column in columns)])

        def write(row: Row, reason: str) -> None:
            cells = [row.cell(column) for column in columns] + list(row.cells[width:])
            if private:
                # In a row that is too long, the cells have slipped and any may be the private one.
                has_slipped = any(row.cells[width:])
                keys = zip_longest((column.key for column in columns), cells)
                cells = [MASK if text and (has_slipped or key in private) else text for key, text in keys]
            lines.writerow([row.number, *map(cell, [reason, *cells])])

        yield write


def download(request: HttpRequest, upload: Upload) -> StreamingHttpResponse:
    if upload.due_at or upload.error or not default_storage.exists(upload.rejected_name):
        raise Http404("This file's rejected rows aren't there: it is still being read, or they are too old.")
    return csv_response(request, _blocks(upload.rejected_name), f"{PurePath(upload.name).stem}-rejected.csv")


def _blocks(name: str) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        while block := file.read(256 * 1024):
            yield block
