"""Aspect-based sentiment analysis for the Hugging Face stack."""
