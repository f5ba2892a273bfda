"""XLSX, with each cell as the text that its owner meant."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from calls.campaigns.files import base
from calls.campaigns.files.base import Line, Sheet, Unreadable
from calls.campaigns.files.cells import tidy

MAX_UNPACKED = 1024**3
MAX_HELD = 150 * 1024**2  # Every part but the sheets is read into memory whole.
MAX_RATIO = 150  # Real workbooks unpack to 5 to 30 times their size.
DAMAGED = "This workbook is damaged. Open it in your spreadsheet, and save it again as .xlsx or CSV."
_PLACES = re.compile(r"[^;]*0\.(00?)(?![0E])")
_DIGIT_MASK = re.compile(r"\+?[0() -]+")

# About formatting that it would drop if it saved the workbook.
warnings.filterwarnings("ignore", module="openpyxl")


def check(path: Path) -> int:
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {part.filename: part.file_size for part in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Unreadable(DAMAGED) from None
    if not any(name.endswith("workbook.xml") for name in sizes):
        raise Unreadable("This isn't an Excel workbook (.xlsx) or a CSV file. Save the list as one of those.")
    # zipfile never unpacks more than a part declares.
    unpacked = sum(sizes.values())
    held = sum(size for name, size in sizes.items() if "worksheets/" not in name and "media/" not in name)
    if held > MAX_HELD or unpacked > min(MAX_UNPACKED, 10 * 1024**2 + MAX_RATIO * path.stat().st_size):
        raise Unreadable(f"This workbook unpacks to {unpacked // 1024**2:,} MB, too much. Save it as CSV.")
    return unpacked // 8  # The rest is markup.


@contextmanager
def sheets(path: Path) -> Iterator[list[Sheet]]:
    # A file, not its name: openpyxl would go by the extension.
    with path.open("rb") as file:
        with _damage():
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield [_sheet(page) for page in book.worksheets if page.sheet_state == "visible"]


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise Unreadable(DAMAGED) from error


def _sheet(page: Any) -> Sheet:
    length = page.max_row or 0
    page.reset_dimensions()  # Some programs declare fewer rows than they write.
    return Sheet(page.title, _rows(page), lambda number: number / length if length >= number else 0)


def _rows(page: Any) -> Iterator[Line]:
    with _damage():
        for number, row in enumerate(page.iter_rows(), 1):
            if number > base.MAX_ROWS:
                raise base.too_many_rows()
            if any(cells := [_text(cell) for cell in row]):
                yield number, cells


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            # _x000D_ is how a workbook spells a control character.
            return tidy(_unescaped(value) if "_x" in value else value)
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, cell.number_format)
        case datetime():
            return value.date().isoformat() if value.time() == time() else f"{value.date()} {_clock(value)}"
        case time():
            return _clock(value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(value)


def _unescaped(value: str) -> str:
    return unescape(value).replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _clock(moment: datetime | time) -> str:
    return f"{moment:%H:%M:%S}".removesuffix(":00")


def _number(value: float, style: str) -> str:
    if style == "General" and isinstance(value, int):
        return str(value)
    # Spreadsheets keep 15 digits, and what lies beyond is the noise of binary fractions.
    exact = Decimal(f"{value:.15g}")
    if style.endswith("0%"):
        return f"{(exact * 100).normalize():f}%"
    digits = f"{exact:f}"
    if places := _PLACES.match(style):  # 12.5 shown as 12.50. What is hidden by rounding stays.
        whole, _, fraction = digits.partition(".")
        return f"{whole}.{fraction.ljust(len(places[1]), '0')}"
    if digits.isdecimal() and (mask := _mask(style)):
        return ("+" if mask[0] == "+" else "") + digits.zfill(mask.count("0"))
    return digits


@lru_cache(maxsize=1000)
def _mask(style: str) -> str:
    """A format that shows leading zeros or a plus, such as 0000 or +00 00000 00000."""
    mask = style.replace("\\", "").replace('"+"', "+").replace("#", " ")
    return mask if _DIGIT_MASK.fullmatch(mask) else ""
