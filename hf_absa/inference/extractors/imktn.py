"""IMKTN: one encoder pass tags a segment, and the link head then reads that pass's states."""

from collections.abc import Iterator, Sequence
from functools import cached_property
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

    @cached_property
    def _layers(self) -> list[str]:
        return self.config.reported_layers

    def extract(self, jobs: Sequence[Job], batcher: Batcher) -> list[list[Candidate]]:
        return batcher.map(self._extract_batch, jobs, [len(job.tokenized.input_ids) for job in jobs])

    def _extract_batch(self, jobs: list[Job]) -> list[list[Candidate]]:
        input_ids = np.array([job.tokenized.input_ids for job in jobs], dtype=np.int64)
        probabilities, states = self.runtime.run("tag", input_ids=input_ids)
        # Knowing the rows that are all O saves aligning and decoding them.
        any_tag = (probabilities[:, :2].argmax(-1) != OUTSIDE).any(-1).tolist()

        def spans(row: int, task: int, layer: str) -> list[Tagged]:
            if not (any_tag[row][task] and layer in self._layers):
                return []
            return decode_spans(jobs[row].tokenized.words, probabilities[row, task].tolist())

        aspects = [job.given_aspects or spans(row, 0, "aspects") for row, job in enumerate(jobs)]
        opinions = [spans(row, 1, "opinions") for row in range(len(jobs))]
        links = self._link(states, aspects, opinions)
        return [
            list(self._candidates(aspects[row], opinions[row], links[row], probabilities[row, 2]))
            for row in range(len(jobs))
        ]

    def _link(self, states: Any, aspects: list[list[Tagged]], opinions: list[list[Tagged]]) -> list[list[_Link]]:
        links: list[list[_Link]] = [[] for _ in aspects]
        pairs = [
            (row, aspect, opinion)
            for row in range(len(aspects) if "links" in self._layers else 0)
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
            (probabilities,) = self.runtime.run("link", states=states, pairs=np.array(tokens, np.int64))
            for (row, aspect, opinion), classes in zip(some, probabilities.tolist(), strict=True):
                links[row].append(_Link(aspect, opinion, classes))
        return links

    def _candidates(
        self, aspects: list[Tagged], opinions: list[Tagged], links: list[_Link], sentiments: np.ndarray
    ) -> Iterator[Candidate]:
        no_target = dict.fromkeys(opinions, 1.0)
        for aspect, opinion, classes in links:
            no_target[opinion] *= classes[UNLINKED]
            if classes[UNLINKED] < 0.5:
                sentiment, probability = self._best_sentiment(classes[:UNLINKED])
                evidence = (aspect.probability, opinion.probability, probability)
                yield Candidate(aspect.span, opinion.span, sentiment, evidence)
        for aspect in aspects:
            sentiment, probability = self._best_sentiment(sentiments[aspect.span.first_token].tolist())
            yield Candidate(aspect.span, None, sentiment, (aspect.probability, probability))
        for opinion in opinions:
            # Without links, sentiment was learned on aspect words only.
            sentiment, probability = None, 1.0
            if "links" in self._layers:
                sentiment, probability = self._best_sentiment(sentiments[opinion.span.first_token].tolist())
            yield Candidate(None, opinion.span, sentiment, (opinion.probability, probability, no_target[opinion]))

    def _best_sentiment(self, probabilities: list[float]) -> tuple[str | None, float]:
        if "sentiment" not in self._layers:
            return None, sum(probabilities)
        best = max(probabilities)
        return SENTIMENTS[probabilities.index(best)], best
