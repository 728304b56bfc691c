"""Rows as CSV that a spreadsheet opens safely."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from hf_absa.data.output.flat import FlatTable, whole_characters
from hf_absa.data.tables import Row

# Apostrophes already in front count too, so that taking one off always restores the text. -5 is only a number.
FORMULA_START = re.compile(r"'*(?!-[0-9]+(?:[.,][0-9]+)?\Z)(?:[\t\r\n]|\s*[-=+@＝＋－＠])")


def write_csv(table: FlatTable, file: BinaryIO) -> None:
    """Write UTF-8 with the byte-order mark that Excel needs, and an apostrophe before what looks like a formula."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    for row in chain([list(table.types)], table):
        writer.writerow([_guarded(cell) if isinstance(cell, str) else cell for cell in row])


def unguard_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Take off the apostrophes that `write_csv` added."""
    for number, cells in rows:
        yield Row(number, {_unguarded(name): _unguarded(cell) for name, cell in cells.items()})


def _guarded(text: str) -> str:
    return whole_characters(f"'{text}" if FORMULA_START.match(text) else text)


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and FORMULA_START.match(text) else text
