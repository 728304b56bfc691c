"""Everything that `hf-absa evaluate` reports, as one JSON object."""

from collections.abc import Sequence
from typing import Any

from hf_absa.metrics.bootstrap import bootstrap_intervals
from hf_absa.metrics.calibration import expected_calibration_error
from hf_absa.metrics.counts import Predictions, count_records
from hf_absa.metrics.mistakes import split_errors
from hf_absa.metrics.scores import scores_from_counts
from hf_absa.records import Record


def summarise(
    gold: Sequence[Record],
    predicted: Predictions,
    given_aspect_predictions: Predictions | None = None,
    *,
    examples: int = 3,
    seed: int = 0,
) -> dict[str, Any]:
    """Return the scores of `score_records`, with what it takes to judge them.

    Args:
        gold: The labelled records.
        predicted: For each record, the findings predicted from its text alone.
        given_aspect_predictions: For each record, the findings predicted with its gold aspects given.
        examples: How many mistakes of each kind to include.
        seed: The seed of the bootstrap.

    Returns:
        The scores, and `records`, `intervals`, `errors` and, where predictions have a score, `calibration_error`.
    """
    counts = count_records(gold, predicted, given_aspect_predictions)
    summary: dict[str, Any] = {"records": len(gold), **scores_from_counts(counts)}
    if (calibration_error := expected_calibration_error(gold, predicted)) is not None:
        summary["calibration_error"] = calibration_error
    summary["intervals"] = bootstrap_intervals(counts, seed=seed)
    summary["errors"] = {
        kind: {"count": len(mistakes), "examples": mistakes[:examples]}
        for kind, mistakes in split_errors(gold, predicted).items()
    }
    return summary
