"""What every reader returns."""

import datetime
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from hf_absa.data.tables.names import find_name

Item = TypeVar("Item")

SAMPLE_ROWS = 200


class Row(NamedTuple):
    """One row, numbered as the user's editor or spreadsheet shows it.

    Use `cells.get`: a JSON object need not have every column.
    """

    number: int
    cells: dict[str, Any]


@dataclass
class Table:
    """A table that is read as `rows` is consumed, once.

    Attributes:
        name: What to call the file in a message.
        format: `csv`, `xlsx`, `parquet`, `json` or `text`.
        columns: The distinct column names. In JSON, later rows may bring more.
        rows: Cells are strings in CSV and text files, and JSON values in the others.
        notes: Sentences that say what was passed over, complete once `rows` is exhausted.
    """

    name: str
    format: str
    columns: list[str]
    rows: Iterator[Row]
    notes: list[str] = field(default_factory=list)

    def find_column(self, *names: str) -> str | None:
        """Return the column with the first of these names that the table has, whatever its case and spacing."""
        return next(filter(None, (find_name(self.columns, name) for name in names)), None)


def peek(items: Iterable[Item], count: int = SAMPLE_ROWS) -> tuple[list[Item], Iterator[Item]]:
    """Return the first items, and an iterator over all of them."""
    rest = iter(items)
    first = list(islice(rest, count))
    return first, chain(first, rest)


def is_blank(value: Any) -> bool:
    """Tell whether a cell looks empty."""
    return value is None or (isinstance(value, str) and not value.strip())


def json_value(value: Any) -> Any:
    """Turn a typed cell into the nearest JSON value: dates become ISO 8601, and NaN becomes null."""
    match value:
        case str() | int() | None:
            return value
        case float():
            return None if math.isnan(value) else value if math.isfinite(value) else str(value)
        case datetime.date() | datetime.time():
            return value.isoformat().removesuffix("T00:00:00")
        case bytes():
            return value.decode(errors="backslashreplace")
        case dict():
            return {str(key): json_value(item) for key, item in value.items()}
        case list() | tuple():
            return [json_value(item) for item in value]
    return str(value)
