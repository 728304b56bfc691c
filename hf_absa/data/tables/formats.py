"""Opens a file with the reader for its format."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from hf_absa.data.tables.delimited import read_delimited, starts_like_a_table
from hf_absa.data.tables.excel import read_excel
from hf_absa.data.tables.grid import GridRow, data_rows
from hf_absa.data.tables.json_values import read_json
from hf_absa.data.tables.names import COMMON_NAMES
from hf_absa.data.tables.parquet import read_parquet
from hf_absa.data.tables.table import Table, peek
from hf_absa.errors import InputError

STANDARD_STREAM = "-"
INPUT_FORMATS = ("csv", "xlsx", "parquet", "json", "text")
SYNONYMS = {"tsv": "csv", "tab": "csv", "xlsm": "xlsx", "pq": "parquet", "jsonl": "json", "ndjson": "json"}
UNREAD_FORMATS = {"xls", "xlsb", "ods", "numbers", "doc", "docx", "rtf", "pdf", "html", "xml", "zip", "gz"}
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"')


def read_table(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    sheet: str | None = None,
    *,
    format: str | None = None,
    header: bool = True,
    expected_columns: Collection[str] = (),
) -> Table:
    """Open a table, as people save them, without changing what its cells say.

    Args:
        path: A file, or `-` for standard input.
        encoding: The encoding of a file that is not UTF-8.
        sheet: The sheet of a workbook. The default is the first with rows under an expected column name.
        format: One of `INPUT_FORMATS`. The default follows the extension or, if that says nothing, the first lines.
        header: False for a CSV file or a sheet whose first row is already data.
        expected_columns: Names that help to tell the header from a title above it.

    Raises:
        InputError: The file is not such a table. A fault in a later row is raised when that row is reached.
    """
    name = "standard input" if path == STANDARD_STREAM else str(path)
    format = format or format_of(path)
    names = (*COMMON_NAMES, *expected_columns)
    if format in ("xlsx", "parquet"):
        if is_stream(path):
            raise InputError(f"The {format} format cannot be read from a pipe: give the file's name.")
        return read_excel(Path(path), sheet, names, header) if format == "xlsx" else read_parquet(Path(path))

    sample, pieces = peek(_read_text(path, name, encoding, by_line=format != "json"), 1 if format == "json" else 50)
    start = "".join(sample)[:4096]
    if start.count("\0") * 4 > len(start):
        raise _not_text(name, encoding)
    if format == "json" or (format is None and JSON_START.match(start)):
        return read_json(name, pieces)
    if format == "csv" or (format is None and starts_like_a_table(sample, names)):
        return read_delimited(name, pieces, names, header)
    table = Table(name, "text", ["text"], iter(()))
    lines = (GridRow(number, [line.rstrip("\r\n")]) for number, line in enumerate(pieces, 1))
    table.rows = data_rows(table, table.columns, lines)
    return table


def format_of(path: str | os.PathLike[str]) -> str | None:
    """Return the format that a file's extension stands for, if any."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension in UNREAD_FORMATS:
        raise InputError(f"{path} cannot be read as a .{extension} file: save it as .xlsx, CSV or plain text.")
    format = SYNONYMS.get(extension, extension)
    return format if format in INPUT_FORMATS else None


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Tell whether a path is a pipe or a device, which can be read or written only once."""
    return path == STANDARD_STREAM or Path(path).is_fifo() or Path(path).is_char_device()


def _read_text(path: str | os.PathLike[str], name: str, encoding: str | None, by_line: bool) -> Iterator[str]:
    piped = path == STANDARD_STREAM
    source = sys.stdin.fileno() if piped else path
    try:
        with open(source, encoding=encoding or "utf-8", newline="", closefd=not piped) as file:
            pieces = file if by_line else iter(lambda: file.read(1 << 16), "")
            if first := next(pieces, "").removeprefix("\ufeff"):
                yield first
            yield from pieces
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is not a known text encoding.") from error
    except UnicodeError as error:
        raise _not_text(name, encoding) from error


def _not_text(name: str, encoding: str | None) -> InputError:
    return InputError(
        f"{name} is not {encoding or 'UTF-8'} text: if it is text at all, "
        "name its encoding, such as --encoding cp1252 or --encoding utf-16."
    )
