"""The demo's results as HTML, in which a review is only ever text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from hf_absa.hub.demo.routing import RoutingMap
from hf_absa.records import Finding, overall_sentiment

_ENVIRONMENT = Environment(
    loader=PackageLoader("hf_absa.hub.demo", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class _Piece(NamedTuple):
    """A stretch of text, with the numbers of the findings that cover it and of those whose span ends with it."""

    text: str
    is_aspect: bool
    sentiment: str | None
    covering: list[int]
    ending: list[int]


def findings_view(text: str, findings: Sequence[Finding]) -> str:
    """Return the text with its spans highlighted and numbered by finding, above a table of the findings."""
    return str(_views().findings(list(_pieces(text, findings)), findings))


def routing_view(routing: RoutingMap) -> str:
    """Return a heat map, shaded from its least to its greatest coupling."""
    values = [value for row in routing.couplings for value in row]
    return str(_views().heat_map(routing.tokens, routing.couplings, min(values), max(values)))


def report_view(page: str, remarks: Sequence[str]) -> str:
    """Return a report in a frame that cannot reach the demo's page."""
    # Without a base of its own, the report's links to its sections would lead to the demo's address.
    return str(_views().report(page.replace("<head>", '<head><base href="about:srcdoc">', 1), remarks))


def problem_view(message: str) -> str:
    """Return what the visitor has to put right."""
    return str(_views().problem(message))


def _views() -> Any:
    return _ENVIRONMENT.get_template("views.html").module


def _pieces(text: str, findings: Sequence[Finding]) -> Iterator[_Piece]:
    spans = [
        (span["start"], span["end"], span is finding["aspect"], number)
        for number, finding in enumerate(findings, 1)
        for span in (finding["aspect"], finding["opinion"])
        if span and span["start"] is not None
    ]
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span[:2])})):
        over = [span for span in spans if span[0] <= start < span[1]]
        numbers = [number for *_, number in over]
        yield _Piece(
            text[start:end],
            any(is_aspect for _, _, is_aspect, _ in over),
            overall_sentiment({findings[number - 1]["sentiment"] for number in numbers}),
            numbers,
            [number for _, stop, _, number in over if stop == end],
        )
