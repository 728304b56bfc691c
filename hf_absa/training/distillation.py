"""Distillation: a large teacher labels raw reviews, and a small student learns from those and the human labels."""

import copy
import json
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from torch import nn
from transformers.trainer_utils import SaveStrategy

from hf_absa.data.pooling import HeldOut
from hf_absa.errors import InputError
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.inference.runtimes.fingerprint import digest
from hf_absa.models.base import ABSAModel
from hf_absa.records import Record
from hf_absa.training.augmentation import as_typed, detokenise, sentence_records
from hf_absa.training.checkpoints import last_checkpoint
from hf_absa.training.schedules import Phase
from hf_absa.training.trainer import ABSATrainer

_SHARD_SIZE = 8000
_HUMAN_SHARE = 0.1
_FINISHING_EPOCHS = 3


def unseen_sentences(reviews: Iterable[Record], held_out: HeldOut) -> list[Record]:
    """Return the reviews' distinct sentences, unlabelled, leaving out each review or sentence that is held out."""
    sentences: dict[str, Record] = {}
    for review in reviews:
        if not held_out.covers(review["text"]):
            for sentence in sentence_records(detokenise({"id": review["id"], "text": review["text"], "findings": []})):
                sentences.setdefault(sentence["text"], sentence)
    return [sentence for text, sentence in sentences.items() if not held_out.covers(text)]


def model_labelled(teacher: ABSAPipeline, sentences: Sequence[Record], folder: Path) -> list[Record]:
    """Return the sentences with the teacher's findings. Those with none stay: they teach the student to say nothing.

    Findings are kept in `folder` in shards, named by the teacher and the text, so an interrupted run goes on.
    """
    folder.mkdir(parents=True, exist_ok=True)
    layers, labelled = teacher.model.config.reported_layers, list[Record]()
    for start in range(0, len(sentences), _SHARD_SIZE):
        shard = sentences[start : start + _SHARD_SIZE]
        texts = [sentence["text"] for sentence in shard]
        path = folder / f"{digest(teacher.fingerprint, *texts)}.json"
        if not path.exists():
            path.with_suffix(".partial").write_text(json.dumps(teacher(texts)))
            path.with_suffix(".partial").replace(path)
        for sentence, findings in zip(shard, json.loads(path.read_bytes()), strict=True):
            labelled.append({**sentence, "findings": findings, "annotated": layers})
    return labelled


def keep_lowest_layers(model: ABSAModel, count: int) -> None:
    """Drop the encoder's other layers."""
    layers = getattr(getattr(model.encoder, "encoder", None), "layer", None)
    if layers is None or not 1 <= count <= len(layers):
        raise InputError(f"Keeping {count} layers takes a BERT-style encoder that has at least as many.")
    del layers[count:]
    model.encoder.config.num_hidden_layers = count


@contextmanager
def without_dropout(model: ABSAModel) -> Iterator[None]:
    """Turn dropout off. It is slow on a CPU, and a teacher's labels are too many to learn by heart."""
    rates = {module: module.p for module in model.modules() if isinstance(module, nn.Dropout)}
    try:
        for module in rates:
            module.p = 0
        yield
    finally:
        for module, rate in rates.items():
            module.p = rate


def finish_on_human_labels(trainer: ABSATrainer, human: Sequence[Record]) -> None:
    """Average a finished run's best and last weights, then train briefly on the human labels alone.

    The teacher's labels leave out what it was unsure of, so until then the student misses too much.
    """
    model, rng = trainer.model, random.Random(trainer.args.seed)
    if last := last_checkpoint(trainer.args.output_dir):
        weights = model.state_dict()
        for name, other in type(model).from_pretrained(last).state_dict().items():
            weights[name].lerp_(other.to(weights[name]), 0.5)
    args = copy.copy(trainer.args)
    args.learning_rate, args.head_learning_rate = args.learning_rate / 3, None
    args.per_device_train_batch_size = max(1, args.per_device_train_batch_size // 2)
    args.save_strategy = SaveStrategy.NO
    schedule = [Phase("findings", as_typed(human, rng)) for _ in range(_FINISHING_EPOCHS)]
    ABSATrainer(model, args, processing_class=trainer.processing_class, schedule=schedule).train()


def distillation_schedule(
    human: Sequence[Record], by_teacher: Sequence[Record], epochs: float, seed: int
) -> list[Phase]:
    """Return epochs over both kinds of labels, each with new typos, casing and punctuation.

    Human labels are repeated, up to ten times, to make about a tenth of an epoch.
    """
    rng = random.Random(seed)
    repeats = min(10, max(1, round(_HUMAN_SHARE * len(by_teacher) / len(human)))) if human else 0
    records = [*human] * repeats + [*by_teacher]
    return [Phase("findings", as_typed(records, rng), min(1, epochs - done)) for done in range(math.ceil(epochs))]
