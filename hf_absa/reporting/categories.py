"""The user's own categories: reading them, and sorting aspects into them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hf_absa.data.tables import read_table
from hf_absa.data.tables.table import is_blank
from hf_absa.errors import InputError
from hf_absa.reporting.terms import Words, forms_of, words_of

Categories = Mapping[str, Iterable[str]]

_CATEGORY_COLUMNS = ("category", "categories")
_TERM_COLUMNS = ("terms", "term", "aspects", "aspect", "keywords", "keyword")
_LONGEST_TERM = 8  # In words.


def read_categories(path: str | Path, encoding: str | None = None) -> dict[str, list[str]]:
    """Read a table with the columns `category` and `terms`.

    A cell may list several terms. A row without a category continues the one above, as merged cells do.

    Raises:
        InputError: If a column is missing, or the table lists no category.
    """
    table = read_table(path, encoding, expected_columns=(*_CATEGORY_COLUMNS, *_TERM_COLUMNS))
    category_column, term_column = table.find_column(*_CATEGORY_COLUMNS), table.find_column(*_TERM_COLUMNS)
    if not category_column or not term_column:
        raise InputError(f"{path} needs a header with the columns category and terms, but has {table.columns}.")
    categories: dict[str, list[str]] = {}
    first_spellings: dict[Words, str] = {}
    category = None
    for number, cells in table.rows:
        if not is_blank(name := cells.get(category_column)):
            category = first_spellings.setdefault(words_of(str(name)), str(name).strip())
        if category is None:
            raise InputError(f"Row {number} of {path} names no category.")
        categories.setdefault(category, []).extend(_terms(cells.get(term_column)))
    if not categories:
        raise InputError(f"{path} lists no categories.")
    return categories


class CategoryMatcher:
    """Finds the category of an aspect. A category's name counts as one of its terms, unless another lists it."""

    def __init__(self, categories: Categories) -> None:
        listed: dict[str, str] = {}
        self._category_of = {form: name for name in categories for form in forms_of(words_of(name))}
        for name, terms in categories.items():
            for term in _terms(terms) if isinstance(terms, str) else terms:
                key, *singulars = forms_of(words_of(term))
                if listed.setdefault(key, name) != name:
                    raise InputError(f"The term {term!r} is in two categories, {listed[key]!r} and {name!r}.")
                self._category_of.update(dict.fromkeys(singulars, name))
        self._category_of.update(listed)

    def category(self, words: Words) -> str | None:
        """Match the longest term inside the aspect. Of equally long ones the last wins: a screen cable is a cable."""
        for length in range(min(len(words), _LONGEST_TERM), 0, -1):
            for start in range(len(words) - length, -1, -1):
                for form in forms_of(words[start : start + length]):
                    if form in self._category_of:
                        return self._category_of[form]
        return None


def _terms(cell: Any) -> list[str]:
    parts = cell if isinstance(cell, list) else re.split(r"[,;|\n]", str(cell or ""))
    return [str(part).strip() for part in parts if not is_blank(part)]
