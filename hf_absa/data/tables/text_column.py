"""Decides which column holds the reviews, or says why that is in doubt."""

import re
from collections.abc import Iterable, Sequence
from statistics import mean

from hf_absa.data.tables.names import LOOSER_TEXT_NAMES, TEXT_NAMES, name_key
from hf_absa.data.tables.table import Row, Table, is_blank
from hf_absa.errors import InputError

# Chinese, Japanese and Thai put no spaces between words, so there two characters count as one.
WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|\S*[^\W\d_]\S*")
FEWEST_WORDS_OF_PROSE = 3


def choose_text_column(table: Table, sample: Sequence[Row], requested: str | None) -> str:
    """Return the requested column, or else the only one that is named like a review, or else the only prose."""
    if not table.columns and not sample:
        return requested or "text"
    if requested is not None:
        if found := table.find_column(requested):
            return found
        raise InputError(f"{table.name} has no column {requested!r}; its columns are {_listed(table.columns)}.")

    prose = [column for column in table.columns if _is_prose(row.cells.get(column) for row in sample)]
    for names in (TEXT_NAMES, LOOSER_TEXT_NAMES):
        keys = set(map(name_key, names))
        named = [column for column in table.columns if name_key(column.removesuffix(" (2)")) in keys]
        # A column called `review` may hold the stars, next to a column of prose.
        named = [column for column in named if not prose or _has_words(sample, column)]
        if candidates := [column for column in named if column in prose] or named:
            break
    else:
        candidates = table.columns if len(table.columns) == 1 and _has_words(sample, table.columns[0]) else prose
        if len(candidates) == 1 and table.format in ("csv", "xlsx") and _is_statement(candidates[0]):
            raise InputError(
                f"The first row of {table.name} looks like a review ({_listed(candidates)}): "
                "pass --no-header if it is one, or else name the column with --text-column."
            )
    if len(candidates) == 1:
        return candidates[0]
    raise InputError(
        f"No column of {table.name} is clearly the review: "
        f"choose one of {_listed(candidates or table.columns)} with --text-column."
    )


def _count_words(value: object) -> int:
    return len(WORD.findall(value[:200])) if isinstance(value, str) else 0


def _is_prose(values: Iterable[object]) -> bool:
    counts = [_count_words(value) for value in values if not is_blank(value)]
    return bool(counts) and mean(counts) >= FEWEST_WORDS_OF_PROSE


def _has_words(sample: Sequence[Row], column: str) -> bool:
    """Tell whether a column holds any words, or is blank so far."""
    values = [row.cells[column] for row in sample if not is_blank(row.cells.get(column))]
    return not values or any(map(_count_words, values))


def _is_statement(name: str) -> bool:
    """Tell a review from a column name, which in a survey may be a whole question."""
    return not name.endswith(("?", ":")) and (name.endswith((".", "!")) or _count_words(name) >= FEWEST_WORDS_OF_PROSE)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:60]) for column in columns[:30]) + ", ..." * (len(columns) > 30)
