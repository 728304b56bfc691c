"""Scores of predicted findings against gold records.

Importing this package does not import `evaluate`, which is slow: its `Metric` classes are in `evaluate_modules`.
"""

from pathlib import Path

from hf_absa.metrics.scores import score_records

__all__ = ["metric_folder", "score_records"]


def metric_folder(name: str) -> str:
    """Return the folder that `evaluate.load` takes for the metric `imktn`, `towe` or `triplet`."""
    return str(Path(__file__).parent / "evaluate_modules" / name)
