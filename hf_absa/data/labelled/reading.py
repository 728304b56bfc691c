"""Tells which kind of labelled file a path holds, and reads it."""

import os
from collections.abc import Iterable
from pathlib import Path

from hf_absa.data.labelled.corpus_formats import ASTE_LINE, draft_aste, draft_semeval
from hf_absa.data.labelled.doccano import SPAN_KEYS, draft_doccano
from hf_absa.data.labelled.draft import Draft, finish
from hf_absa.data.labelled.label_studio import draft_label_studio
from hf_absa.data.labelled.plain_table import COLUMN_NAMES, draft_table
from hf_absa.data.labelled.problems import LabelledFile
from hf_absa.data.labelled.record_rows import draft_records
from hf_absa.data.tables import Row, Table, read_table
from hf_absa.data.tables.formats import format_of, is_stream
from hf_absa.errors import InputError


def read_labelled(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    text_column: str | None = None,
) -> LabelledFile:
    """Read and check records, a table, SemEval XML, ASTE text, or an export of Label Studio or doccano.

    Args:
        path: The file. Its content tells which of these it is.
        encoding: The encoding of a file that is not UTF-8.
        sheet: The sheet of a workbook.
        text_column: Where a table or a Label Studio task has the text, if that is not clear.

    Returns:
        The records, each with the layers that the file labels under `annotated`, and every problem by row number.

    Raises:
        InputError: The file as a whole cannot be read as labels.
    """
    labelled = finish(list(_draft_file(path, encoding, sheet, text_column)))
    if not labelled.records and not labelled.problems:
        raise InputError(f"{path} has no labelled texts.")
    return labelled


def _draft_file(
    path: str | os.PathLike[str], encoding: str | None, sheet: str | None, text_column: str | None
) -> Iterable[Draft]:
    is_xml = Path(path).suffix.lower() == ".xml"
    if is_xml or not (format_of(path) or is_stream(path)):
        lines = list(read_table(path, encoding, format="text").rows)
        first_line = next(filter(None, (line.cells["text"].strip() for line in lines)), "")
        if is_xml or first_line.startswith(("<?xml", "<sentences", "<Reviews")):
            return draft_semeval(str(path), lines)
        if any(ASTE_LINE.match(line.cells["text"]) for line in lines[:10]):
            return draft_aste(lines)
    expected = [names[0] for names in COLUMN_NAMES.values()] + [text_column or "text"]
    table = read_table(path, encoding, sheet, expected_columns=expected)
    rows = list(table.rows)
    if table.format == "csv" and "review_number" in table.columns:  # Written by `hf-absa predict`.
        # Imported here because the writers import this package, for `to_task`.
        from hf_absa.data.output.csv_file import unguard_rows

        rows = list(unguard_rows(rows))
    table.columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    return _draft_rows(table, rows, text_column) if rows else []


def _draft_rows(table: Table, rows: list[Row], text_column: str | None) -> Iterable[Draft]:
    if any(isinstance(cells.get("findings"), list) for _, cells in rows):
        return draft_records(rows)
    if any(isinstance(cells.get("data"), dict) for _, cells in rows):
        return draft_label_studio(rows, text_column)
    if "annotation_id" in table.columns and not table.find_column("aspect"):
        raise InputError(f"{table.name} is a shortened Label Studio export, without relations: export as JSON instead.")
    if any(isinstance(cells.get(key), list) for _, cells in rows for key in SPAN_KEYS):
        return draft_doccano(rows)
    return draft_table(table, rows, text_column)
