"""IMKTN: one encoder pass tags a segment, and the link head then reads that pass's states."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hf_absa.inference.batching import Batcher
from hf_absa.inference.decoding import Candidate, Tagged, decode_spans
from hf_absa.inference.extractors.base import Extractor, Job
from hf_absa.models.base import OUTSIDE
from hf_absa.models.imktn.link_head import UNLINKED
from hf_absa.records import SENTIMENTS

_MAX_PAIRS = 256  # For one call of the link head, whose memory grows with pairs times tokens.


class _Link(NamedTuple):
    aspect: Tagged
    opinion: Tagged
    probabilities: list[float]


class IMKTNExtractor(Extractor):
    """Extracts with `IMKTNForABSA`."""

    def extract(self, jobs: Sequence[Job], batcher: Batcher) -> list[list[Candidate]]:
        return batcher.map(self._extract_batch, jobs, [len(job.tokenized.input_ids) for job in jobs])

    def _extract_batch(self, jobs: list[Job]) -> list[list[Candidate]]:
        input_ids = np.array([job.tokenized.input_ids for job in jobs], dtype=np.int64)
        probabilities, states = self.runtime.run("tag", input_ids=input_ids)
        # Most tokens are O: finding the rows with any other tag saves aligning and decoding the rest.
        any_tag = (probabilities[:, :2].argmax(-1) != OUTSIDE).any(-1).tolist()

        def spans(row: int, task: int) -> list[Tagged]:
            return (
                decode_spans(jobs[row].tokenized.words, probabilities[row, task].tolist()) if any_tag[row][task] else []
            )

        aspects = [job.given_aspects or spans(row, 0) for row, job in enumerate(jobs)]
        opinions = [spans(row, 1) for row in range(len(jobs))]
        links = self._link(states, aspects, opinions)
        return [
            list(self._candidates(aspects[row], opinions[row], links[row], probabilities[row, 2]))
            for row in range(len(jobs))
        ]

    def _link(self, states: Any, aspects: list[list[Tagged]], opinions: list[list[Tagged]]) -> list[list[_Link]]:
        links: list[list[_Link]] = [[] for _ in aspects]
        pairs = [
            (row, aspect, opinion)
            for row in range(len(aspects) if self.config.link_head else 0)
            for aspect in aspects[row]
            for opinion in opinions[row]
            if aspect.span.end <= opinion.span.start or opinion.span.end <= aspect.span.start
        ]
        for start in range(0, len(pairs), _MAX_PAIRS):
            some = pairs[start : start + _MAX_PAIRS]
            tokens = [
                (row, a.span.first_token, a.span.last_token, o.span.first_token, o.span.last_token)
                for row, a, o in some
            ]
            # A lone row would take another matrix kernel, whose last bits differ: a spare row rules that out.
            (probabilities,) = self.runtime.run("link", states=states, pairs=np.array([*tokens, tokens[0]], np.int64))
            for (row, aspect, opinion), classes in zip(some, probabilities[:-1].tolist(), strict=True):
                links[row].append(_Link(aspect, opinion, classes))
        return links

    def _candidates(
        self, aspects: list[Tagged], opinions: list[Tagged], links: list[_Link], sentiments: np.ndarray
    ) -> Iterator[Candidate]:
        for aspect, opinion, classes in links:
            if classes[UNLINKED] < 0.5:
                sentiment, probability = _best_sentiment(classes[:UNLINKED])
                evidence = (aspect.probability, opinion.probability, probability)
                yield Candidate(aspect.span, opinion.span, sentiment, evidence)
        for aspect in aspects:
            sentiment, probability = _best_sentiment(sentiments[aspect.span.first_token].tolist())
            yield Candidate(aspect.span, None, sentiment, (aspect.probability, probability))
        for opinion in opinions:
            if not self.config.link_head:
                # The paper's model learns sentiment on aspect words only.
                yield Candidate(None, opinion.span, None, (opinion.probability,))
                continue
            sentiment, probability = _best_sentiment(sentiments[opinion.span.first_token].tolist())
            no_target = math.prod(link.probabilities[UNLINKED] for link in links if link.opinion is opinion)
            yield Candidate(None, opinion.span, sentiment, (opinion.probability, probability, no_target))


def _best_sentiment(probabilities: list[float]) -> tuple[str, float]:
    best = max(probabilities)
    return SENTIMENTS[probabilities.index(best)], best
