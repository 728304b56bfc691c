"""The reference pass: a BERT-base encoder alone, the least that any system built on it must compute."""

from collections.abc import Sequence
from functools import partial

import torch
from transformers import AutoModel, AutoTokenizer

from ..exchange import serve
from ..timing import Predict, Text, all_sentences, measure

BATCH_SIZE = 32


def load(model: str) -> Predict:
    """Load the encoder in fp32. It runs on length-sorted batches."""
    tokenizer = AutoTokenizer.from_pretrained(model)
    encoder = AutoModel.from_pretrained(model, dtype=torch.float32, add_pooling_layer=False).eval()

    @torch.inference_mode()
    def predict(texts: Sequence[Text]) -> None:
        rows = sorted(tokenizer(all_sentences(texts), truncation=True)["input_ids"], key=len)
        for start in range(0, len(rows), BATCH_SIZE):
            encoder(**tokenizer.pad({"input_ids": rows[start : start + BATCH_SIZE]}, return_tensors="pt"))

    return predict


if __name__ == "__main__":
    serve(partial(measure, load, []))
