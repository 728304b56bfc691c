"""Trains SetFit-ABSA just long enough that it extracts a realistic number of aspects."""

import time
from typing import Any

from datasets import Dataset
from setfit import AbsaModel, AbsaTrainer, TrainingArguments

from ..exchange import serve

SENTENCES = 200
SETTINGS = {"max_steps": 20, "batch_size": 16, "num_iterations": 1}


def train(records: list[dict[str, Any]], encoder: str, spacy_model: str, model: str) -> dict[str, Any]:
    """Train on the first records, save to the folder `model`, and say how."""
    rows = [
        {
            "text": record["text"],
            "span": finding["aspect"]["text"],
            "label": finding["sentiment"],
            "ordinal": record["text"].count(finding["aspect"]["text"], 0, finding["aspect"]["start"]),
        }
        for record in records[:SENTENCES]
        for finding in record["findings"]
    ]
    absa = AbsaModel.from_pretrained(encoder, spacy_model=spacy_model)
    arguments = TrainingArguments(**SETTINGS, save_strategy="no", report_to="none", show_progress_bar=False)
    AbsaTrainer(absa, arguments, train_dataset=Dataset.from_list(rows)).train()
    absa.save_pretrained(f"{model}/aspect", f"{model}/polarity")
    return {
        "architecture": type(absa).__name__,
        "sentences": SENTENCES,
        "training": SETTINGS,
        "cpu_seconds": round(time.process_time()),
    }


if __name__ == "__main__":
    serve(train)
