"""MRC-MVT: one question finds a segment's aspects, then one question for each finds its opinions."""

from collections.abc import Sequence

import numpy as np

from hf_absa.inference.alignment import Tokenized
from hf_absa.inference.batching import Batcher
from hf_absa.inference.decoding import Candidate, Tagged, decode_spans
from hf_absa.inference.extractors.base import Extractor, Job


class TOWEMRCExtractor(Extractor):
    """Extracts with `BertForTOWEMRC`, which knows no sentiment."""

    def extract(self, jobs: Sequence[Job], batcher: Batcher) -> list[list[Candidate]]:
        open_jobs = [job for job in jobs if job.given_aspects is None]
        found = iter(self._ask([(self.config.question("aspects"), job) for job in open_jobs], batcher))
        aspects = [next(found) if job.given_aspects is None else job.given_aspects for job in jobs]

        questions = [
            (self.config.question("towe", aspect=job.tokenized.text_of(aspect.span)), job)
            for job, job_aspects in zip(jobs, aspects, strict=True)
            for aspect in job_aspects
        ]
        opinions = iter(self._ask(questions, batcher))
        return [
            [candidate for aspect in job_aspects for candidate in _candidates(aspect, next(opinions))]
            for job_aspects in aspects
        ]

    def _ask(self, questions: list[tuple[str, Job]], batcher: Batcher) -> list[list[Tagged]]:
        inputs = self.aligner.tokenize_questions([(question, job.tokenized.segment) for question, job in questions])
        return batcher.map(self._answer_batch, inputs, [len(tokenized.input_ids) for tokenized in inputs])

    def _answer_batch(self, inputs: list[Tokenized]) -> list[list[Tagged]]:
        (probabilities,) = self.runtime.run(
            "tag",
            input_ids=np.array([tokenized.input_ids for tokenized in inputs], np.int64),
            token_type_ids=np.array([tokenized.encoding.type_ids for tokenized in inputs], np.int64),
        )
        return [decode_spans(one.words, tags) for one, tags in zip(inputs, probabilities.tolist(), strict=True)]


def _candidates(aspect: Tagged, opinions: list[Tagged]) -> list[Candidate]:
    pairs = [Candidate(aspect.span, one.span, None, (aspect.probability, one.probability)) for one in opinions]
    return [*pairs, Candidate(aspect.span, None, None, (aspect.probability,))]
