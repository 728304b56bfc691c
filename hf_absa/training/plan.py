"""Lays a schedule out as one fixed sequence of examples.

To `Trainer` the whole schedule is a single epoch read in order. Each step's examples depend only on the seed and the
global batch size, so resuming is exact and any number of devices sees the same batches.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from torch.utils.data import Dataset

from hf_absa.errors import InputError
from hf_absa.training.encoding.segments import Example

_BATCHES_SORTED_TOGETHER = 32


class Step(NamedTuple):
    """One update: its phase, its global batch, and whether an epoch worth scoring ends with it."""

    objective: str
    batch: list[dict[str, Any]]
    ends_epoch: bool


class Plan(Dataset):
    """The steps' examples, end to end."""

    def __init__(self, steps: Sequence[Step]) -> None:
        if not steps:
            raise InputError("The schedule has no steps: there is nothing to train.")
        self.steps = steps
        self._batch_size = len(steps[0].batch)

    def __len__(self) -> int:
        return len(self.steps) * self._batch_size

    def __getitem__(self, index: int) -> dict[str, Any]:
        step, place = divmod(index, self._batch_size)
        return self.steps[step].batch[place]


def epoch_steps(
    objective: str, examples: Sequence[Example], epochs: float, batch_size: int, rng: np.random.Generator
) -> Iterator[Step]:
    """Yield shuffled batches of similar length. An epoch's last batch is filled up with repeats."""
    steps = math.ceil(len(examples) / batch_size)
    lengths = np.array([len(example["input_ids"]) for example in examples])
    for epoch in range(math.ceil(epochs)):
        count = math.ceil(steps * min(1, epochs - epoch))
        order = np.resize(rng.permutation(len(examples)), count * batch_size)
        pools = np.split(order, range(0, len(order), batch_size * _BATCHES_SORTED_TOGETHER)[1:])
        batches = np.concatenate([pool[lengths[pool].argsort(kind="stable")] for pool in pools]).reshape(count, -1)
        for number, batch in enumerate(rng.permutation(batches), 1):
            yield Step(objective, [examples[index] for index in batch], objective == "findings" and number == count)


def view_steps(
    views: Mapping[str, Sequence[Example]], steps: int, batch_size: int, support_size: int, rng: np.random.Generator
) -> Iterator[Step]:
    """Yield steps that hold, for each view, a query batch and a disjoint support batch.

    Devices divide the queries. Every query carries the whole support batch, so all devices take the same inner step.
    """
    by_length = {}
    for view, examples in views.items():
        if len(examples) < 2:
            raise InputError(f"The {view} view has {len(examples)} examples, and multiview training needs two or more.")
        by_length[view] = sorted(examples, key=lambda example: len(example["input_ids"]))
    for number in range(1, steps + 1):
        episodes = {view: _draw(examples, batch_size, support_size, rng) for view, examples in by_length.items()}
        batch = [
            {
                "views": {
                    view: {"support": support, "query": queries[place]} for view, (support, queries) in episodes.items()
                }
            }
            for place in range(batch_size)
        ]
        yield Step("views", batch, number == steps)


def _draw(
    by_length: Sequence[Example], query_size: int, support_size: int, rng: np.random.Generator
) -> tuple[list[Example], list[Example]]:
    # Drawing from one band of lengths halves the padding. Each example lies in just one band.
    bands = max(1, min(8, len(by_length) // (query_size + support_size)))
    drawn = rng.permutation(np.array_split(np.arange(len(by_length)), bands)[rng.integers(bands)])
    support, queries = np.split(drawn, [min(support_size, max(len(drawn) - query_size, len(drawn) // 2))])
    return [by_length[index] for index in support], [by_length[index] for index in np.resize(queries, query_size)]
