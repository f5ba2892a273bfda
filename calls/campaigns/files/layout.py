"""Finding the header and the phone column from a sheet's first rows."""

from collections import Counter
from dataclasses import dataclass
from string import ascii_uppercase

from calls.campaigns.files.base import MAX_COLUMNS, Ambiguous, Line, listed, too_many_columns
from calls.campaigns.files.cells import snake_case
from calls.campaigns.files.headings import COUNTRY_CODE, Naming, naming, squashed
from calls.campaigns.files.numbers import looks_like_number
from flows.spec.naming import unused


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    key: str
    examples: tuple[str, ...]
    numbers: int  # how many of its first cells look like phone numbers

    @property
    def title(self) -> str:
        return self.heading or f"Column {_letters(self.index)}"


@dataclass(frozen=True)
class Layout:
    header: list[str]  # empty when there is none
    first_row: int
    width: int
    columns: list[Column]  # those with a heading or a value
    rows: int  # of those seen, how many lie under the header

    @classmethod
    def of(cls, head: list[Line]) -> "Layout":
        if any(any(cells[MAX_COLUMNS:]) for _, cells in head):
            raise too_many_columns()
        rows = [cells[:MAX_COLUMNS] for _, cells in head]
        numbers = [{at for at, cell in enumerate(cells) if looks_like_number(cell)} for cells in rows]
        at = _named_header(rows, numbers)
        start, has_header = (at + 1, True) if at is not None else _unnamed_header(rows, numbers)
        header, body = rows[start - 1] if has_header else [], rows[start:]
        columns: list[Column] = []
        for index in range(max(map(len, [header, *body]))):
            heading = " ".join(header[index].split()) if index < len(header) else ""
            values = [cells[index] for cells in body if index < len(cells) and cells[index]]
            if heading or values:
                key = unused(snake_case(heading) or f"column_{index + 1}", {c.key for c in columns})
                found = sum(index in row for row in numbers[start:])
                columns.append(Column(index, heading, key, tuple(values[:3]), found))
        width = len(header) or Counter(map(len, body)).most_common(1)[0][0]
        return cls(header, head[start - 1][0] + 1 if start else 1, width, columns, len(body))

    @property
    def has_numbers(self) -> bool:
        return any(column.numbers for column in self.candidates())

    @property
    def country_code(self) -> Column | None:
        return next((column for column in self.columns if squashed(column.heading) in COUNTRY_CODE), None)

    def candidates(self) -> list[Column]:
        """The columns with the best claim to be the one to ring."""
        claims = {column: self._claim(column) for column in self.columns}
        best = max(claims.values())
        found = [column for column, claim in claims.items() if claim == best >= Naming.NONE]
        return [column for column in found if column.numbers] or found

    def phone(self, chosen: str | None) -> Column:
        """`chosen` is a column's heading or key."""
        titles, keys = [c.title for c in self.columns], [c.key for c in self.columns]
        if chosen:
            for column in self.columns:
                if snake_case(chosen) in (column.key, snake_case(column.title)):
                    return column
            raise Ambiguous(f'There is no column "{chosen}". There are {listed(titles)}.', "column", keys)
        match self.candidates():
            case [only]:
                return only
            case []:
                message = f'No column holds phone numbers. Name it "phone". The columns are {listed(titles)}.'
            case several:
                keys = [column.key for column in several]
                names = listed([column.title for column in several])
                message = f"More than one column could be the phone number: {names}. Choose the one to call."
        raise Ambiguous(message, "column", keys)

    def _claim(self, column: Column) -> Naming:
        named = naming(column.heading)
        if named == Naming.PLAIN or (named > Naming.NONE and column.numbers):
            return named
        return named if named == Naming.NONE and column.numbers * 2 >= max(self.rows, 1) else Naming.OTHER


def _named_header(rows: list[list[str]], numbers: list[set[int]]) -> int | None:
    """A title can say "phone" too, so the header is the row with the most numbers under such a word."""
    best: tuple[bool, bool, int, Naming, int, int] | None = None
    widest, usual = max(map(_filled, rows)), _usual_column(numbers)
    for at, cells in enumerate(rows):
        if numbers[at] or (usual is not None and usual < len(cells) and cells[usual].isdecimal()):
            continue
        for index, cell in enumerate(cells):
            if (named := naming(cell)) <= Naming.NONE:
                continue
            under = sum(index in row for row in numbers[at + 1 :])
            is_wide = _filled(cells) > 1 or widest == 1
            # Numbers above it make it a row of the list, unless they are a note's few.
            above = sum(index in row for row in numbers[:at])
            if (under or (named == Naming.PLAIN and is_wide)) and (named == Naming.PLAIN or not above):
                score = (under > 0, is_wide, under, named, _filled(cells), at)
                best = max(best or score, score)
    if best is None:
        return None
    at = best[-1]
    # A lone "Phone list" over a wider header in another language is only a title.
    if not best[1] and at + 1 < len(rows) and _unnamed_header(rows, numbers)[0] > at + 1:
        return None
    return at


def _unnamed_header(rows: list[list[str]], numbers: list[set[int]]) -> tuple[int, bool]:
    """Where the list starts, and whether the row before is its header."""
    if (column := _usual_column(numbers)) is None:
        return max(range(len(rows)), key=lambda at: _filled(rows[at])) + 1, True
    first = next(at for at, row in enumerate(numbers) if column in row)
    above = [at for at in range(first) if _filled(rows[at]) * 2 > _filled(rows[first])]
    worded = [at for at in above if all(any(map(str.isalpha, cell)) for cell in rows[at] if cell)]
    if worded:
        return max(worded, key=lambda at: _filled(rows[at])) + 1, True
    return min(above, default=first), False


def _usual_column(numbers: list[set[int]]) -> int | None:
    counted = Counter(index for row in numbers for index in row).most_common(1)
    return counted[0][0] if counted else None


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
