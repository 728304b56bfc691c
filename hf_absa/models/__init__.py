"""The two papers as Hugging Face models."""
