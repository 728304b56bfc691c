"""Adds the checkpoints that `checkpoints/` lacks. Stored ones are never rewritten: they stand for users' models.

PYTHONPATH=tests python tests/hub/store_checkpoints.py
"""

import json
import re
import tempfile

import numpy as np
import tiny
from hub_helpers import CHECKPOINTS, REVIEW, train
from transformers import set_seed

from hf_absa import ABSAPipeline, IMKTNForABSA
from hf_absa.models.imktn.word_vectors import build_word_cnn


def tiny_cnn():
    set_seed(0)
    words = sorted({word for one in tiny.records() for word in re.findall(r"\w+|\S", one["text"].lower())})
    vectors = dict(zip(words, np.random.default_rng(0).normal(size=(len(words), 12)).astype("float32"), strict=True))
    encoder, tokenizer = build_word_cnn(vectors, filters=8, dropout=0.0)
    return IMKTNForABSA.from_encoder(encoder, dropout=0.0, **tiny.SMALL_IMKTN | {"task_size": 8}), tokenizer


if __name__ == "__main__":
    records = [
        *tiny.records(),
        tiny.record(REVIEW, ("soup", "tasty", "positive"), ("keyboard", "not good", "negative")),
    ]
    makers = {"imktn": lambda: tiny.tiny_imktn(task_size=8), "imktn-cnn": tiny_cnn, "towe-mrc": tiny.tiny_mrc}
    for name, make in makers.items():
        if (CHECKPOINTS / name).exists():
            continue
        model, tokenizer = make()
        with tempfile.TemporaryDirectory() as scratch:
            train(model, tokenizer, scratch, records, num_train_epochs=150)
        absa = ABSAPipeline(model, tokenizer, "torch")
        absa.save_pretrained(CHECKPOINTS / name)
        logits = model(**tokenizer(REVIEW, return_tensors="pt")).logits[0].tolist()
        expected = {"findings": absa(REVIEW), "logits": [[round(value, 4) for value in row] for row in logits]}
        (CHECKPOINTS / f"{name}.json").write_text(json.dumps(expected) + "\n")
