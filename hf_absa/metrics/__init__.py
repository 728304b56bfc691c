"""Scores of predicted findings against gold records.

Importing this package loads the standard library only. The `evaluate.Metric` classes are in `evaluate_modules`.
"""

from hf_absa.metrics.scores import score_records

__all__ = ["score_records"]
