"""The folder of `IMKTNMetric`, for `evaluate.load`."""
