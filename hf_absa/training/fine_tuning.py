"""From a few hundred labelled sentences to a model folder: what `hf-absa train` runs."""

import logging
import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from transformers import AutoTokenizer, EarlyStoppingCallback, PreTrainedTokenizerBase, PrinterCallback, set_seed

from hf_absa.errors import InputError
from hf_absa.folders import new_folder
from hf_absa.hub import Result
from hf_absa.inference.evaluation import predict_for_scoring
from hf_absa.inference.loading import BUNDLED_MODEL, load_checkpoint, load_config
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.metrics import score_records
from hf_absa.models.base import ABSAConfig, ABSAModel
from hf_absa.models.imktn import IMKTNForABSA
from hf_absa.records import Record, annotated_layers
from hf_absa.training.arguments import ABSATrainingArguments
from hf_absa.training.calibration import calibrate
from hf_absa.training.completion import complete_layers
from hf_absa.training.dev_split import split_by_review, without_held_out
from hf_absa.training.progress import ProgressBar
from hf_absa.training.recipes import LIGHT_IMKTN
from hf_absa.training.run_facts import describe_data
from hf_absa.training.schedules import Phase
from hf_absa.training.trainer import ABSATrainer

logger = logging.getLogger(__name__)

_FEWEST_TO_CALIBRATE = 300
_DOCUMENTS_PER_EPOCH = 100
_DOCUMENTS_FOR_PRETRAINING = 1000


@dataclass(frozen=True)
class FineTuningSettings:
    """Defaults for small data.

    Args:
        epochs: The most passes over the labels.
        patience: Stop after this many without a better dev score.
        learning_rate: Of the encoder; by default lower for a wide encoder than for a small one.
        batch_size: Sentences in a step.
        dev_fraction: The share of reviews set aside, when no dev records are given.
        seed: Of the split, the order and the new weights.
        show_progress: Whether to draw a progress bar.
    """

    epochs: int = 20
    patience: int = 5
    learning_rate: float | None = None
    batch_size: int = 16
    dev_fraction: float = 0.2
    seed: int = 0
    show_progress: bool = False

    def __post_init__(self) -> None:
        for name in ("epochs", "patience", "learning_rate", "batch_size"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} is {value}, but must be above 0.")


class FineTuningResult(NamedTuple):
    """The sizes of the two splits, and the dev scores. There are none `before` when starting from a bare encoder."""

    train_size: int
    dev_size: int
    before: dict[str, float] | None
    after: dict[str, float]


def fine_tune(
    records: Sequence[Record],
    folder: str | Path,
    start: str | None = None,
    *,
    dev: Sequence[Record] | None = None,
    rated: Sequence[Record] = (),
    settings: FineTuningSettings | None = None,
    command: Sequence[str] = (),
) -> FineTuningResult:
    """Train a model, and save it in a new folder that needs nothing else.

    Args:
        records: The labels.
        folder: Where the model goes. It appears only once it is complete.
        start: An hf_absa checkpoint, or any encoder; the bundled model by default.
        dev: Records for early stopping and the scores, in place of a split of `records`.
        rated: Reviews with `meta["stars"]`, for IMKTN's document sentiment task.
        settings: Changes to the defaults.
        command: The words of the command that reproduces the run, for the model card.
    """
    settings = settings or FineTuningSettings()
    if dev is None:
        records, dev = split_by_review(records, settings.dev_fraction, settings.seed)
    train, rated = without_held_out(records, dev), without_held_out(rated, dev)
    if not any(record["findings"] for record in train) or not any(record["findings"] for record in dev):
        raise InputError("The training and dev records each need findings of their own: label more texts.")
    if repeats := len(records) - len(train):
        logger.warning("%d training texts repeat a dev text, and are left out.", repeats)

    with new_folder(folder) as staged, tempfile.TemporaryDirectory() as checkpoints:
        set_seed(settings.seed)
        model, tokenizer, is_new = _starting_point(start or BUNDLED_MODEL, train, bool(rated))
        absa, before = ABSAPipeline(model, tokenizer, "torch"), None
        if not is_new:
            before = score_records(dev, *predict_for_scoring(absa, dev))
            train = complete_layers(train, absa)

        # New task layers score nothing in their first epochs, which is no reason to stop.
        early_stopping = EarlyStoppingCallback(settings.patience * (2 if is_new else 1))
        trainer = ABSATrainer(
            model,
            _arguments(checkpoints, settings, model, is_new),
            processing_class=tokenizer,
            schedule=_schedule(train, rated, settings),
            eval_dataset=dev,
            callbacks=[early_stopping, ProgressBar()] if settings.show_progress else [early_stopping],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train()

        absa = ABSAPipeline(model, tokenizer, "torch", device=model.device)
        if len(dev) >= _FEWEST_TO_CALIBRATE:
            calibrate(absa, dev)
        after = score_records(dev, *predict_for_scoring(absa, dev))
        dev_name = ", ".join(data.name for data in describe_data(dev))
        trainer.save_model(
            str(staged),
            model_name=Path(folder).resolve().name,
            results=[Result(dev_name, "validation", after)],
            command=command,
        )
    return FineTuningResult(len(train), len(dev), before, after)


def _starting_point(
    name: str, train: Sequence[Record], has_rated: bool
) -> tuple[ABSAModel, PreTrainedTokenizerBase, bool]:
    if isinstance(load_config(name), ABSAConfig):
        return *load_checkpoint(name), False
    has_links = any("links" in annotated_layers(record) for record in train)
    settings = LIGHT_IMKTN | {
        "link_head": has_links,
        "transfer_from": LIGHT_IMKTN["transfer_from"] + ["dsc"] * has_rated,
    }
    try:
        return IMKTNForABSA.from_encoder(name, **settings), AutoTokenizer.from_pretrained(name), True
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be loaded as an encoder with its tokenizer.") from error


def _schedule(train: Sequence[Record], rated: Sequence[Record], settings: FineTuningSettings) -> list[Phase]:
    if not rated:
        return [Phase("findings", train, settings.epochs)]
    # There may be a thousand times more rated reviews than labels: only a sample of them is read, in short turns.
    per_epoch = max(_DOCUMENTS_PER_EPOCH, len(train) // 3)
    budget = _DOCUMENTS_FOR_PRETRAINING + per_epoch * settings.epochs
    documents = random.Random(settings.seed).sample(list(rated), min(len(rated), budget))
    phases = []
    for count in [_DOCUMENTS_FOR_PRETRAINING] + [per_epoch] * (settings.epochs - 1):
        phases += [Phase("documents", documents, min(1, count / len(documents))), Phase("findings", train)]
    return phases


def _arguments(output_dir: str, settings: FineTuningSettings, model: ABSAModel, is_new: bool) -> ABSATrainingArguments:
    learning_rate = settings.learning_rate or (1e-4 if model.encoder.config.hidden_size < 512 else 4e-5)
    return ABSATrainingArguments(
        output_dir,
        learning_rate=learning_rate,
        head_learning_rate=1e-3 if is_new else 3 * learning_rate,
        per_device_train_batch_size=settings.batch_size,
        warmup_steps=0.05,
        weight_decay=0.01,
        max_document_tokens=128,
        save_strategy="best",
        save_only_model=True,
        save_total_limit=1,
        logging_strategy="no",
        disable_tqdm=True,
        report_to="none",
        seed=settings.seed,
    )
