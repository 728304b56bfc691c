"""Streams texts of any length through a model, a bounded chunk of sentences at a time."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

from hf_absa.errors import InputError
from hf_absa.inference.alignment import Aligner, Tokenized
from hf_absa.inference.batching import Batcher
from hf_absa.inference.decoding import Candidate, Tagged
from hf_absa.inference.extractors.base import Job
from hf_absa.inference.extractors.imktn import IMKTNExtractor
from hf_absa.inference.extractors.towe_mrc import TOWEMRCExtractor
from hf_absa.inference.mentions import GivenAspects, Mentions, find_mentions
from hf_absa.inference.runtimes.base import Runtime
from hf_absa.inference.segmentation import Segment, split_sentences
from hf_absa.inference.selection import select_findings
from hf_absa.models.base import ABSAConfig
from hf_absa.models.imktn import IMKTNConfig
from hf_absa.records import Finding

# About 2,000 sentences: enough to fill batches of each length.
CHUNK_CHARACTERS = 150_000
_CHARACTERS_CHARGED_PER_TEXT = 20  # So that a run of empty texts also ends a chunk.

Request = tuple[str, GivenAspects | None]


@dataclass
class Analysis:
    """A text, the aspects given for it, and all that the model considered."""

    text: str
    given: Mentions | None
    candidates: list[Candidate] = field(default_factory=list)


class _Chunk(NamedTuple):
    """Segments to read, and the texts that are complete once they are read. A long text spans several chunks."""

    segments: list[tuple[Analysis, Segment]]
    completed: list[Analysis]


class Analyzer:
    """The inference engine behind the pipeline and the trainer's evaluation."""

    def __init__(self, config: ABSAConfig, tokenizer: PreTrainedTokenizerBase, runtime: Runtime) -> None:
        self.config = config
        self.runtime = runtime
        self._aligner = Aligner(tokenizer, config.max_segment_tokens)
        extractor_class = IMKTNExtractor if isinstance(config, IMKTNConfig) else TOWEMRCExtractor
        self._extractor = extractor_class(config, self._aligner, runtime)

    def findings(
        self, requests: Iterable[Request], batch_size: int | None = None, threshold: float | None = None
    ) -> Iterator[list[Finding]]:
        """Yield the findings of each text, in order."""
        threshold = self.config.threshold if threshold is None else threshold
        for one in self.analyses(requests, batch_size):
            yield select_findings(one.text, one.candidates, one.given, threshold, self.config.calibration)

    def analyses(self, requests: Iterable[Request], batch_size: int | None = None) -> Iterator[Analysis]:
        """Yield the candidates of each text, in order, before any is scored or left out."""
        for chunk, found in self._read_chunks(_chunks(requests), batch_size):
            for analysis, candidates in found:
                analysis.candidates += candidates
            yield from chunk.completed

    def _read_chunks(
        self, chunks: Iterator[_Chunk], batch_size: int | None
    ) -> Iterator[tuple[_Chunk, list[tuple[Analysis, list[Candidate]]]]]:
        if self.runtime.workers == 1:
            batcher = Batcher(self.runtime.batch_tokens, batch_size)
            yield from ((chunk, self._read(chunk, batcher)) for chunk in chunks)
            return
        # Threads start on demand and end with the call, so one sentence pays for none and a fork inherits none.
        with ThreadPoolExecutor(self.runtime.workers) as workers, ThreadPoolExecutor(2) as feeders:
            batcher = Batcher(self.runtime.batch_tokens, batch_size, workers)
            first_chunks = list(islice(chunks, 2))
            if len(first_chunks) == 1:
                yield first_chunks[0], self._read(first_chunks[0], batcher)
                return
            # The workers keep going on later chunks while the caller handles this one.
            pending: deque[tuple[_Chunk, Future]] = deque()
            for chunk in chain(first_chunks, chunks):
                pending.append((chunk, feeders.submit(self._read, chunk, batcher)))
                if len(pending) > 2:
                    done, future = pending.popleft()
                    yield done, future.result()
            yield from ((done, future.result()) for done, future in pending)

    def _read(self, chunk: _Chunk, batcher: Batcher) -> list[tuple[Analysis, list[Candidate]]]:
        tokenized = self._aligner.tokenize([segment for _, segment in chunk.segments])
        owners, jobs = [], []
        for (analysis, _), windows in zip(chunk.segments, tokenized, strict=True):
            for window in windows:
                given = None if analysis.given is None else _given_in(window, analysis.given)
                if window.input_ids and given != []:
                    owners.append(analysis)
                    jobs.append(Job(window, given))
        return [
            (analysis, [one for one in candidates if one.start in job.tokenized.segment.owned])
            for analysis, job, candidates in zip(owners, jobs, self._extractor.extract(jobs, batcher), strict=True)
        ]


def _chunks(requests: Iterable[Request]) -> Iterator[_Chunk]:
    chunk, size = _Chunk([], []), 0
    for index, (text, aspects) in enumerate(requests):
        if not isinstance(text, str):
            raise InputError(f"Input {index} is not text but {type(text).__name__}: {text!r:.60}.")
        analysis = Analysis(text, None if aspects is None else find_mentions(text, aspects))
        for segment in chain(split_sentences(text), [None]):
            if size >= CHUNK_CHARACTERS:
                yield chunk
                chunk, size = _Chunk([], []), 0
            if segment is None:
                chunk.completed.append(analysis)
                size += _CHARACTERS_CHARGED_PER_TEXT
            elif analysis.given is None or _mentions_in(segment, analysis.given):
                chunk.segments.append((analysis, segment))
                size += len(segment.text)
    yield chunk


def _mentions_in(segment: Segment, given: Mentions) -> list[tuple[int, int]]:
    return given.spans[
        bisect_left(given.spans, (segment.owned.start,)) : bisect_left(given.spans, (segment.owned.stop,))
    ]


def _given_in(window: Tokenized, given: Mentions) -> list[Tagged]:
    covered = [(span, window.covering(span)) for span in _mentions_in(window.segment, given)]
    return [Tagged(words._replace(start=start, end=end), 1.0) for (start, end), words in covered if words]
