"""Phases, and the two papers' schedules of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hf_absa.records import Record
from hf_absa.training.arguments import ABSATrainingArguments


@dataclass
class Phase:
    """A stretch of training with one objective on one set of records.

    Args:
        objective: `findings` learns the records' findings; `documents` their `meta` stars and domain (IMKTN);
            `views` is multiview training (MRC-MVT).
        records: What to learn from.
        epochs: Passes over the records; a fraction cuts the last one short.
        steps: The length of a `views` phase, which has no epochs.
    """

    objective: Literal["findings", "documents", "views"]
    records: Sequence[Record]
    epochs: float = 1
    steps: int = 0


def imktn_schedule(
    args: ABSATrainingArguments, records: Sequence[Record], documents: Sequence[Record] | None
) -> list[Phase]:
    """Return document pre-training, then aspect and document epochs in turn."""
    if not documents:
        return [Phase("findings", records, args.num_train_epochs)]
    phases = [Phase("documents", documents, args.document_pretraining_epochs)]
    for done in range(0, math.ceil(args.num_train_epochs), args.aspect_epochs_per_turn):
        if done:
            phases.append(Phase("documents", documents, args.document_epochs_per_turn))
        phases.append(Phase("findings", records, min(args.aspect_epochs_per_turn, args.num_train_epochs - done)))
    return [phase for phase in phases if phase.epochs]


def mvt_schedule(args: ABSATrainingArguments, records: Sequence[Record]) -> list[Phase]:
    """Return multiview training, then fine-tuning on TOWE."""
    multiview = [Phase("views", records, steps=args.mvt_steps)] if args.mvt_steps and args.views else []
    return multiview + ([Phase("findings", records, args.num_train_epochs)] if args.num_train_epochs else [])
