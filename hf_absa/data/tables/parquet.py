"""Parquet files."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from hf_absa.data.tables.table import Row, Table, json_value, peek
from hf_absa.errors import InputError

BATCH_ROWS = 1024


def read_parquet(path: Path) -> Table:
    """Read a Parquet file a batch at a time."""
    _, rows = peek(_rows(path), 1)  # Damage is named here, before the schema is asked for.
    return Table(str(path), "parquet", pq.read_schema(path).names, rows)


def _rows(path: Path) -> Iterator[Row]:
    with path.open("rb") as file:
        try:
            batches = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False).iter_batches(BATCH_ROWS)
            for number, cells in enumerate((cells for batch in batches for cells in batch.to_pylist()), 1):
                yield Row(number, json_value(cells))
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} is not a Parquet file, or is damaged.") from error
