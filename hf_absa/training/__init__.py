"""Training of both model classes."""
