"""XLSX, with each cell as the text that its owner meant."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import IO

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS
from openpyxl.xml.functions import fromstring

from calls.campaigns.files import sheet_xml
from calls.campaigns.files.base import Line, Sheet, Unreadable
from calls.campaigns.files.cells import tidy

MAX_UNPACKED = 1024**3
MAX_HELD = 150 * 1024**2  # The shared texts are held in memory.
MAX_RATIO = 150  # Real workbooks unpack to 5 to 30 times their size.
LONGEST_ROW = 1_000_000  # characters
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
            book = _Book(file)
            found = book.sheets()
        yield found


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise Unreadable(DAMAGED) from error


class _Book:
    """openpyxl reads the small parts, which list the sheets."""

    def __init__(self, file: IO[bytes]) -> None:
        self.reader = reader = ExcelReader(file, read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        self.archive: zipfile.ZipFile = reader.archive
        self.styles = _styles(self.archive) or ["General"]
        self.shared: sheet_xml.SharedTexts | list[str] = []
        if listed := reader.package.find(SHARED_STRINGS):
            with self.archive.open(listed.PartName[1:]) as part:
                self.shared = sheet_xml.SharedTexts(part, _text)
        # A column of dates or amounts has few different ones.
        self._formatted = lru_cache(maxsize=10_000)(self._format)

    def sheets(self) -> list[Sheet]:
        return [
            self._sheet(sheet.name, link.target)
            for sheet, link in self.reader.parser.find_sheets()
            if sheet.state == "visible"
            and link.target in self.reader.valid_files
            and "chartsheet" not in link.Type
        ]

    def _sheet(self, name: str, path: str) -> Sheet:
        part, size = self.archive.open(path), self.archive.getinfo(path).file_size

        def lines() -> Iterator[Line]:
            total = 0
            with _damage():
                for number, cells in sheet_xml.rows(part, self._cell):
                    # A small file can use one long shared text in every cell.
                    total += (length := sum(map(len, cells)))
                    if length > LONGEST_ROW:
                        raise Unreadable(
                            f"Row {number:,} has more than {LONGEST_ROW:,} characters. Shorten it."
                        )
                    if total > MAX_UNPACKED:
                        raise Unreadable("This workbook holds more than 1 GB of text. Keep what calls need.")
                    yield number, cells

        return Sheet(name, lines(), lambda _: part.tell() / size)

    def _cell(self, value: str, attributes: sheet_xml.Attributes) -> str:
        match attributes.get("t", "n"):
            case "s":
                return self.shared[int(value)]
            case "n":
                return self._formatted(value, attributes.get("s") or "0")
            case "b":
                return "TRUE" if int(value) else "FALSE"
            case "d":
                return _moment(from_ISO8601(value))
        return _text(value)

    def _format(self, value: str, style_id: str) -> str:
        style = self.styles[int(style_id)]
        number = float(value) if "." in value or "e" in value.lower() else int(value)
        if not _is_date(style):
            return _number(number, style)
        try:
            return _moment(from_excel(number, self.reader.wb.epoch, timedelta=is_timedelta_format(style)))
        except (OverflowError, ValueError):
            return "#VALUE!"


def _styles(archive: zipfile.ZipFile) -> list[str]:
    """Each style's number format."""
    if ARC_STYLE not in archive.namelist():
        return []
    styles = fromstring(archive.read(ARC_STYLE))
    own = {
        int(each.get("numFmtId")): each.get("formatCode") for each in styles.findall("{*}numFmts/{*}numFmt")
    }
    formats = BUILTIN_FORMATS | own
    return [formats.get(int(xf.get("numFmtId", 0))) or "General" for xf in styles.findall("{*}cellXfs/{*}xf")]


_is_date = lru_cache(maxsize=1000)(is_date_format)


def _text(value: str) -> str:
    # _x000D_ is how a workbook spells a control character.
    return tidy(_unescaped(value) if "_x" in value else value)


def _moment(value: date | time | timedelta) -> str:
    match value:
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
