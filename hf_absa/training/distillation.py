"""Distillation: a large teacher labels raw reviews, and a small student learns from those and the human labels."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from hf_absa.data.pooling import HeldOut
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.inference.segmentation import split_sentences
from hf_absa.records import Record
from hf_absa.training.augmentation import as_typed
from hf_absa.training.schedules import Phase


def unseen_sentences(reviews: Iterable[str], held_out: HeldOut) -> list[str]:
    """Return the reviews' distinct sentences, leaving out each review or sentence that is held out."""
    sentences = (one.text for review in reviews if not held_out.covers(review) for one in split_sentences(review))
    return [sentence for sentence in dict.fromkeys(sentences) if not held_out.covers(sentence)]


def model_labelled(teacher: ABSAPipeline, sentences: Iterable[str]) -> Iterator[Record]:
    """Yield the teacher's findings as records. Sentences with none are kept: they teach the student to say nothing."""
    layers = teacher.model.config.reported_layers
    texts, copies = tee(sentences)
    for text, findings in zip(texts, teacher(copies), strict=True):
        yield {"id": "model-labelled", "text": text, "findings": findings, "annotated": layers}


def distillation_schedule(gold: Sequence[Record], silver: Sequence[Record], epochs: int, seed: int) -> list[Phase]:
    """Return epochs over both kinds of labels, each with new typos, casing and punctuation."""
    rng = random.Random(seed)
    # However much the teacher labels, the human labels stay about a tenth of an epoch or more.
    repeats = max(1, round(len(silver) / (9 * len(gold)))) if gold else 0
    return [Phase("findings", as_typed([*gold] * repeats + [*silver], rng)) for _ in range(epochs)]
