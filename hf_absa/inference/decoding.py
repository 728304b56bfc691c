"""Turns tag probabilities into spans, and spans' probabilities into scores: for both models and every runtime."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hf_absa.inference.alignment import Word, join_words
from hf_absa.models.base import BEGIN, INSIDE, OUTSIDE


class Tagged(NamedTuple):
    """A span of whole words, and the probability of exactly these boundaries."""

    span: Word
    probability: float


class Candidate(NamedTuple):
    """A possible finding, with the probabilities of the separate decisions behind it."""

    aspect: Word | None
    opinion: Word | None
    sentiment: str | None
    evidence: tuple[float, ...]

    @property
    def kind(self) -> str:
        return "pair" if self.aspect and self.opinion else "aspect" if self.aspect else "opinion"

    @property
    def start(self) -> int:
        return next(span.start for span in (self.aspect, self.opinion) if span)

    @property
    def log_odds(self) -> list[float]:
        """The evidence on a scale that tells 0.99 from 0.9999, where most of a trained model's probabilities lie."""
        return [math.log((probability + 1e-5) / (max(1 - probability, 0) + 1e-5)) for probability in self.evidence]


def decode_spans(words: Sequence[Word], probabilities: Sequence[Sequence[float]]) -> list[Tagged]:
    """Read spans off each word's first token. An I that follows an O begins a span.

    Args:
        words: The words of a segment.
        probabilities: For each token, the probabilities of O, B and I.
    """
    spans: list[Tagged] = []
    is_open = False
    for word in words:
        tags = probabilities[word.first_token]
        outside, begin, inside = tags[OUTSIDE], tags[BEGIN], tags[INSIDE]
        if is_open and inside > outside and inside > begin:
            spans[-1] = Tagged(join_words(spans[-1].span, word), spans[-1].probability * inside)
            continue
        if is_open:
            spans[-1] = Tagged(spans[-1].span, spans[-1].probability * (1 - inside))
        is_open = begin > outside or inside > outside
        if is_open:
            spans.append(Tagged(word, max(begin, inside)))
    return spans


def score(candidate: Candidate, calibration: Mapping[str, Sequence[float]] | None) -> float:
    """Estimate the chance that a candidate is right."""
    weights = calibration.get(candidate.kind) if calibration else None
    if weights is None:
        return math.prod(candidate.evidence)
    *slopes, bias = weights
    log_odds = bias + sum(slope * value for slope, value in zip(slopes, candidate.log_odds, strict=True))
    return (1 + math.tanh(log_odds / 2)) / 2
