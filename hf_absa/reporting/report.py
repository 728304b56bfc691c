"""From records to a saved report."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hf_absa.errors import InputError
from hf_absa.records import Record
from hf_absa.reporting.breakdowns import Timeline, by_period, by_value, is_comparable
from hf_absa.reporting.categories import Categories, CategoryMatcher, read_categories
from hf_absa.reporting.collection import Collection
from hf_absa.reporting.columns import Columns
from hf_absa.reporting.content import Content
from hf_absa.reporting.dates import DATE_ORDERS, DateOrder
from hf_absa.reporting.destination import check_destination, open_whole
from hf_absa.reporting.page import render_page
from hf_absa.reporting.topics import Topics

DEFAULT_TITLE = "What the reviews say"


@dataclass(frozen=True)
class ReportOutcome:
    """What went into a report.

    Attributes:
        reviews: The number of records read.
        findings: The number of findings counted.
        warnings: What the page had to leave out, and how to get it in.
    """

    reviews: int
    findings: int
    warnings: list[str]


def write_report(
    records: Iterable[Record],
    path: str | Path,
    *,
    title: str = DEFAULT_TITLE,
    categories: Categories | str | Path | None = None,
    compare: Sequence[str] | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
) -> ReportOutcome:
    """Write one self-contained HTML page about some findings.

    Args:
        records: Predictions or labels, one record for each review. They are read once, so a generator will do.
        path: Where the page goes, a name that ends in `.html`. It appears whole or not at all.
        title: The page's heading.
        categories: The terms of each category, or a file that lists them. By default, aspects are grouped with
            their variants.
        compare: The columns of `meta` to compare by. By default, all that divide the reviews into groups.
        date_column: The column of `meta` to draw the trend by. By default, the first that holds dates.
        date_order: How to read 01/02/2024, where the rest of the column does not show it.

    Raises:
        InputError: If there are no records, or the categories or a named column cannot be used.
    """
    path = Path(path)
    check_destination(path)
    if date_order not in (None, *DATE_ORDERS):
        raise InputError(f"The date order is {date_order!r}: use {' or '.join(DATE_ORDERS)}.")
    if isinstance(categories, str | Path):
        categories = read_categories(categories)
    if isinstance(compare, str):
        compare = [compare]
    matcher = CategoryMatcher(categories) if categories else None
    columns = Columns(asked_for=filter(None, [*(compare or ()), date_column]))

    with open_whole(path) as page, tempfile.TemporaryFile() as scratch:
        reviews = Collection(records, columns, scratch)
        if not len(reviews):
            raise InputError("There are no reviews to report on.")
        timeline, warnings = _timeline(columns, date_column, date_order)
        if compare is None:
            compared = [column for column in columns.values() if is_comparable(column) and not column.holds_dates]
        else:
            compared = [columns.find(name) for name in compare]
        data = Content(reviews, Topics(reviews, matcher)).assemble([by_value(column) for column in compared], timeline)
        if left_out := [repr(column.name) for column in compared[len(data["comparisons"]) :]]:
            warnings.append(f"There was no room to compare by {', '.join(left_out)}: choose columns with --compare.")
        html = render_page(data, title=title, categorised=bool(matcher), warnings=warnings)
        page.write(html.encode(errors="replace"))
    return ReportOutcome(len(reviews), len(reviews.findings), warnings)


def _timeline(columns: Columns, name: str | None, order: DateOrder | None) -> tuple[Timeline | None, list[str]]:
    """Divide the reviews by date. Trouble with a column that nobody asked for costs the trend, not the report."""
    if name:
        return by_period(columns.find(name), order), []
    dated = [column for column in columns.values() if column.holds_dates]
    if not dated:
        return None, []
    try:
        return by_period(max(dated, key=lambda column: column.has_date_name), order), []
    except InputError as error:
        return None, [f"There is no trend. {error}"]
