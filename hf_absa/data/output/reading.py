"""Reads findings back from any of the formats that they are written in."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hf_absa.data.labelled.label_studio import draft_label_studio
from hf_absa.data.output.csv_file import unguard_rows
from hf_absa.data.output.excel_file import SHEET_TITLE, join_continued
from hf_absa.data.output.flat import COLUMN_TYPES, records_from_rows
from hf_absa.data.tables import Row, Table, read_table
from hf_absa.data.tables.excel import read_sheets
from hf_absa.data.tables.formats import format_of
from hf_absa.errors import InputError
from hf_absa.records import Record


def read_findings(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[Record]:
    """Yield the records of a file that `hf-absa predict` wrote, one at a time.

    Args:
        path: A file, or `-` for standard input.
        encoding: The encoding of a file that was saved again as something other than UTF-8.

    Raises:
        InputError: The file does not hold findings.
    """
    if format_of(path) == "xlsx":
        sheets = read_sheets(Path(path), COLUMN_TYPES)
        titles = [title for title in sheets if title.rstrip(" 0123456789") == SHEET_TITLE] or list(sheets)[:1]
        rows: Iterator[Row] = (row for title in titles for row in _flat_rows(sheets[title]()))
        yield from records_from_rows(str(path), join_continued(rows))
        return
    table = read_table(path, encoding, expected_columns=COLUMN_TYPES)
    if {"data", "predictions"} <= set(table.columns):
        yield from (_task_record(table, row) for row in table.rows)
    elif table.format == "json" or "findings" in table.columns:
        yield from (_record(table, position, row) for position, row in enumerate(table.rows, 1))
    elif table.format != "text" or next(table.rows, None):  # Nothing at all is what an empty job sends down a pipe.
        rows = _flat_rows(table)
        yield from records_from_rows(table.name, unguard_rows(rows) if table.format == "csv" else rows)


def _flat_rows(table: Table) -> Iterator[Row]:
    if missing := [name for name in COLUMN_TYPES if name not in table.columns]:
        raise InputError(f"{table.name} has no column {missing[0]!r}, so it is not the output of `hf-absa predict`.")
    return table.rows


def _task_record(table: Table, row: Row) -> Record:
    """Read a Label Studio task, which holds no score for each finding."""
    (draft,) = draft_label_studio([row], "text")
    if draft.problems:
        raise InputError(f"Row {row.number} of {table.name} cannot be read: {draft.problems[0].message}.")
    record: Record = {"id": draft.id, "text": draft.text, "findings": draft.findings}
    return {**record, "meta": draft.meta} if draft.meta else record


def _record(table: Table, position: int, row: Row) -> Record:
    record: Any = row.cells
    if not (isinstance(record.get("text"), str) and isinstance(record.get("findings"), list)):
        raise InputError(
            f"Row {row.number} of {table.name} has no text with findings: run `hf-absa predict` on the reviews first."
        )
    for finding in record["findings"]:
        if not isinstance(finding, dict) or not finding.keys() >= {"aspect", "opinion", "sentiment"}:
            raise InputError(f"Row {row.number} of {table.name} has a finding without aspect, opinion and sentiment.")
    record.setdefault("id", str(position))
    return record
