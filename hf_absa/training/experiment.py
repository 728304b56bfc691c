"""What the example scripts share: corpus arguments, and a run that resumes, scores and saves."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer, PreTrainedTokenizerBase

from hf_absa.data.corpora import load_corpus
from hf_absa.errors import InputError
from hf_absa.hub import Result
from hf_absa.inference.loading import load_checkpoint, load_config
from hf_absa.inference.runtimes.fingerprint import digest
from hf_absa.models.base import ABSAConfig, ABSAModel
from hf_absa.records import Record
from hf_absa.training.arguments import ABSATrainingArguments
from hf_absa.training.checkpoints import last_checkpoint
from hf_absa.training.dev_split import split_by_review
from hf_absa.training.trainer import ABSATrainer

_SETTINGS_FILE = ".run-settings"
# These may change between a run and its resumption.
_INCIDENTAL = {"output_dir", "run_name", "resume_from_checkpoint", "local_rank", "disable_tqdm", "hub_token"}


@dataclass
class ModelArguments:
    """The model to start from."""

    model_name_or_path: str = field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        metadata={"help": "An encoder, or a checkpoint to go on from."},
    )
    config_overrides: str = field(default="{}", metadata={"help": 'Model settings as JSON, such as {"rounds": 2}.'})

    def model_settings(self, config_class: type) -> dict[str, Any]:
        """Return `config_overrides`, which must name fields of the configuration."""
        try:
            settings = dict(json.loads(self.config_overrides))
        except (ValueError, TypeError) as error:
            raise InputError(f"config_overrides is not a JSON object: {self.config_overrides}") from error
        if unknown := settings.keys() - config_class().to_dict().keys():
            raise InputError(f"{config_class.__name__} has no setting {min(unknown)!r}.")
        return settings


@dataclass
class ExperimentArguments(ModelArguments):
    """The model and the corpus. Each script sets its own corpus."""

    dataset_name: str = field(default="", metadata={"help": "A corpus of `load_corpus`."})
    dataset_config_name: str | None = field(default=None, metadata={"help": "Its config; default: restaurants, 2014."})
    max_train_samples: int | None = field(default=None, metadata={"help": "Use only this many training records."})
    max_eval_samples: int | None = field(default=None, metadata={"help": "Use only this many dev and test records."})

    def __post_init__(self) -> None:
        first_configs = {"racl": "res14", "asote": "rest14", "aste": "14res", "towe": "14res", "semeval": "14res"}
        self.dataset_config_name = self.dataset_config_name or first_configs.get(self.dataset_name)

    def load_splits(self) -> tuple[list[Record], list[Record], list[Record]]:
        """Return the training, dev and test records. A corpus with no dev split gives up a fifth of its reviews."""
        corpus = {
            split: rows.to_list() for split, rows in load_corpus(self.dataset_name, self.dataset_config_name).items()
        }
        train, dev = (
            (corpus["train"], corpus["validation"])
            if "validation" in corpus
            else split_by_review(corpus["train"], 0.2, 0)
        )
        return (
            train[: self.max_train_samples],
            dev[: self.max_eval_samples],
            corpus.get("test", [])[: self.max_eval_samples],
        )


def load_model(
    model_class: type[ABSAModel], name: str, settings: dict[str, Any], defaults: dict[str, Any] | None = None
) -> tuple[ABSAModel, PreTrainedTokenizerBase]:
    """Return a checkpoint of the class, or a new model on an encoder (with `defaults` too), and its tokenizer."""
    config = load_config(name)
    if isinstance(config, model_class.config_class):
        # Through the constructor, which checks the settings and fills in what they leave out.
        config = type(config)(**config.to_dict() | settings)
        model = model_class.from_pretrained(name, config=config, dtype=torch.float32)
    elif isinstance(config, ABSAConfig):
        model = model_class.from_encoder(load_checkpoint(name)[0].encoder, **(defaults or {}) | settings)
    else:
        model = model_class.from_encoder(name, **(defaults or {}) | settings)
    return model, AutoTokenizer.from_pretrained(name)


def run_experiment(trainer: ABSATrainer, experiment: ExperimentArguments, test: Sequence[Record]) -> dict[str, float]:
    """Train, or resume the same command's interrupted run; then score the best checkpoint and save it.

    Returns:
        The dev and test scores, which are also in the output folder's `all_results.json`.
    """
    results = trainer.train(resume_point(trainer.args, experiment)).metrics
    corpus, reported = "/".join(filter(None, [experiment.dataset_name, experiment.dataset_config_name])), []
    for split, prefix, records in (("validation", "eval", trainer.eval_dataset), ("test", "test", test)):
        if records:
            scores = trainer.predict(records, metric_key_prefix=prefix).metrics
            results |= scores
            reported.append(Result(corpus, split, scores))
    trainer.save_model(results=reported, command=["python", f"examples/{Path(sys.argv[0]).name}", *sys.argv[1:]])
    trainer.save_metrics("all", results, combined=False)
    return results


def leave_ranks() -> None:
    """Wait for the other ranks and close their group. A process that exits with it open can abort."""
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.barrier()
        torch.distributed.destroy_process_group()


def resume_point(args: ABSATrainingArguments, experiment: ModelArguments) -> str | bool | None:
    """Return the checkpoint that was asked for, or else the last one that the same settings left in `output_dir`."""
    if requested := args.resume_from_checkpoint:
        return True if str(requested).lower() in ("true", "last", "latest") else requested
    settings = {
        name: str(value) for name, value in (args.to_dict() | asdict(experiment)).items() if name not in _INCIDENTAL
    }
    settings["world_size"] = str(args.world_size)
    path, checkpoint = Path(args.output_dir, _SETTINGS_FILE), last_checkpoint(args.output_dir)
    if checkpoint:
        earlier = json.loads(path.read_bytes()) if path.exists() else {}
        if changed := [name for name, value in settings.items() if earlier.get(name) != digest(value)]:
            raise InputError(f"{args.output_dir} holds a run with another {changed[0]}: use a new output_dir.")
    elif args.should_save:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Hashed, since the folder may be shared and settings hold local paths.
        path.write_text(json.dumps({name: digest(value) for name, value in settings.items()}))
    return checkpoint
