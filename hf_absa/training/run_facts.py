"""What a trainer knows about its run, as facts for the model card. None of it is training text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import hf_absa
from hf_absa.data.corpora import BUILDERS
from hf_absa.hub.facts import Facts, Result, TrainingData, read_facts
from hf_absa.models.base import hub_name
from hf_absa.records import Record

if TYPE_CHECKING:
    from hf_absa.training.trainer import ABSATrainer

OWN_DATA = "Own data"
# Named one by one, since other arguments hold paths and tokens.
_SETTINGS = ("learning_rate", "head_learning_rate", "warmup_steps", "weight_decay", "seed")


def run_facts(trainer: "ABSATrainer") -> Facts:
    """Return the data, settings and validation scores of a trainer's run."""
    args, start = trainer.args, trainer.model.name_or_path
    datasets = describe_data(record for phase in trainer.schedule for record in phase.records)
    # A checkpoint that is trained further still holds what it learned before, under that data's terms.
    names = {data.name for data in datasets}
    earlier = [data for data in read_facts(start).datasets if data.name not in names] if start else []
    settings = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    settings |= {"batch_size": trainer.get_total_train_batch_size(args), "steps": trainer.state.global_step}
    return Facts(
        base_model=hub_name(start),
        datasets=datasets + [replace(data, note=data.note or "earlier training") for data in earlier],
        results=_validation_results(trainer),
        settings=settings,
        versions={"hf_absa": hf_absa.__version__} | {name: version(name) for name in ("transformers", "torch")},
    )


def describe_data(records: Iterable[Record]) -> list[TrainingData]:
    """Count distinct records by the public corpus that their ids name."""
    ids = dict.fromkeys(str(record.get("id", record["text"])) for record in records)
    return [
        TrainingData.from_corpus(*corpus, records=count) if corpus else TrainingData(OWN_DATA, count)
        for corpus, count in Counter(map(_corpus_of, ids)).items()
    ]


def _corpus_of(record_id: str) -> tuple[str, str] | None:
    name, config, *_ = f"{record_id}/".split("/")
    return (name, config) if name in BUILDERS and config in BUILDERS[name].CONFIGS else None


def _validation_results(trainer: "ABSATrainer") -> list[Result]:
    """Return the scores that were logged during training for the weights that the model now has."""
    state = trainer.state
    has_best = trainer.args.load_best_model_at_end and state.best_model_checkpoint and not trainer.is_in_train
    step = state.best_global_step if has_best else state.global_step
    scores: dict[str, Any] = {}
    for entry in state.log_history:
        if "train_runtime" in entry:  # Whatever was evaluated after training may be other data.
            break
        if entry["step"] == step and any(name.endswith("_f1") for name in entry.keys() - {"eval_f1"}):
            scores = entry
    if not scores:
        return []
    return [Result(", ".join(data.name for data in describe_data(trainer.eval_dataset)), "validation", scores)]
