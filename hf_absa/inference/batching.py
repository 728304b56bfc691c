"""Groups segments into batches and spreads those over the runtime's workers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Batcher:
    """Batches only inputs of equal length.

    With no padding no work is wasted, and a row's arithmetic is the same whatever its neighbours are. That matters in
    int8, where a difference in the last bit can round to another integer and change a finding.

    Args:
        max_tokens: Most tokens in a batch.
        max_rows: Most inputs in a batch, if the user set a limit.
        pool: Threads that run the batches; None to run them here.
    """

    max_tokens: int
    max_rows: int | None = None
    pool: Executor | None = None

    def map(
        self, function: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], lengths: Sequence[int]
    ) -> list[Result]:
        """Call `function` on batches of the items, and return its results in the items' order."""
        by_length = defaultdict(list)
        for index, length in enumerate(lengths):
            by_length[length].append(index)
        batches = []
        for length, indices in by_length.items():
            rows = min(max(1, self.max_tokens // length), self.max_rows or len(indices))
            count = -(-len(indices) // rows)
            batches += [indices[offset::count] for offset in range(count)]
        # Largest first, so that the workers finish together.
        batches.sort(key=lambda batch: -len(batch) * lengths[batch[0]])

        mapper = self.pool.map if self.pool and len(batches) > 1 else map
        results: dict[int, Result] = {}
        for batch, outputs in zip(batches, mapper(function, ([items[i] for i in b] for b in batches)), strict=True):
            results.update(zip(batch, outputs, strict=True))
        return [results[index] for index in range(len(items))]
