"""The script that `evaluate.load` imports."""

from hf_absa.metrics.evaluate_modules import TripletMetric

__all__ = ["TripletMetric"]
