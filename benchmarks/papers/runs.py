"""The training runs behind each table, at the size that two CPU cores can afford or at the papers' own."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hf_absa.models.imktn.configuration import TASKS
from hf_absa.training.recipes import LIGHT_IMKTN

BERT_BASE, BERT_LARGE = "google-bert/bert-base-uncased", "google-bert/bert-large-uncased"
ROBERTA, MINILM, CNN = "FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2", "cnn"
RACL, TOWE = ("res14", "lap14", "res15"), ("14res", "14lap", "15res", "16res")
SCRIPTS = {"imktn": "examples/train_imktn.py", "mrc-mvt": "examples/train_mvt.py"}

Flags = dict[str, Any]

IMKTN_ABLATIONS: dict[str, Flags] = {
    "paper": {},
    "no-routing": {"transfer_from": ["ddc", "dsc"]},
    **{f"no-{task}-transfer": {"transfer_from": [other for other in TASKS if other != task]} for task in TASKS},
    "coarse": {"document_transfer": "coarse"},
    **{transfer: {"transfer": transfer} for transfer in ("concat", "lstm", "attention")},
    "literal-position": {"position_term": "literal"},
}
MVT_ABLATIONS: dict[str, Flags] = {
    "paper": {},
    "multitask": {"mvt_method": "multitask"},
    "no-fine-tuning": {"num_train_epochs": 0},
    "no-views": {"mvt_steps": 0},
}

_SHORT = {"per_device_train_batch_size": 16, "warmup_steps": 0.1, "weight_decay": 0.01}
# Leaving out the least likely findings added a third of a point on dev, over nine models.
_THRESHOLD = {"threshold": 0.35}
_ALL_DOCUMENTS = {"max_document_samples": 60_000, "max_document_tokens": 256}


@dataclass(frozen=True)
class Run:
    """One model to train and score."""

    system: str
    variant: str
    encoder: str
    dataset: str
    seed: int
    flags: Flags
    full: bool

    @property
    def folder(self) -> str:
        parts = [self.system, self.dataset, self.variant, self.encoder.split("/")[-1], self.seed]
        return f"runs/{'papers-full' if self.full else 'papers'}/{'-'.join(map(str, parts))}"

    @property
    def card(self) -> str | None:
        """The name of this model's card, if it has one."""
        has_card = (self.variant, self.encoder, self.full) == ("paper", BERT_BASE, False)
        return f"{self.system}-{self.dataset}" if has_card else None

    @property
    def command(self) -> str:
        flags = {"model_name_or_path": self.encoder, "dataset_config_name": self.dataset, **self.flags}
        words = ["python", SCRIPTS[self.system]]
        for name, value in (flags | {"seed": self.seed, "output_dir": self.folder}).items():
            words += [f"--{name}", json.dumps(value) if isinstance(value, dict) else str(value)]
        return shlex.join(words)


def _seeds(short: int, full: bool) -> range:
    return range(1, 1 + (5 if full else short))


def _imktn_on_bert(dataset: str, full: bool) -> Flags:
    flags = {"learning_rate": 2e-5 if full else 6e-5, "head_learning_rate": 3e-4, "config_overrides": {"dropout": 0.1}}
    if full:
        return flags | _ALL_DOCUMENTS | {"num_train_epochs": 20, "warmup_steps": 0.1}
    flags["config_overrides"] |= {"loss_weights": {"sc": 2}} | _THRESHOLD
    flags |= {"max_document_samples": 1600, "max_document_tokens": 48, "document_pretraining_epochs": 1}
    return flags | _SHORT | {"num_train_epochs": 12 if dataset == "res15" else 8, "aspect_epochs_per_turn": 4}


def _imktn_on_minilm() -> Flags:
    flags: Flags = {"learning_rate": 2e-4, "head_learning_rate": 1e-3}
    flags |= {"config_overrides": {"dropout": 0.1, "rounds": 1, "task_size": 128, "capsule_size": 64}} | _SHORT
    flags |= {"max_document_samples": 320, "max_document_tokens": 64, "document_pretraining_epochs": 2}
    return flags | {"num_train_epochs": 6}


def imktn(full: bool) -> Iterator[Run]:
    """Yield the runs of the paper's Table 2, row M17."""
    for dataset in RACL:
        for seed in _seeds(1, full):
            encoder = BERT_LARGE if full else BERT_BASE
            yield Run("imktn", "paper", encoder, dataset, seed, _imktn_on_bert(dataset, full), full)


