"""What an extractor is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hf_absa.inference.alignment import Aligner, Tokenized
from hf_absa.inference.batching import Batcher
from hf_absa.inference.decoding import Candidate, Tagged
from hf_absa.inference.runtimes.base import Runtime
from hf_absa.models.base import ABSAConfig


class Job(NamedTuple):
    """A segment to read, with the aspects that the caller gave in it; None if the model is to find them."""

    tokenized: Tokenized
    given_aspects: list[Tagged] | None


@dataclass
class Extractor:
    """Finds candidates in segments."""

    config: ABSAConfig
    aligner: Aligner
    runtime: Runtime

    def extract(self, jobs: Sequence[Job], batcher: Batcher) -> list[list[Candidate]]:
        """Return each job's candidates: its linked pairs, and each aspect and opinion on its own as well."""
        raise NotImplementedError
