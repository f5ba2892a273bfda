from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from types import ModuleType

from calls.campaigns.files import base, text
from calls.campaigns.files.base import Ambiguous, Line, Sheet, Unreadable, listed
from calls.campaigns.files.layout import Column, Layout
from calls.campaigns.files.numbers import looks_like_number, read_number, region_named
from calls.campaigns.files.repeats import FirstRows

HEAD_ROWS = base.HEAD_ROWS
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls), or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
}


@dataclass(slots=True)
class Row:
    number: int  # as the spreadsheet shows it
    cells: list[str]
    phone: str = ""  # in E.164
    data: dict[str, str] = field(default_factory=dict)  # without the empty cells
    reason: str = ""  # why it is rejected


class ContactFile:
    """One sheet, which can be read once."""

    def __init__(self, sheet: Sheet, head: list[Line]) -> None:
        self.sheet, self.layout = sheet, Layout.of(head)
        self.sheet_names = [sheet.name]
        self._lines = chain(head, sheet.lines)

    def rows(
        self, region: str | None, column: str | None = None, *, in_use: bool = True, repeats: bool = False
    ) -> Iterator[Row]:
        """Raises Ambiguous at once when the phone column isn't clear, and Unreadable at a fault."""
        rows = self._rows(self.layout.phone(column), region, in_use)
        return rows if repeats else _without_repeats(rows)

    def percent(self, last: Row) -> int:
        return min(99, int(100 * self.sheet.share_read(last.number)))

    def _rows(self, phone: Column, region: str | None, in_use: bool) -> Iterator[Row]:
        layout, code = self.layout, self.layout.country_code
        keys = [f"column_{index + 1}" for index in range(base.MAX_COLUMNS)]
        for column in layout.columns:
            keys[column.index] = "" if column is phone else column.key
        for number, cells in self._lines:
            if number < layout.first_row or cells == layout.header:
                continue
            row = Row(number, cells)
            row.data = {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell}
            own_region = region_named(row.data.get(code.key, "")) if code else None
            try:
                self._check_shape(cells)
                typed = cells[phone.index] if phone.index < len(cells) else ""
                row.phone, extension = read_number(typed, own_region or region, in_use=in_use)
            except ValueError as error:
                row.reason = str(error)
            else:
                if extension:
                    row.data.setdefault("extension", extension)
            yield row

    def _check_shape(self, cells: list[str]) -> None:
        """In a text file, a stray separator or quote moves values to where they don't belong."""
        if not (separator := self.sheet.separator):
            return
        width = self.layout.width
        if len(cells) > width and any(cells[width:]):
            raise ValueError(
                f"It has more cells than the file's {width} column{'s' * (width > 1)}. "
                f"Put quotes around a value that holds {separator!r}."
            )
        for cell in cells:
            for line in cell.split("\n")[1:] if "\n" in cell else ():
                parts = line.split(separator)
                if len(parts) == width > 1 and any(looks_like_number(part.strip()) for part in parts):
                    raise ValueError('A stray quote (") joins this row to the next ones. Remove it.')


def _without_repeats(rows: Iterator[Row]) -> Iterator[Row]:
    with closing(FirstRows()) as seen:
        for row in rows:
            if row.phone and (first := seen.get(row.phone)):
                row.reason = f"It repeats the number in row {first}."
            elif row.phone:
                seen.add(row.phone, row.number)
            yield row


def in_parts(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while part := list(islice(rows, size)):
        yield part


def check(path: Path) -> int:
    """Refuse what can be refused without reading the rows. Returns about how many bytes of text it holds."""
    return _reader(path).check(path)


def _reader(path: Path) -> ModuleType:
    if path.stat().st_size > base.MAX_BYTES:
        raise Unreadable(f"This file is larger than {base.MAX_BYTES // 1024**2} MB, the limit. Split it.")
    with path.open("rb") as file:
        start = file.read(8)
    for mark, kind in OTHER_FORMATS.items():
        if start.startswith(mark):
            raise Unreadable(f"This file is {kind}. Save the list as .xlsx with no password, or as CSV.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        # Here, because loading openpyxl would add a third of a second to every command.
        from calls.campaigns.files import workbook

        return workbook
    return text


@contextmanager
def open_contacts(path: Path, sheet: str | None = None) -> Iterator[ContactFile]:
    """Raises Unreadable, or Ambiguous when several sheets hold contacts and none is named."""
    check(path)
    with _reader(path).sheets(path) as sheets:
        files = [ContactFile(each, head) for each in sheets if (head := list(islice(each.lines, HEAD_ROWS)))]
        if not files:
            raise Unreadable("This file is empty.")
        chosen = _choose(files, sheet)
        chosen.sheet_names = [file.sheet.name for file in files]
        yield chosen


def _choose(files: list[ContactFile], name: str | None) -> ContactFile:
    names = [file.sheet.name for file in files]
    if name and any(names):
        for file in files:
            if file.sheet.name.strip().casefold() == name.strip().casefold():
                return file
        raise Ambiguous(f'There is no sheet "{name}" with rows. There are {listed(names)}.', "sheet", names)
    lists = [file for file in files if file.layout.has_numbers]
    # A sheet of notes may give a number or two, but under no header.
    lists = [file for file in lists if file.layout.header] or lists
    if len(lists) > 1:
        names = [file.sheet.name for file in lists]
        raise Ambiguous(f"More than one sheet holds contacts: {listed(names)}. Choose one.", "sheet", names)
    return (
        lists[0] if lists else max(files, key=lambda file: (bool(file.layout.candidates()), file.layout.rows))
    )
