"""The one pass over the records: findings go into a table of integers, and texts into a scratch file."""

from array import array
from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.typing import NDArray

from hf_absa.errors import InputError
from hf_absa.records import CONFLICT, Finding, Record
from hf_absa.reporting.columns import Columns
from hf_absa.reporting.negation import with_negation

Integers = NDArray[np.integer]

# Sentiments are bits, so that a review's verdict on an aspect is the union of its findings.
PRAISE, CRITICISM = 1, 2
BOTH = PRAISE | CRITICISM
TONE_NAMES = ("neutral", "praise", "criticism", "both")
_TONES = {"positive": PRAISE, "negative": CRITICISM, CONFLICT: BOTH, "neutral": 0, None: 0}

ABSENT = 0  # The code of a missing aspect or opinion.
_FIELDS = ("review", "term", "words", "tone", "score", "aspect_start", "aspect_end", "opinion_start", "opinion_end")
_FINDING = np.dtype([(field, np.intc) for field in _FIELDS])


class Collection:
    """All that the report needs from the records, in about 40 bytes of memory for each finding.

    Attributes:
        findings: One row for each finding, in the order of the reviews. A missing span runs from 0 to 0.
        terms: The distinct spellings of aspects, which `findings["term"]` indexes.
        words: The distinct opinions, each with its negation, which `findings["words"]` indexes.
        columns: The other columns.
    """

    def __init__(self, records: Iterable[Record], columns: Columns, scratch: IO[bytes]) -> None:
        self.columns = columns
        self._scratch = scratch
        self._ends = array("q", [0])
        self._terms = {"": ABSENT}
        self._words = {"": ABSENT}
        rows = array("i")
        for review, record in enumerate(records):
            for part in (str(record["id"]), record["text"]):
                self._ends.append(self._ends[-1] + scratch.write(part.encode(errors="replace")))
            columns.add(review, record.get("meta") or {})
            for finding in record["findings"]:
                rows.extend(self._row(review, record, finding))
        for column in columns.values():
            column.pad(len(self))
        self.findings = np.frombuffer(rows, dtype=_FINDING)
        self.terms = list(self._terms)
        self.words = list(self._words)
        self._first_findings = np.searchsorted(self.findings["review"], np.arange(len(self) + 1))

    def __len__(self) -> int:
        return len(self._ends) // 2

    def review_id(self, review: int) -> str:
        return self._read(2 * review)

    def text(self, review: int) -> str:
        return self._read(2 * review + 1)

    def findings_of(self, review: int) -> slice:
        return slice(*self._first_findings[review : review + 2])

    def _read(self, part: int) -> str:
        self._scratch.seek(self._ends[part])
        return self._scratch.read(self._ends[part + 1] - self._ends[part]).decode()

    def _row(self, review: int, record: Record, finding: Finding) -> tuple[int, ...]:
        aspect, opinion, sentiment = finding.get("aspect"), finding.get("opinion"), finding.get("sentiment")
        if sentiment not in _TONES:
            raise InputError(
                f"Review {record['id']!r} has the sentiment {sentiment!r}: use positive, negative, neutral or conflict."
            )
        term = words = ABSENT
        aspect_start = aspect_end = opinion_start = opinion_end = 0
        if aspect and aspect["start"] is not None:
            aspect_start, aspect_end = aspect["start"], aspect["end"]
        elif not opinion and not sentiment:
            return ()  # A given aspect that this review does not mention.
        if aspect:
            term = self._terms.setdefault(aspect["text"], len(self._terms))
        if opinion:
            opinion_end = opinion["end"]
            opinion_start, phrase = with_negation(record["text"], opinion["start"], opinion_end)
            words = self._words.setdefault(phrase, len(self._words))
        thousandths = int((finding.get("score") or 0) * 1000)
        return review, term, words, _TONES[sentiment], thousandths, aspect_start, aspect_end, opinion_start, opinion_end
