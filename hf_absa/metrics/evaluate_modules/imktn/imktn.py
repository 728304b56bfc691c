"""The script that `evaluate.load` imports."""

from hf_absa.metrics.evaluate_modules import IMKTNMetric

__all__ = ["IMKTNMetric"]
