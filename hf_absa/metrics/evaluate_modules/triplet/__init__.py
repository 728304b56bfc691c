"""The folder of `TripletMetric`, for `evaluate.load`."""
