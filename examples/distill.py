"""Distils a teacher into a small IMKTN. With no flags it trains the bundled model, its teacher included.

    python examples/distill.py
    python examples/distill.py --teacher large --unlabelled reviews.csv --labelled labels.jsonl --output_dir small

It takes every flag of `ABSATrainingArguments`. Run the same command again to resume.
"""

import random
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import public_data
import train_teacher
from transformers import HfArgumentParser, set_seed

from hf_absa import ABSAPipeline, ABSATrainer, ABSATrainingArguments, IMKTNConfig, IMKTNForABSA, InputError
from hf_absa.data.labelled import read_labelled
from hf_absa.data.pooling import HeldOut
from hf_absa.data.tables import read_reviews
from hf_absa.hub.facts import Result, read_facts
from hf_absa.inference.loading import load_pipeline
from hf_absa.records import Record
from hf_absa.training.calibration import calibrate
from hf_absa.training.dev_split import split_by_review, without_held_out
from hf_absa.training.distillation import (
    distillation_schedule,
    finish_on_human_labels,
    keep_lowest_layers,
    model_labelled,
    unseen_sentences,
    without_dropout,
)
from hf_absa.training.experiment import ModelArguments, leave_ranks, load_model, resume_point
from hf_absa.training.recipes import LIGHT_IMKTN
from hf_absa.training.run_facts import describe_data

PUBLIC_TEACHER = "runs/teacher"


@dataclass
class Arguments(ModelArguments):
    """The student (`model_name_or_path`), the teacher and the data."""

    teacher: str = field(default=PUBLIC_TEACHER, metadata={"help": "A checkpoint; the default is trained if missing."})
    unlabelled: str | None = field(default=None, metadata={"help": "A file of reviews; default: Yelp and Amazon."})
    max_sentences: int | None = field(default=None, metadata={"help": "Label only a random sample of this many."})
    text_column: str | None = field(default=None, metadata={"help": "Its column of reviews, if that is not clear."})
    labelled: str | None = field(default=None, metadata={"help": "Human labels; default: the public corpora."})
    dev: str | None = field(default=None, metadata={"help": "The teacher's dev labels; default: a fifth of those."})
    layers: int | None = field(default=None, metadata={"help": "The lowest to keep; default: 4 of MiniLM's, else all."})

    def __post_init__(self) -> None:
        if self.layers is None and self.model_name_or_path == ModelArguments.model_name_or_path:
            self.layers = 4


def read_labels(path: str) -> list[Record]:
    """Read a labelled file that must have no faults."""
    labelled = read_labelled(path)
    labelled.raise_for_problems(path)
    return labelled.records


def load_data(options: Arguments) -> tuple[list[Record], list[Record], list[Record]]:
    """Return the human labels, the dev records, and the sentences for the teacher to label."""
    human = read_labels(options.labelled) if options.labelled else public_data.semeval_style()
    if options.dev:
        dev = read_labels(options.dev)
    elif options.labelled:
        human, dev = split_by_review(human, 0.2, 0)
    else:
        dev = public_data.dev_records()
    if options.unlabelled:
        held_out = HeldOut(record["text"] for record in dev)
        raw = unseen_sentences(read_reviews(options.unlabelled, options.text_column), held_out)
    else:
        raw = without_held_out(public_data.raw_sentences(), dev)
    if options.max_sentences is not None and options.max_sentences < len(raw):
        raw = random.Random(0).sample(raw, options.max_sentences)
    return without_held_out(human, dev), dev, raw


def main() -> None:
    """Label, train, calibrate and save."""
    parser = HfArgumentParser((Arguments, ABSATrainingArguments), description=__doc__)
    parser.set_defaults(
        output_dir="runs/student",
        num_train_epochs=5,
        learning_rate=3e-4,
        head_learning_rate=1e-3,
        per_device_train_batch_size=64,
        warmup_steps=0.05,
        weight_decay=0.01,
    )
    options, args = parser.parse_args_into_dataclasses()
    if options.teacher == PUBLIC_TEACHER and not Path(PUBLIC_TEACHER, "config.json").exists():
        train_teacher.main(["--output_dir", PUBLIC_TEACHER])

    with args.main_process_first():
        human, dev, raw = load_data(options)
        by_teacher = model_labelled(load_pipeline(options.teacher), raw, Path(args.output_dir, "model-labelled"))
    set_seed(args.seed)
    model, tokenizer = load_model(
        IMKTNForABSA, options.model_name_or_path, options.model_settings(IMKTNConfig), LIGHT_IMKTN
    )
    if options.layers is not None:
        keep_lowest_layers(model, options.layers)
    schedule = distillation_schedule(human, by_teacher, args.num_train_epochs, args.seed)
    trainer = ABSATrainer(model, args, processing_class=tokenizer, schedule=schedule, eval_dataset=dev)
    with without_dropout(model):
        trainer.train(resume_point(args, options))
    last_labels = human if options.labelled else without_held_out(public_data.semeval(), dev)
    finish_on_human_labels(trainer, last_labels)

    targetless = dev if options.labelled or options.dev else public_data.targetless_dev_records()
    calibrate(ABSAPipeline(model, tokenizer, "torch", device=model.device), dev, targetless)
    scores = trainer.evaluate()
    trainer.log_metrics("eval", scores)
    taught = [replace(data, note="model-labelled by the teacher") for data in describe_data(by_teacher)]
    teachers = [replace(data, note="the teacher's training data") for data in read_facts(options.teacher).datasets]
    trainer.save_model(
        datasets=describe_data(human + last_labels) + taught + teachers,
        results=[Result("Dev set", "validation", scores)],
        command=["python", "examples/distill.py", *sys.argv[1:]],
    )
    leave_ranks()


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
