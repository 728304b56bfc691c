"""Excel workbooks."""

import re
import warnings
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from hf_absa.data.tables.grid import GridRow, table_from_grid
from hf_absa.data.tables.table import Table, is_blank, json_value, peek
from hf_absa.errors import InputError

ESCAPED_CHARACTER = re.compile(r"_x([0-9A-Fa-f]{4})_")


def read_excel(path: Path, sheet: str | None, names: Collection[str], header: bool) -> Table:
    """Read the named sheet, or else the first that looks like the table and not like a cover."""
    sheets = read_sheets(path, names, header)
    if not sheets:
        raise InputError(f"{path} is empty.")
    if sheet is None:
        tables = {title: read() for title, read in sheets.items()}
        chosen = max(tables, key=lambda title: _promise(tables[title], names))
        if others := ", ".join(repr(title) for title in tables if title != chosen):
            tables[chosen].notes.append(f"Read the sheet {chosen!r}; --sheet chooses another: {others}.")
        return tables[chosen]
    for title, read in sheets.items():
        if title.casefold() == sheet.casefold():
            return read()
    raise InputError(f"{path} has no sheet {sheet!r} with data; it has {', '.join(map(repr, sheets))}.")


def read_sheets(path: Path, names: Collection[str], header: bool = True) -> dict[str, Callable[[], Table]]:
    """Return a reader for each sheet that is not empty, by title, with hidden sheets last."""
    try:
        import openpyxl
    except ImportError as error:
        raise InputError("Reading Excel files needs openpyxl: run `pip install openpyxl`.") from error
    with _damage_named(path), warnings.catch_warnings(action="ignore"):  # It warns of styles, which are not read.
        # From memory, so that no file stays open behind a table that is not read to its end.
        workbook = openpyxl.load_workbook(BytesIO(path.read_bytes()), read_only=True, data_only=True, keep_links=False)
    return {
        sheet.title: partial(table_from_grid, str(path), "xlsx", _grid(path, sheet), names, header)
        for sheet in sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        if not all(is_blank(cell) for row in _grid(path, sheet) for cell in row.cells)
    }


def _promise(table: Table, names: Collection[str]) -> tuple[bool, bool]:
    first, table.rows = peek(table.rows, 1)
    return bool(first), table.find_column(*names) is not None


def _grid(path: Path, sheet: Any) -> Iterator[GridRow]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    with _damage_named(path):
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield GridRow(number, [_value(cell) for cell in cells])


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # The number 7, which the sheet shows as 007.
    return json_value(value)


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, KeyError, ParseError, ValueError, zlib.error) as error:
        raise InputError(f"{path} is not an .xlsx workbook, or is damaged or protected by a password.") from error
