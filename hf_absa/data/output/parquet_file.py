"""Rows as Parquet."""

import json
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from hf_absa.data.output.flat import FlatTable, whole_characters

ARROW_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
GROUP_ROWS = 10_000


def write_parquet(table: FlatTable, file: BinaryIO) -> None:
    """Write a row group at a time. A column of mixed types becomes text."""
    schema = pa.schema([(whole_characters(name), ARROW_TYPES[kind]) for name, kind in table.types.items()])
    rows = iter(table)
    with pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, GROUP_ROWS)):
            columns = zip(table.types.values(), zip(*group, strict=True), strict=True)
            arrays = [list(map(_as_text, cells)) if kind is str else cells for kind, cells in columns]
            writer.write_table(pa.table(arrays, schema=schema))


def _as_text(cell: Any) -> str | None:
    if cell is None:
        return None
    return whole_characters(cell) if isinstance(cell, str) else json.dumps(cell)
