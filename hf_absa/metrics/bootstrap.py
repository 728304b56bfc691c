"""Bootstrap intervals of the scores."""

from collections.abc import Sequence

import numpy as np

from hf_absa.metrics.counts import Counts
from hf_absa.metrics.scores import scores_from_totals

CONFIDENCE = 0.95
SAMPLES = 1000


def bootstrap_intervals(
    counts: Sequence[Counts], *, samples: int = SAMPLES, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """Return the 95% percentile interval of every score.

    Whole records are resampled, because the findings of one text succeed and fail together.

    Args:
        counts: The result of `count_records`.
        samples: How many times to resample.
        seed: The same seed gives the same intervals.
    """
    keys = sorted({key for record in counts for key in record})
    if not keys:
        return {}
    # Records with equal counts are interchangeable, so one multinomial draw over the distinct rows resamples them
    # all, in time and memory that hardly grow with the size of the gold.
    table = np.array([[record.get(key, 0) for key in keys] for record in counts], dtype=float)
    rows, frequencies = np.unique(table, axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(counts), frequencies / len(counts), size=samples)
    scores = scores_from_totals(dict(zip(keys, (draws @ rows).T, strict=True)))
    tail = (1 - CONFIDENCE) / 2
    return {name: tuple(np.quantile(values, [tail, 1 - tail]).tolist()) for name, values in scores.items()}
