"""From a table to records without findings."""

import json
import os
from collections.abc import Iterator
from typing import Any

from hf_absa.data.tables.formats import read_table
from hf_absa.data.tables.names import ID_NAMES, find_name
from hf_absa.data.tables.table import Row, Table, is_blank, peek
from hf_absa.data.tables.text_column import choose_text_column
from hf_absa.errors import InputError
from hf_absa.records import Record


class Reviews(Iterator[Record]):
    """The rows of a table as records, read as they are asked for.

    Attributes:
        table: The table, whose `notes` say what was passed over.
        text_column: The column that holds the reviews.
    """

    def __init__(self, table: Table, text_column: str | None = None) -> None:
        sample, rows = peek(table.rows)
        self.table = table
        self.text_column = choose_text_column(table, sample, text_column)
        self._id_column = table.find_column(*ID_NAMES)
        # `review_id` gives the id too, but is also kept under its own name.
        self._consumed = {self.text_column, table.find_column("id")}
        self._records = self._read(rows)

    def __next__(self) -> Record:
        return next(self._records)

    def _read(self, rows: Iterator[Row]) -> Iterator[Record]:
        blank_count = first_blank = 0
        for position, row in enumerate(rows, 1):
            record = self._record(position, row)
            if is_blank(record["text"]):
                blank_count, first_blank = blank_count + 1, first_blank or row.number
            yield record
        if blank_count:
            others = f" and {blank_count - 1:,} more" * (blank_count > 1)
            self.table.notes.append(f"There is no text in row {first_blank}{others}: kept, without findings.")

    def _record(self, position: int, row: Row) -> Record:
        identifier = row.cells.get(self._id_column) if self._id_column else None
        record: Record = {
            "id": str(position if is_blank(identifier) else identifier),
            "text": self._text(row),
            "findings": [],
        }
        if meta := self._meta(row.cells):
            record["meta"] = meta
        return record

    def _text(self, row: Row) -> str:
        if self.text_column in row.cells:
            value = row.cells[self.text_column]
        else:  # JSON objects may leave a key out, or spell it in another case.
            spelling = find_name(row.cells, self.text_column)
            value = row.cells.pop(spelling) if spelling else None
        if value is None or isinstance(value, str):
            return value or ""
        if self.table.format == "xlsx":  # Excel makes a number of a review that says "10".
            return str(value)
        raise InputError(
            f"Row {row.number} of {self.table.name} has {json.dumps(value)[:40]} "
            f"in the column {self.text_column!r}, which is not text."
        )

    def _meta(self, cells: dict[str, Any]) -> dict[str, Any]:
        meta = {column: value for column, value in cells.items() if column not in self._consumed}
        if isinstance(meta.get("findings"), list):  # The row is a record already, whose labels are replaced.
            del meta["findings"]
            meta.pop("annotated", None)
            if meta.get("meta") is None:
                meta.pop("meta", None)
        if isinstance(inner := meta.get("meta"), dict) and not inner.keys() & meta.keys() - {"meta"}:
            meta |= meta.pop("meta")
        return meta


def read_reviews(path: str | os.PathLike[str], text_column: str | None = None, **options: Any) -> Reviews:
    """Read a file of reviews as records without findings, one for each row.

    A record's id comes from the `id` or `review id` column, or else counts the reviews from 1. The other columns
    are kept under `meta`.

    Args:
        path: A file, or `-` for standard input.
        text_column: The column of reviews. By default it is chosen when one is clearly it.
        **options: `encoding`, `sheet`, `format` and `header`, as for `read_table`.

    Raises:
        InputError: The file cannot be read, or the column is missing, in doubt, or holds something other than text.
    """
    return Reviews(read_table(path, expected_columns=[text_column] if text_column else [], **options), text_column)
