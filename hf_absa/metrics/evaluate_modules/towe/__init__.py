"""The folder of `TOWEMetric`, for `evaluate.load`."""
