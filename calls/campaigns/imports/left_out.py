"""Why a number that was in a file isn't among the campaign's contacts."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from calls.campaigns.imports.erasure import LAST_DIGITS
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Campaign
from flows.base import storage
from flows.web.search import number_parts

SHOWN = 10
FEWEST_DIGITS = 4
MOST_READ = 100_000  # rejected rows, newest file first


def rows_with(campaign: Campaign, words: str) -> list[tuple[ContactImport, str, str]]:
    """Each rejected row that has the number, however it was spelt: its file, its row and the reason."""
    if len(digits := "".join(number_parts(words)[:1])) < FEWEST_DIGITS:
        return []
    spelt = re.compile(r"\W{0,3}".join(digits[-LAST_DIGITS:]))
    rows = islice(_rejected(campaign), MOST_READ)
    found = ((upload, row[0], row[1]) for upload, row in rows if spelt.search("x".join(row[2:])))
    return list(islice(found, SHOWN))


def _rejected(campaign: Campaign) -> Iterator[tuple[ContactImport, list[str]]]:
    for upload in campaign.imports.filter(status=ContactImport.Status.ADDED, has_files=True):
        try:
            with (
                storage.to_read(upload.rejected_name) as path,
                path.open(encoding="utf-8", newline="") as file,
            ):
                yield from ((upload, row) for row in islice(csv.reader(file), 1, None))
        except (FileNotFoundError, csv.Error):  # too old, or with a cell longer than the reader takes
            continue
