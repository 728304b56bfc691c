"""Places a record's findings on the same segments and words that inference reads."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hf_absa.inference.alignment import Aligner, Tokenized, Word
from hf_absa.inference.segmentation import split_sentences
from hf_absa.models.base import BEGIN, IGNORED, INSIDE, OUTSIDE
from hf_absa.records import Finding, Record, Span, annotated_layers, offsets

logger = logging.getLogger(__name__)

Example = dict[str, Any]


class PlacedFinding(NamedTuple):
    """A gold finding, widened to whole words. A span that lies in another segment is None here."""

    aspect: Word | None
    opinion: Word | None
    sentiment: str | None


class LabelledSegment(NamedTuple):
    """A segment with the findings that touch it."""

    tokenized: Tokenized
    findings: list[PlacedFinding]
    layers: Sequence[str]

    @property
    def aspects(self) -> list[Word]:
        return sorted({finding.aspect for finding in self.findings if finding.aspect})

    @property
    def opinions(self) -> list[Word]:
        return sorted({finding.opinion for finding in self.findings if finding.opinion})

    @property
    def links(self) -> dict[tuple[Word, Word], str | None]:
        return {(aspect, opinion): sentiment for aspect, opinion, sentiment in self.findings if aspect and opinion}


def label_segments(records: Iterable[Record], aligner: Aligner) -> Iterator[LabelledSegment]:
    """Yield every segment of the records, and log a warning for each kind of label that a tagger cannot learn."""
    unreadable, parted, overlapping = [], [], []
    for record in records:
        windows = [one for some in aligner.tokenize(list(split_sentences(record["text"]))) for one in some if one.words]
        placed = [[_place(finding, window) for finding in record["findings"]] for window in windows]
        for index, finding in enumerate(record["findings"]):
            places = [findings[index] for findings in placed]
            if (_is_in_text(finding["aspect"]) and not any(place.aspect for place in places)) or (
                _is_in_text(finding["opinion"]) and not any(place.opinion for place in places)
            ):
                unreadable.append(record.get("id"))
            elif finding["aspect"] and finding["opinion"] and not any(one.aspect and one.opinion for one in places):
                parted.append(record.get("id"))
        for window, findings in zip(windows, placed, strict=True):
            segment = LabelledSegment(
                window, [one for one in findings if one.aspect or one.opinion], annotated_layers(record)
            )
            if _overlap(segment.aspects) or _overlap(segment.opinions):
                overlapping.append(record.get("id"))
            yield segment
    _warn(unreadable, "spans hold no word that the model reads, and are not learned")
    _warn(parted, "links cross sentences: their two spans are learned, the link is not")
    _warn(overlapping, "sentences have spans of one kind that overlap: the longer one is tagged")


def tag(tokenized: Tokenized, spans: Iterable[Word]) -> list[int]:
    """Return O, B and I for every token of a word, and no label for special tokens or the question."""
    tags = [IGNORED] * len(tokenized.input_ids)
    first, last = tokenized.words[0].first_token, tokenized.words[-1].last_token
    tags[first : last + 1] = [OUTSIDE] * (last + 1 - first)
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if set(tags[span.first_token : span.last_token + 1]) == {OUTSIDE}:
            tags[span.first_token : span.last_token + 1] = [BEGIN] + [INSIDE] * (span.last_token - span.first_token)
    return tags


def _place(finding: Finding, window: Tokenized) -> PlacedFinding:
    aspect, opinion = (
        window.covering(offsets(span)) if span and _is_in_text(span) else None
        for span in (finding["aspect"], finding["opinion"])
    )
    return PlacedFinding(aspect, opinion, finding["sentiment"])


def _is_in_text(span: Span | None) -> bool:
    return span is not None and span["start"] is not None


def _overlap(spans: list[Word]) -> bool:
    return any(spans[index].start < spans[index - 1].end for index in range(1, len(spans)))


def _warn(ids: list[Any], what: str) -> None:
    if ids:
        logger.warning("%d %s (records %s).", len(ids), what, ", ".join(map(str, list(dict.fromkeys(ids))[:10])))
