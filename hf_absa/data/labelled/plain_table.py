"""A table with one row for each finding."""

from collections.abc import Sequence
from typing import Any

from hf_absa.data.labelled.draft import Draft
from hf_absa.data.labelled.label_names import ROLES
from hf_absa.data.tables import Row, Table
from hf_absa.data.tables.table import is_blank
from hf_absa.data.tables.text_column import choose_text_column
from hf_absa.errors import InputError
from hf_absa.records import Span

COLUMN_NAMES = {
    "aspect": ("aspect", "aspect term", "aspect text", "aspects", "target", "term"),
    "aspect_start": ("aspect start", "aspect from", "start", "from"),
    "aspect_end": ("aspect end", "aspect to", "end", "to"),
    "opinion": ("opinion", "opinion term", "opinion text", "opinions", "opinion words"),
    "opinion_start": ("opinion start", "opinion from"),
    "opinion_end": ("opinion end", "opinion to"),
    "sentiment": ("sentiment", "polarity", "label"),
    "id": ("id",),
}


def draft_table(table: Table, rows: Sequence[Row], text_column: str | None) -> list[Draft]:
    """Merge the rows of each text into one draft, which takes its id and other columns from the first of them."""
    columns = {key: found for key, names in COLUMN_NAMES.items() if (found := table.find_column(*names))}
    if "aspect" not in columns:
        raise InputError(
            f"{table.name} has no aspect column, only {', '.join(map(repr, table.columns[:30]))}: "
            "a table of labels needs text, aspect and sentiment, and may have opinion."
        )
    taken = {*columns.values(), table.find_column("review id")}
    table.columns = [column for column in table.columns if column not in taken]
    if not table.columns:
        raise InputError(f"{table.name} has labels but no text column.")
    text_column = choose_text_column(table, rows, text_column)
    label_columns = {text_column, *columns.values()}
    drafts: dict[str, Draft] = {}
    for number, cells in rows:
        labels = {key: cells.get(column) for key, column in columns.items()}
        text = "" if is_blank(cells.get(text_column)) else str(cells[text_column])
        if not text and all(is_blank(labels.get(role)) for role in ROLES):
            continue
        # A stray space must not split a text into two records that each lack the other's findings.
        if (draft := drafts.get(text.strip())) is None:
            draft = drafts[text.strip()] = Draft(number)
            draft.describe(labels.get("id"), text, {key: cells[key] for key in cells if key not in label_columns})
        draft.row = number
        if text:
            draft.add(_span(draft, "aspect", labels), _span(draft, "opinion", labels), labels.get("sentiment"))
        else:
            draft.report("there is no text: repeat it in each row of its findings")
    return list(drafts.values())


def _span(draft: Draft, role: str, labels: dict[str, Any]) -> Span | None:
    term = labels.get(role)
    if term == "NULL" and term not in draft.text:  # The corpora's mark for a target that is only implied.
        return None
    return draft.span(role, term, labels.get(f"{role}_start"), labels.get(f"{role}_end"))
