"""From raw text to findings."""
