"""The parts of `benchmarks/speed.py`: the systems that it compares, their set-up, the timing and the tables."""
