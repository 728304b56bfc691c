"""The records that a job has finished so far, as JSON Lines on disk."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from hf_absa.data.output.json_text import json_line
from hf_absa.records import Record


class Journal:
    """A file of finished records, which can be read any number of times."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            yield from map(json.loads, file)

    def resume(self, reviews: Iterator[Record]) -> tuple[int, Iterator[Record]]:
        """Keep the saved records for as long as they match the reviews, and drop the rest, such as a torn last line.

        Comparing the reviews themselves works for a pipe too, and keeps the work before a row that was corrected.

        Returns:
            How many records were kept, and the reviews that remain.
        """
        count = size = 0
        with self.path.open("a+b") as file:
            file.seek(0)
            for review in reviews:
                line = file.readline()
                if not _is_result_of(review, line):
                    reviews = chain([review], reviews)
                    break
                count += 1
                size += len(line)
            file.truncate(size)
        return count, reviews


def _is_result_of(review: Record, line: bytes) -> bool:
    try:
        return line == json_line({**review, "findings": json.loads(line)["findings"]})
    except (KeyError, TypeError, ValueError):
        return False
