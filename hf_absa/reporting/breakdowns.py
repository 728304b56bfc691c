"""Ways to divide the reviews: by the values of a column, and by period."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from hf_absa.errors import InputError
from hf_absa.reporting.collection import Integers
from hf_absa.reporting.columns import BLANK, Column
from hf_absa.reporting.dates import DateOrder, day_label, periods, read_dates
from hf_absa.reporting.topics import encode

_MOST_ROWS = 30
_RANGES = 5
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.\d+)?")


@dataclass
class Breakdown:
    """A division of the reviews into labelled buckets."""

    column: str
    labels: list[str]
    bucket_of_review: Integers

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.bucket_of_review, minlength=len(self.labels))


@dataclass
class Timeline(Breakdown):
    """A division into consecutive periods. The last bucket holds the undated reviews."""

    unit: str
    span: str


def is_comparable(column: Column) -> bool:
    """Say whether a column divides the reviews into groups, which ids, titles and constants do not."""
    sizes = np.bincount(column.codes)
    if np.count_nonzero(sizes) < 2:
        return False
    filled = sizes[BLANK + 1 :]
    return 3 * len(filled) <= 2 * filled.sum() or _measurements(column) is not None


def by_value(column: Column) -> Breakdown:
    """Divide by a column's commonest values, in any case, or by ranges if it holds many different numbers."""
    codes = np.asarray(column.codes)
    if (numbers := _measurements(column)) is not None:
        labels, bucket_of_value = _ranges(numbers, codes)
    else:
        labels, bucket_of_value = _commonest_values(list(column.values), codes)
    if (codes == BLANK).any():
        bucket_of_value[BLANK] = len(labels)
        labels.append("(blank)")
    return Breakdown(column.name, labels, bucket_of_value[codes])


def by_period(column: Column, order: DateOrder | None) -> Timeline:
    """Divide by the day, week, month, quarter or year of a date column."""
    days = read_dates(column.values, column.name, order)
    dated = [day for day in days if day]
    if not dated:
        example = next(islice(column.values, BLANK + 1, None), "")
        raise InputError(f"Column {column.name!r} holds {example!r} and no dates such as 2024-03-31 or 31 Mar 2024.")
    unit, label_of_day = periods(dated)
    labels, buckets = encode(label_of_day.values())
    bucket_of_day = dict(zip(label_of_day, buckets, strict=True))
    bucket_of_value = np.array([bucket_of_day[day] if day else len(labels) for day in days])
    span = f"{day_label(min(dated))} to {day_label(max(dated))}"
    return Timeline(column.name, [*labels, "undated"], bucket_of_value[column.codes], unit, span)


def _measurements(column: Column) -> np.ndarray | None:
    """Return the values of a column such as price or age as numbers, and None for any other column."""
    values = list(column.values)[BLANK + 1 :]
    if len(values) <= _MOST_ROWS or column.is_named("id", "code", "number", "no", "sku", "zip"):
        return None
    if not all(map(_NUMBER.fullmatch, values)):
        return None
    numbers = np.array([np.nan, *map(float, values)])
    counts_rows = len(values) == len(column.codes) and (np.diff(numbers[BLANK + 1 :]) > 0).all()
    return None if counts_rows else numbers


def _ranges(numbers: np.ndarray, codes: Integers) -> tuple[list[str], Integers]:
    given = numbers[codes[codes != BLANK]]
    starts = np.unique(np.quantile(given, np.arange(_RANGES) / _RANGES, method="lower"))
    labels = [f"{low:.10g} to {given[given < high].max():.10g}" for low, high in pairwise([*starts, np.inf])]
    return labels, np.searchsorted(starts, numbers, side="right") - 1


def _commonest_values(values: list[str], codes: Integers) -> tuple[list[str], Integers]:
    # Spreadsheets write a whole number as 4 or as 4.0.
    keys, key_of_value = encode(
        value.removesuffix(".0") if _NUMBER.fullmatch(value) else value.casefold() for value in values
    )
    sizes = np.bincount(key_of_value[codes], minlength=len(keys))
    ranked = [key for key in np.argsort(-sizes, kind="stable") if key != BLANK]
    shown = ranked[:_MOST_ROWS]
    if all(_NUMBER.fullmatch(keys[key]) for key in shown):
        shown.sort(key=lambda key: float(keys[key]))
    first_spelling = np.unique(key_of_value, return_index=True)[1]
    labels = [values[first_spelling[key]] for key in shown]
    if len(ranked) > len(shown):
        labels.append(f"({len(ranked) - len(shown):,} more)")
    bucket_of_key = np.full(len(keys), len(shown))
    bucket_of_key[shown] = range(len(shown))
    return labels, bucket_of_key[key_of_value]
