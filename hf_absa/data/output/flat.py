"""Records as rows, one for each finding, and back: the layout that CSV, Excel and Parquet share."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from hf_absa.data.tables import Row
from hf_absa.errors import InputError
from hf_absa.records import Finding, Record

# Ids may repeat, so `review_number` is what says that two rows belong to one review.
COLUMN_TYPES: dict[str, type] = {
    "review_number": int,
    "id": str,
    "text": str,
    "aspect": str,
    "opinion": str,
    "sentiment": str,
    "score": float,
    "aspect_start": int,
    "aspect_end": int,
    "opinion_start": int,
    "opinion_end": int,
}
META_PREFIX = "meta."
# A longer value stands only in the first row of its review: a 1 MB review would otherwise fill gigabytes.
LONGEST_REPEATED_TEXT = 32_767
LARGEST_EXACT_FLOAT = 2**53
NO_SPAN = {"text": None, "start": None, "end": None}
LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class FlatTable:
    """The rows of some records, which are read once to find the columns and again for each pass over the rows.

    Attributes:
        types: The name of each column, with the one type that holds all its values.
    """

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = records
        kinds: dict[str, set[type]] = {}
        large: set[str] = set()
        for record in records:
            for name, value in record.get("meta", {}).items():
                kind = type(value)
                if kind is int and abs(value) > LARGEST_EXACT_FLOAT:
                    large.add(name)
                    kind = int if abs(value) < 2**63 else str
                kinds.setdefault(name, set()).add(kind)
        self._meta_names = list(kinds)
        self.types = COLUMN_TYPES | {_column(name): _common_type(kinds[name], name in large) for name in kinds}

    def __iter__(self) -> Iterator[list[Any]]:
        for number, record in enumerate(self._records, 1):
            meta = record.get("meta", {})
            shared = [record["id"], record["text"], *(_scalar(meta.get(name)) for name in self._meta_names)]
            repeated = [
                None if isinstance(cell, str) and len(cell) > LONGEST_REPEATED_TEXT else cell for cell in shared
            ]
            for cells in list(map(_finding_cells, record["findings"])) or [[None] * 8]:
                yield [number, *shared[:2], *cells, *shared[2:]]
                shared = repeated


def records_from_rows(name: str, rows: Iterable[Row]) -> Iterator[Record]:
    """Gather the rows of each review into a record."""
    seen = set()
    for number, group in groupby(rows, lambda row: row.cells["review_number"]):
        review = list(group)
        first = review[0].cells
        if number in seen:
            raise InputError(f"Row {review[0].number} of {name} is apart from its review: sort by review_number.")
        seen.add(number)
        findings = (_finding(name, row) for row in review)
        record: Record = {
            "id": _text(first["id"]),
            "text": _text(first["text"]),
            "findings": list(filter(None, findings)),
        }
        if meta := {key.removeprefix(META_PREFIX): value for key, value in first.items() if key not in COLUMN_TYPES}:
            record["meta"] = meta
        yield record


def _column(name: str) -> str:
    """Keep the user's own `sentiment` or `score` apart from ours."""
    is_taken = name.casefold() in COLUMN_TYPES or name.startswith(META_PREFIX) or not name.strip()
    return META_PREFIX + name if is_taken else name


def _common_type(kinds: set[type], has_large_integers: bool) -> type:
    kinds = kinds - {type(None)}
    if kinds in ({int}, {bool}, {float}):
        return kinds.pop()
    return float if kinds == {int, float} and not has_large_integers else str


def _scalar(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _finding_cells(finding: Finding) -> Sequence[Any]:
    aspect, opinion = finding["aspect"] or NO_SPAN, finding["opinion"] or NO_SPAN
    return (
        *(aspect["text"], opinion["text"], finding["sentiment"], finding.get("score")),
        *(aspect["start"], aspect["end"], opinion["start"], opinion["end"]),
    )


def _finding(name: str, row: Row) -> Finding | None:
    cells = row.cells
    try:
        aspect = _span(cells["aspect"], cells["aspect_start"], cells["aspect_end"])
        opinion = _span(cells["opinion"], cells["opinion_start"], cells["opinion_end"])
        score = _number(float, cells["score"])
    except ValueError as error:
        raise InputError(f"Row {row.number} of {name} has an offset or a score that is not a number.") from error
    if not (aspect or opinion):
        return None
    return {"aspect": aspect, "opinion": opinion, "sentiment": cells["sentiment"] or None, "score": score}


def _span(text: Any, start: Any, end: Any) -> Any:
    return {"text": text, "start": _number(int, start), "end": _number(int, end)} if (text := _text(text)) else None


def _number(kind: type, cell: Any) -> Any:
    return None if cell is None or cell == "" else kind(cell)


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def whole_characters(text: str) -> str:
    """Replace each half of a cut emoji, which JSON can hold and UTF-8 cannot, so that offsets stay right."""
    return text if text.isascii() else LONE_SURROGATE.sub("\ufffd", text)
