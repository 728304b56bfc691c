"""Corpora, and the files that users bring and take away."""
