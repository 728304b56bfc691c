"""What reading a labelled file returns."""

from typing import NamedTuple

from hf_absa.errors import InputError
from hf_absa.records import Record


class Problem(NamedTuple):
    """A fault in a line, a spreadsheet row, an element of a JSON array or an XML sentence, counted from 1."""

    row: int
    message: str

    def __str__(self) -> str:
        return f"row {self.row}: {self.message}"


class LabelledFile(NamedTuple):
    """The usable records of a file, and every problem in it.

    A text with a problem is left out of `records` whole, since its other labels alone would teach that the faulty one
    is no finding.
    """

    records: list[Record]
    problems: list[Problem]

    def raise_for_problems(self, name: object, remedy: str = "") -> None:
        """Raise one `InputError` that lists every problem, if there are any, under the file's name and a remedy."""
        if count := len(self.problems):
            heading = f"{name} has {count:,} problem{'s' * (count > 1)}{f' ({remedy})' if remedy else ''}:"
            raise InputError("\n  ".join([heading, *map(str, self.problems)]))
