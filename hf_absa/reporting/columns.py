"""The reviews' other columns, held as one small number for each review."""

import re
from array import array
from collections.abc import Iterable, Mapping
from itertools import islice, repeat
from typing import Any

from hf_absa.data.tables.names import find_name, name_key
from hf_absa.errors import InputError
from hf_absa.reporting.dates import mostly_dates

BLANK = 0
_MOST_VALUES = 50_000  # A column of ids or titles would otherwise be held in memory whole.
_LONGEST_VALUE = 200
_DATE_WORDS = frozenset({"date", "datetime", "time", "timestamp", "created", "posted", "published", "submitted"})


class Column:
    """One column: its distinct values, and for each review the position of its value among them.

    Attributes:
        overflowed: The column had too many distinct values, and was given up.
    """

    def __init__(self, name: str, keep_all: bool) -> None:
        self.name = name
        self.values = {"": BLANK}
        self.codes = array("i")
        self.overflowed = False
        self._keep_all = keep_all

    def is_named(self, *words: str) -> bool:
        """Say whether the name has one of these words, be it written as review_date or as reviewDate."""
        return any(word.lower() in words for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", self.name))

    @property
    def has_date_name(self) -> bool:
        return self.is_named(*_DATE_WORDS)

    @property
    def holds_dates(self) -> bool:
        first_values = list(islice(self.values, BLANK + 1, 50))
        return not self.is_named("version") and mostly_dates(first_values, bare_numbers=self.has_date_name)

    def add(self, review: int, value: Any) -> None:
        if self.overflowed or value is None:
            return
        text = str(value).strip()[:_LONGEST_VALUE]
        self.pad(review)
        self.codes.append(self.values.setdefault(text, len(self.values)))
        if len(self.values) > _MOST_VALUES and not self._keep_all:
            self._keep_all = self.holds_dates
            if not self._keep_all:
                self.overflowed, self.values, self.codes = True, {"": BLANK}, array("i")

    def pad(self, reviews: int) -> None:
        """Leave blank the reviews that lack this column."""
        if len(self.codes) < reviews and not self.overflowed:
            self.codes.extend(repeat(BLANK, reviews - len(self.codes)))


class Columns(dict[str, Column]):
    """Every column under `meta`, by name. Those that the user asked for are never given up."""

    def __init__(self, asked_for: Iterable[str]) -> None:
        super().__init__()
        self._asked_for = {name_key(name) for name in asked_for}

    def add(self, review: int, meta: Mapping[str, Any]) -> None:
        for name, value in meta.items():
            if name not in self:
                self[name] = Column(name, keep_all=name_key(name) in self._asked_for)
            self[name].add(review, value)

    def find(self, name: str) -> Column:
        """Look a column up by a name in any case."""
        if found := find_name(self, name):
            return self[found]
        others = f"the columns are {', '.join(map(repr, self))}" if self else "the findings carry no other columns"
        raise InputError(f"There is no column {name!r}: {others}.")
