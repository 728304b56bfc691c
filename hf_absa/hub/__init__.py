"""Model cards, publishing, and the demo."""

from hf_absa.hub.cards import render_card, write_model_card
from hf_absa.hub.facts import Facts, Result, TrainingData, read_facts
from hf_absa.hub.publishing import Publication, publish

__all__ = ["Facts", "Publication", "Result", "TrainingData", "publish", "read_facts", "render_card", "write_model_card"]
