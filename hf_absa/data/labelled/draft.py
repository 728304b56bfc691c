"""A record under construction, which collects its problems instead of stopping at the first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hf_absa.data.formats.parsing import make_finding, make_record
from hf_absa.data.labelled.label_names import parse_sentiment
from hf_absa.data.labelled.problems import LabelledFile, Problem
from hf_absa.data.labelled.spans import resolve_span
from hf_absa.data.tables.names import find_name
from hf_absa.data.tables.table import is_blank
from hf_absa.errors import InputError
from hf_absa.records import LAYERS, Finding, Span


@dataclass
class Draft:
    """One text and its labels so far.

    Attributes:
        row: The row that is being read, to which new problems belong.
        annotated: The layers, if the file states them.
    """

    row: int
    id: str = ""
    text: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    annotated: Sequence[str] | None = None
    findings: list[Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def describe(self, identifier: Any, text: Any, meta: Mapping[str, Any]) -> None:
        """Set what the row says besides its labels. However `review_id` is spelled, it gets that name."""
        if not isinstance(text, str):
            raise InputError("there is no text" if text is None else f"the text {text!r} is not a string")
        self.id, self.text, self.meta = str(self.row if is_blank(identifier) else identifier), text, dict(meta)
        if (spelling := find_name(self.meta, "review_id")) and not is_blank(review := self.meta.pop(spelling)):
            self.meta["review_id"] = str(review).strip()

    def report(self, message: str) -> None:
        """Note a problem in the current row."""
        self.problems.append(Problem(self.row, message))

    @contextmanager
    def checking(self, shape: str = "a label") -> Iterator[None]:
        """Turn a fault in the block into a problem. `shape` says what a value of another structure should have been."""
        try:
            yield
        except InputError as error:
            self.report(str(error))
        except KeyError as error:
            self.report(f"expected {shape}, but {error} is missing")
        except (AttributeError, IndexError, SyntaxError, TypeError, ValueError):
            self.report(f"expected {shape}")

    def span(self, role: str, term: Any, start: Any = None, end: Any = None) -> Span | None:
        """Return a label's span, or None if it is blank or has a problem."""
        with self.checking():
            return resolve_span(self.text, role, term, start, end)
        return None

    def add(self, aspect: Span | None, opinion: Span | None, sentiment: Any) -> None:
        """Add a finding, whose sentiment is as the file spells it."""
        with self.checking():
            self.findings.append(make_finding(aspect, opinion, parse_sentiment(sentiment)))


def finish(drafts: Sequence[Draft]) -> LabelledFile:
    """Turn a file's drafts into records and problems."""
    in_use = _layers_in_use([finding for draft in drafts for finding in draft.findings])
    records = []
    for draft in drafts:
        if not draft.problems:
            layers = in_use if draft.annotated is None else draft.annotated
            record = make_record(draft.id, draft.text, draft.findings, layers)
            if draft.meta:
                record["meta"] = draft.meta
            records.append(record)
    problems = [problem for draft in drafts for problem in draft.problems]
    return LabelledFile(records, sorted(dict.fromkeys(problems), key=lambda problem: problem.row))


def _layers_in_use(findings: Sequence[Finding]) -> list[str]:
    """Take a layer that the whole file never uses as unlabelled, so that training does not teach its absence."""
    has_opinions = any(finding["opinion"] for finding in findings)
    in_use = {
        "aspects": any(finding["aspect"] for finding in findings) or not has_opinions,
        "opinions": has_opinions,
        "links": any(finding["aspect"] and finding["opinion"] for finding in findings),
        "sentiment": any(finding["sentiment"] for finding in findings),
    }
    return [layer for layer in LAYERS if in_use[layer]]
