"""From the grid of a CSV file or a worksheet to a table: which row is the header, and which rows are data."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from statistics import median_low
from typing import Any, NamedTuple

from hf_absa.data.tables.names import name_key
from hf_absa.data.tables.table import Row, Table, is_blank, peek
from hf_absa.errors import InputError

MOST_TITLE_ROWS = 30


class GridRow(NamedTuple):
    """A row whose cells have no names yet."""

    number: int
    cells: Sequence[Any]


def count_names(row: GridRow, names: Collection[str]) -> int:
    """Count the cells that are one of these column names."""
    return len(set(map(name_key, _names(row))) & set(map(name_key, names)))


def find_header(sample: Sequence[GridRow], names: Collection[str]) -> int:
    """Return the position of the header in rows that are not all blank.

    It is the row with most of the expected names or, failing that, the first that is as wide as the data.
    """
    named = [
        (count, _filled(row), -position)
        for position, row in enumerate(sample[:MOST_TITLE_ROWS])
        if (count := count_names(row, names)) and _could_be_header(sample, position)
    ]
    if named:
        return -max(named)[-1]
    reaches = list(filter(None, map(_reach, sample)))
    usual_reach = median_low(reaches[len(reaches) // 2 :])
    wide = next(position for position, row in enumerate(sample) if _reach(row) >= usual_reach)
    if _has_only_names(sample[wide]):
        return wide
    return next((position for position, row in enumerate(sample[:wide]) if _filled(row) > 1), wide)


def table_from_grid(name: str, format: str, grid: Iterable[GridRow], names: Collection[str], header: bool) -> Table:
    """Name the cells of a grid after its header. Columns without a name are called `column 1` and so on."""
    sample, rows = peek(dropwhile(lambda row: not _reach(row), grid))
    if not sample:
        raise InputError(f"{name} is empty.")
    top = find_header(sample, names) if header else 0
    titles = sample[top].cells if header else []
    # In a worksheet a cell beyond the header is a column without a name; in CSV it is a sign of a stray separator.
    width = len(titles) if header and format == "csv" else max(len(row.cells) for row in sample[top:])
    labels = _distinct([*titles, *[None] * (width - len(titles))])
    used = {place for row in sample[top:] for place, cell in enumerate(row.cells) if not is_blank(cell)}
    table = Table(name, format, [label for place, label in enumerate(labels) if place in used], iter(()))
    if top:
        table.notes.append(f"Took row {sample[top].number} as the header, and skipped the rows above it.")
    table.rows = data_rows(table, labels, islice(rows, top + header, None))
    return table


def data_rows(table: Table, labels: Sequence[str], grid: Iterable[GridRow]) -> Iterator[Row]:
    """Yield the rows with names on their cells, and note the blank ones that are skipped.

    With a single column, a blank row before the last value is an empty value, and is kept.
    """
    empty = None if table.format == "xlsx" else ""
    blanks: list[GridRow] = []
    for row in grid:
        if all(map(is_blank, row.cells)):
            blanks.append(row)
            continue
        if len(table.columns) == 1:
            yield from (_named(table, labels, GridRow(number, cells[:1]), empty) for number, cells in blanks)
            blanks.clear()
        yield _named(table, labels, row, empty)
    if blanks:
        table.notes.append(f"Skipped {len(blanks):,} blank row{'s' * (len(blanks) > 1)}.")


def _named(table: Table, labels: Sequence[str], row: GridRow, empty: str | None) -> Row:
    cells = dict.fromkeys(table.columns, empty)
    for place, cell in enumerate(row.cells):
        label = labels[place] if place < len(labels) else _unnamed(place)
        if label not in cells and is_blank(cell):
            continue
        if place >= len(labels) and table.format == "csv":
            raise InputError(
                f"Row {row.number} of {table.name} has {_reach(row)} cells but the header has {len(labels)}: "
                "put quotes around a text that contains the separator."
            )
        cells[label] = cell
    return Row(row.number, cells)


def _could_be_header(sample: Sequence[GridRow], position: int) -> bool:
    """Keep a data row that happens to say `review` or `comment` from hiding the rows above it."""
    row, above = sample[position], sample[:position]
    if not any(map(_reach, above)):
        return True
    if not _has_only_names(row):
        return False
    return not _reach(above[-1]) or all(_filled(title) < _filled(row) for title in above)


def _names(row: GridRow) -> list[str]:
    """Return the cells that could be column names: not numbers, dates or long texts."""
    return [cell for cell in row.cells if isinstance(cell, str) and len(cell) < 300 and any(map(str.isalpha, cell))]


def _has_only_names(row: GridRow) -> bool:
    return len(_names(row)) == _filled(row)


def _filled(row: GridRow) -> int:
    return sum(not is_blank(cell) for cell in row.cells)


def _reach(row: GridRow) -> int:
    """Return the width of a row without the blank cells at its end."""
    return max((place for place, cell in enumerate(row.cells, 1) if not is_blank(cell)), default=0)


def _unnamed(place: int) -> str:
    return f"column {place + 1}"


def _distinct(titles: Sequence[Any]) -> list[str]:
    labels: dict[str, None] = {}
    for place, title in enumerate(titles):
        label = stem = _unnamed(place) if is_blank(title) else str(title).strip()
        copy = 1
        while label in labels:
            copy += 1
            label = f"{stem} ({copy})"
        labels[label] = None
    return list(labels)
