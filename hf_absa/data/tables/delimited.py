"""CSV and TSV, whatever the separator."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from hf_absa.data.tables.grid import GridRow, count_names, find_header, table_from_grid
from hf_absa.data.tables.table import Table, is_blank, peek
from hf_absa.errors import InputError

# The first is for a single column, whose unquoted texts may contain any of the others.
SEPARATORS = "\x1f,\t;|"
EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=([^\w\r\n"])"?\s*')


class _Fit(NamedTuple):
    """How well a separator explains the first lines. Greater is better."""

    known_names: int = 0
    has_columns: bool = False
    evenness: float = 0.0
    width: int = 0
    spaced: bool = False


def read_delimited(name: str, lines: Iterable[str], names: Collection[str], header: bool) -> Table:
    """Read lines of separated values."""
    sample, lines = peek(lines)
    separators = SEPARATORS
    if sample and (stated := EXCEL_SEPARATOR_LINE.fullmatch(sample[0])):
        separators, sample = stated[1], sample[1:]
        next(lines)
    fits = {separator: _fit(sample, separator, names) for separator in separators}
    separator = max(fits, key=fits.__getitem__)
    return table_from_grid(name, "csv", _split(name, lines, separator, fits[separator].spaced), names, header)


def starts_like_a_table(lines: Sequence[str], names: Collection[str]) -> bool:
    """Tell a table from one review a line: its header has a known name, and its rows match it."""
    fit = max(_fit(lines, separator, names) for separator in SEPARATORS)
    if fit.width == 1:
        return bool(count_names(GridRow(1, [lines[0].strip('"\r\n')]), names))
    return bool(fit.known_names) and fit.evenness > 0.5


def _fit(lines: Sequence[str], separator: str, names: Collection[str]) -> _Fit:
    sample: list[GridRow] = []
    with suppress(InputError):  # The sample may end inside a quoted cell.
        sample.extend(_split("", lines, separator, spaced=False))
    if all(is_blank(cell) for row in sample for cell in row.cells):
        return _Fit()
    top = find_header(sample, names)
    titles = sample[top].cells
    widths = [len(row.cells) for row in sample[top:] if not all(map(is_blank, row.cells))]
    evenness = widths.count(len(titles)) / len(widths)
    several = len(titles) > 1
    has_columns = several and (top == 0 or all(map(is_blank, sample[top - 1].cells)) or evenness >= 0.8)
    spaced = several and all(title.startswith(" ") for title in titles[1:])
    return _Fit(count_names(sample[top], names), has_columns, evenness, len(titles), spaced)


def _split(name: str, lines: Iterable[str], separator: str, spaced: bool) -> Iterator[GridRow]:
    csv.field_size_limit(2**31 - 1)
    source = iter(lines)
    unread: deque[str] = deque()
    row_lines: list[str] = []

    def feed() -> Iterator[str]:
        while unread:
            row_lines.append(unread.popleft())
            yield row_lines[-1]
        for line in source:
            row_lines.append(line)
            yield line

    number = 1
    while True:
        try:
            # Without `strict`, one unclosed quote would swallow the rows after it.
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True):
                yield GridRow(number, cells)
                number += 1
                row_lines.clear()
            return
        except csv.Error as error:
            if separator != "\t":
                raise InputError(
                    f"Row {number} of {name} has a quotation mark that is not closed or not doubled."
                ) from error
        # Many programs write TSV with no quoting at all, so there a stray quote is part of the text.
        yield GridRow(number, row_lines[0].rstrip("\r\n").split(separator))
        number += 1
        unread.extendleft(reversed(row_lines[1:]))
        row_lines.clear()
