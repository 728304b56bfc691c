"""One run of a model over reviews: streamed, resumable, and on one process or several."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, tee

from hf_absa.data.output.destination import Destination
from hf_absa.data.output.ranks import Predict, Ranks
from hf_absa.records import Record

# Sees the new records pass, with the number that an earlier run had finished; for a progress bar.
Watcher = Callable[[Iterator[Record], int], Iterator[Record]]


@dataclass
class Job:
    """A model, ready to be run over reviews.

    Attributes:
        predict: Takes texts lazily and gives the findings of each, in order.
        settings: Identifies everything that decides the findings. Only a job with the same settings is resumed.
        ranks: The processes that share the work. Each reads all the reviews; only the main one writes.
    """

    predict: Predict
    settings: str
    ranks: Ranks = field(default_factory=Ranks)

    def records(self, reviews: Iterator[Record]) -> Iterator[Record]:
        """Yield each review with its findings."""
        ahead, behind = tee(reviews)
        results = self.ranks.predict(self.predict, (review["text"] for review in ahead))
        for findings, review in zip(results, behind, strict=True):
            yield {**review, "findings": findings}

    def write(self, reviews: Iterator[Record], destination: Destination, watch: Watcher | None = None) -> None:
        """Write the findings of all reviews, taking over those that an interrupted run had finished."""
        if not self.ranks.is_main:
            finished = self.ranks.gather(None)[0]
            deque(self.records(islice(reviews, finished, None)), maxlen=0)
            return
        with destination.open_journal(self.settings) as journal:
            finished, reviews = journal.resume(reviews) if journal else (0, reviews)
            self.ranks.gather(finished)
            records = self.records(reviews)
            destination.write(watch(records, finished) if watch else records, journal)
