"""The record: the one format of gold data, predictions and training input. All three types are plain dicts."""

from collections.abc import Iterable, Sequence
from typing import Any, NotRequired, TypedDict

SENTIMENTS = ("positive", "negative", "neutral")
CONFLICT = "conflict"
LAYERS = ("aspects", "opinions", "links", "sentiment")

Offsets = tuple[int, int]


class Span(TypedDict):
    """A stretch of the caller's untouched text: `text[start:end] == span["text"]`.

    The one exception is a given aspect that the text does not contain, whose offsets are None.
    """

    text: str
    start: int
    end: int


class Finding(TypedDict):
    """Which thing was judged, in which words, and how. At least one of the two spans is set."""

    aspect: Span | None
    opinion: Span | None
    sentiment: str | None
    score: NotRequired[float | None]


class Record(TypedDict):
    """A text with its findings. `annotated` lists the layers that were labelled; `meta` holds other columns."""

    id: str
    text: str
    findings: list[Finding]
    annotated: NotRequired[list[str]]
    meta: NotRequired[dict[str, Any]]


def make_span(text: str, start: int, end: int) -> Span:
    """Cut a span out of a text."""
    return {"text": text[start:end], "start": start, "end": end}


def offsets(span: Span) -> Offsets:
    """Return a span's position, as a value that can be hashed and sorted."""
    return span["start"], span["end"]


def annotated_layers(record: Record) -> Sequence[str]:
    """Return the layers that were labelled: all four, unless the record says otherwise."""
    layers = record.get("annotated")
    return LAYERS if layers is None else layers


def aspect_sentiments(findings: Iterable[Finding]) -> dict[Offsets, str | None]:
    """Return the overall sentiment of each distinct aspect."""
    stated: dict[Offsets, set[str | None]] = {}
    for finding in findings:
        if (aspect := finding["aspect"]) and aspect["start"] is not None:
            stated.setdefault(offsets(aspect), set()).add(finding["sentiment"])
    return {aspect: overall_sentiment(sentiments) for aspect, sentiments in stated.items()}


def overall_sentiment(sentiments: set[str | None]) -> str | None:
    """Sum up: praise with criticism is `conflict`, either of them outweighs `neutral`, and None means unlabelled."""
    if CONFLICT in sentiments or {"positive", "negative"} <= sentiments:
        return CONFLICT
    return next((sentiment for sentiment in SENTIMENTS if sentiment in sentiments), None)
