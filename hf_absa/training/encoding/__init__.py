"""Turns records into the examples that each model learns from."""
