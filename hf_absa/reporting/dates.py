"""Dates as people spell them, and the periods that a trend is drawn in."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from typing import Literal, get_args

from hf_absa.errors import InputError

DateOrder = Literal["day-first", "month-first"]
DATE_ORDERS = get_args(DateOrder)
# What a value means if the day comes first, and if the month does. Mostly both are the same.
Readings = tuple[date | None, date | None]

# Not from `calendar`, whose names follow the machine's locale.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)(?!\d)"
_GAP = r"[-/.,'\s]"
_TIME = re.compile(r"[t\s]\d\d?:\d\d[\d:.]*\s?(?:[ap]m\b)?\s?(?:z|utc|gmt)?(?:[+-]\d\d:?\d\d)?")
_CLEAR_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        r"^(?P<year>\d{4})[-/.年]\s?(?P<month>\d\d?)[-/.月]\s?(?P<day>\d\d?)(?!\d)",
        r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{6}z?)?$",
        r"^(?P<year>\d{4})(?:[-/](?P<month>\d\d?))?$",
        r"^(?P<month>\d\d?)[-/](?P<year>\d{4})$",
        rf"^(?P<year>\d{{4}}){_GAP}+{_MONTH}(?:{_GAP}+{_DAY})?",
        rf"{_DAY}(?:{_GAP}| of )*{_MONTH}{_GAP}*{_YEAR}",
        rf"{_MONTH}{_GAP}*{_DAY}{_GAP}+{_YEAR}",
        rf"{_MONTH}{_GAP}*(?P<year>\d{{4}})(?!\d)",
    )
]
_DAY_AND_MONTH = re.compile(rf"^(?:[a-z]+{_GAP}+)?(\d\d?){_GAP}+(\d\d?){_GAP}+{_YEAR}")
_BARE_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COUNTED = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(?:[.,]\d+)?")
# Exports write a missing date as 1900-01-01, 1970-01-01 or 9999-12-31; one of those would flatten the whole trend.
_PLAUSIBLE_YEARS = range(1971, 2100)


def mostly_dates(values: Sequence[str], bare_numbers: bool) -> bool:
    """Say whether most values are dates. A bare number could as well be an id, so it counts only on request."""
    candidates = (value for value in values if bare_numbers or not _BARE_NUMBER.fullmatch(value))
    return 2 * sum(any(_readings(_without_time(value))) for value in candidates) > len(values)


def read_dates(values: Iterable[str], column: str, order: DateOrder | None) -> list[date | None]:
    """Read the values of one column. A value that is no date gives None.

    Raises:
        InputError: If no order is given, and the column as a whole does not show whether day or month comes first.
    """
    spellings = [_without_time(value) for value in values]
    readings = {spelling: _readings(spelling) for spelling in dict.fromkeys(spellings)}
    choice = 1 if (order or _evident_order(readings, column)) == "month-first" else 0
    return [readings[spelling][choice] for spelling in spellings]


def periods(days: Sequence[date]) -> tuple[str, dict[date, str]]:
    """Choose the unit that suits some dates.

    Returns:
        The unit's name, and the label of the period of every day from the first to the last, in order.
    """
    first = min(days)
    length = (max(days) - first).days + 1
    whole_months = all(day.day == 1 for day in days)
    whole_years = whole_months and all(day.month == 1 for day in days)
    units: list[tuple[str, bool, Callable[[date], str]]] = [
        ("day", length <= 31 and not whole_months, day_label),
        ("week", length <= 180 and not whole_months, lambda day: day_label(day - timedelta(day.weekday()))),
        ("month", length <= 4 * 366 and not whole_years, _month_label),
        ("quarter", length <= 12 * 366 and not whole_years, lambda day: f"Q{(day.month + 2) // 3} {day.year}"),
        ("year", True, lambda day: str(day.year)),
    ]
    unit, label = next((unit, label) for unit, suits, label in units if suits)
    return unit, {day: label(day) for day in (first + timedelta(offset) for offset in range(length))}


def day_label(day: date) -> str:
    """Spell a day in a way that cannot be misread, such as "3 Mar 2024"."""
    return f"{day.day} {_month_label(day)}"


def _month_label(day: date) -> str:
    return f"{_MONTHS[day.month - 1].title()} {day.year}"


def _without_time(value: str) -> str:
    return _TIME.sub("", value.lower()).strip()


def _evident_order(readings: dict[str, Readings], column: str) -> DateOrder:
    day_first = next((text for text, (dmy, mdy) in readings.items() if dmy and not mdy), None)
    month_first = next((text for text, (dmy, mdy) in readings.items() if mdy and not dmy), None)
    either = next((text for text, (dmy, mdy) in readings.items() if dmy != mdy), None)
    remedy = "pass --date-order day-first or --date-order month-first"
    if day_first and month_first:
        raise InputError(f"Column {column!r} has both {day_first!r} and {month_first!r}: correct it, or {remedy}.")
    if either and not day_first and not month_first:
        raise InputError(f"Column {column!r} does not show which part of {either!r} is the month: {remedy}.")
    return "month-first" if month_first else "day-first"


def _readings(text: str) -> Readings:
    if match := _DAY_AND_MONTH.match(text):
        return _date(match[3], match[2], match[1]), _date(match[3], match[1], match[2])
    day = None
    if match := _COUNTED.fullmatch(text):
        day = _counted_date(match[1])
    elif match := next(filter(None, (spelling.search(text) for spelling in _CLEAR_SPELLINGS)), None):
        day = _date(**match.groupdict("1"))
    return day, day


def _counted_date(digits: str) -> date | None:
    """Read a spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if len(digits) == 5:
        day = date(1899, 12, 30) + timedelta(int(digits))
    else:
        day = date(1970, 1, 1) + timedelta(seconds=int(digits) // (1000 if len(digits) > 10 else 1))
    return day if day.year in _PLAUSIBLE_YEARS else None


def _date(year: str, month: str, day: str = "1") -> date | None:
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 69 else 1900)
    try:
        found = date(full_year, int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1, int(day))
    except ValueError:
        return None
    return found if full_year in _PLAUSIBLE_YEARS else None
