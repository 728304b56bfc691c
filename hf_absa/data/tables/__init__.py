"""Readers of tables as people save them: CSV, TSV, Excel, Parquet, JSON, JSON Lines and plain text."""

from hf_absa.data.tables.formats import INPUT_FORMATS, read_table
from hf_absa.data.tables.reviews import Reviews, read_reviews
from hf_absa.data.tables.table import Row, Table

__all__ = ["INPUT_FORMATS", "Reviews", "Row", "Table", "read_reviews", "read_table"]
