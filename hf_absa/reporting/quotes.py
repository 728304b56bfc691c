"""Passages of reviews, cut into plain and highlighted pieces."""

import re
from itertools import pairwise

import numpy as np

from hf_absa.reporting.collection import TONE_NAMES, Collection, Integers

# Plain text, or text with its style. Cutting here spares the page from offsets, which JavaScript counts otherwise.
Piece = str | tuple[str, str]

_CONTEXT = 110  # Characters on either side of a finding.
_LONGEST_QUOTE = 420
_LONGEST_REVIEW = 3000
_IDEAL_LENGTH = 100  # "Great food." scores best, but tells the reader least.
_CANDIDATES = 6
_SENTENCE_END = re.compile(r"[.!?…]+[\"'’”)]*(?:\s+|\Z)|[。！？\n]\s*")
_SPACE = re.compile(r"\s")


def whole_review(reviews: Collection, review: int) -> list[Piece]:
    """Highlight every finding in a review."""
    text = reviews.text(review)
    pieces = _highlight(text, 0, min(len(text), _LONGEST_REVIEW), reviews.findings[reviews.findings_of(review)])
    return [*pieces, " …"] if len(text) > _LONGEST_REVIEW else pieces


def choose_quotes(reviews: Collection, groups: list[Integers], count: int) -> list[tuple[int, list[Piece]]]:
    """Quote one confident finding from each group in turn, never the same review or sentence twice.

    Args:
        reviews: The reviews.
        groups: Rows of `reviews.findings`. A group may be given more than once.
        count: The most quotes to return.

    Returns:
        Each quote with the review that it comes from.
    """
    chosen: dict[int, list[Piece]] = {}
    for rows in groups:
        unused = rows[~np.isin(reviews.findings["review"][rows], list(chosen))]
        best = unused[np.argsort(-reviews.findings["score"][unused], kind="stable")[:_CANDIDATES]]
        said = [_plain(quote) for quote in chosen.values()]
        quotes = {row: quote for row in best if _plain(quote := _quote(reviews, row)) not in said}
        if quotes:
            row = min(quotes, key=lambda row: abs(len(_plain(quotes[row])) - _IDEAL_LENGTH))
            chosen[int(reviews.findings["review"][row])] = quotes[row]
        if len(chosen) == count:
            break
    return list(chosen.items())


def _quote(reviews: Collection, row: int) -> list[Piece]:
    """Cut out the sentence of one finding, or as much of it as is comfortable to read."""
    finding = reviews.findings[row : row + 1]
    text = reviews.text(int(finding["review"][0]))
    spans = _spans(finding) or [(0, 1, "")]
    first, last = min(start for start, _, _ in spans), max(end for _, end, _ in spans)
    if last - first > _LONGEST_QUOTE:
        first, last = spans[0][0], min(spans[0][1], spans[0][0] + _LONGEST_QUOTE)

    start, end = max(0, first - _CONTEXT), min(len(text), last + _CONTEXT)
    opening: list[Piece] = []
    closing: list[Piece] = []
    if earlier := list(_SENTENCE_END.finditer(text, start, first)):
        start = earlier[-1].end()
    elif start > 0:
        space = _SPACE.search(text, start, first)
        start, opening = space.end() if space else start, ["… "]
    if later := _SENTENCE_END.search(text, last, end):
        end = later.start() + len(later[0].rstrip())
    elif end < len(text):
        end, closing = max(text.rfind(" ", last, end), last), [" …"]
    return [*opening, *_highlight(text, start, end, finding), *closing]


def _spans(findings: np.ndarray) -> list[tuple[int, int, str]]:
    """List the spans with their styles, opinions first."""
    opinions = findings[["opinion_start", "opinion_end", "tone"]].tolist()
    aspects = findings[["aspect_start", "aspect_end"]].tolist()
    spans = [(start, end, TONE_NAMES[tone]) for start, end, tone in opinions]
    return [span for span in (*spans, *((start, end, "aspect") for start, end in aspects)) if span[0] < span[1]]


def _highlight(text: str, start: int, end: int, findings: np.ndarray) -> list[Piece]:
    spans = [span for span in _spans(findings) if span[0] < end and span[1] > start]
    cuts = sorted({start, end, *(edge for span in spans for edge in span[:2] if start < edge < end)})
    pieces: list[Piece] = []
    for left, right in pairwise(cuts):
        styles = {style for first, last, style in spans if first <= left < last}
        pieces.append((text[left:right], " ".join(sorted(styles))) if styles else text[left:right])
    return pieces


def _plain(pieces: list[Piece]) -> str:
    return "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces).casefold()