def plain_tagger(full: bool) -> Iterator[Run]:
    """Yield the control for `imktn` on the smallest set: linear classifiers on the same encoder, and no documents."""
    flags = _imktn_on_bert("res15", full) | {"max_document_samples": 0}
    flags["config_overrides"] |= {"rounds": 0, "transfer_from": [], "task_layers": dict.fromkeys(TASKS, 0)}
    for seed in _seeds(1, full):
        yield Run("imktn", "plain-tagger", BERT_LARGE if full else BERT_BASE, "res15", seed, flags, full)


def imktn_large(full: bool) -> Iterator[Run]:
    """Yield the other control for `imktn` on the smallest set: the paper's own encoder."""
    flags = _imktn_on_bert("res15", full) | ({} if full else {"learning_rate": 3e-5, "num_train_epochs": 8})
    for seed in _seeds(1, full):
        yield Run("imktn", "paper", BERT_LARGE, "res15", seed, flags, full)


def imktn_best(full: bool) -> Iterator[Run]:
    """Yield the runs of our own recipe, which reads nothing but each set's training sentences."""
    for dataset in RACL:
        flags = _SHORT | {"learning_rate": 4e-5, "head_learning_rate": 5e-4, "max_document_samples": 0}
        flags |= {"num_train_epochs": 20 if full else 14 if dataset == "res15" else 10}
        # With no link head, `sc` alone decides the sentiment.
        flags |= {"config_overrides": LIGHT_IMKTN | {"link_head": False, "loss_weights": {"sc": 1.5}} | _THRESHOLD}
        for seed in _seeds(1, full):
            yield Run("imktn", "best", ROBERTA, dataset, seed, flags, full)


def imktn_cnn(full: bool) -> Iterator[Run]:
    """Yield the runs of the paper's Table 2, row M12."""
    for dataset in RACL:
        flags = _ALL_DOCUMENTS | {"num_train_epochs": 80, "lr_scheduler_type": "constant"}
        if not full:
            flags = {"learning_rate": 1e-3, "num_train_epochs": 18, "max_document_samples": 3000}
            flags |= {"max_document_tokens": 96, "document_pretraining_epochs": 3, "aspect_epochs_per_turn": 6}
            flags |= {"config_overrides": {"dropout": 0.3, "loss_weights": {"sc": 2}}}
            # Only this set can be compared with the paper, so it gets the time.
            if dataset == "res15":
                flags |= {"learning_rate": 7e-4, "num_train_epochs": 36, "max_document_samples": 12_000}
                flags["config_overrides"] |= {"dropout": 0.45} | _THRESHOLD
        for seed in _seeds(1, full):
            yield Run("imktn", "paper", CNN, dataset, seed, flags, full)


def imktn_ablations(full: bool) -> Iterator[Run]:
    """Yield the runs of the paper's Tables 4 to 6."""
    for seed in _seeds(3, full):
        for variant, settings in IMKTN_ABLATIONS.items():
            flags = _imktn_on_bert("res15", full) if full else _imktn_on_minilm()
            flags["config_overrides"] |= settings
            yield Run("imktn", variant, BERT_LARGE if full else MINILM, "res15", seed, flags, full)


def _mvt_on_bert(full: bool) -> Flags:
    if full:
        return {"learning_rate": 5e-5, "num_train_epochs": 3, "mvt_steps": 1000}
    return _SHORT | {"learning_rate": 7e-5, "num_train_epochs": 3, "mvt_steps": 20, "support_batch_size": 8}


def mrc_mvt(full: bool) -> Iterator[Run]:
    """Yield the runs of the paper's TOWE and pair extraction tables. Its encoder is BERT-base."""
    for dataset in TOWE:
        for seed in _seeds(1, full):
            yield Run("mrc-mvt", "paper", BERT_BASE, dataset, seed, _mvt_on_bert(full), full)


def mrc_mvt_ablations(full: bool) -> Iterator[Run]:
    """Yield the runs of the paper's section 4.5."""
    for seed in _seeds(3, full):
        for variant, changes in MVT_ABLATIONS.items():
            flags = _mvt_on_bert(full) | ({} if full else {"learning_rate": 2e-4, "mvt_steps": 150}) | changes
            yield Run("mrc-mvt", variant, BERT_BASE if full else MINILM, "15res", seed, flags, full)


TABLES = {
    runs.__name__.replace("_", "-"): runs
    for runs in (imktn, plain_tagger, imktn_large, imktn_best, imktn_cnn, imktn_ablations, mrc_mvt, mrc_mvt_ablations)
}
