"""Trains MRC-MVT (Zhang et al., 2021): MAML over three views, then fine-tuning on TOWE.

    python examples/train_mvt.py --dataset_config_name 14res --output_dir runs/mvt-14res
    accelerate launch --config_file examples/accelerate/multi_gpu.yaml examples/train_mvt.py

It takes every flag of `ABSATrainingArguments`. Run the same command again to resume. The paper's ablations:
`--mvt_method multitask`, `--num_train_epochs 0`, `--mvt_steps 0`, `--views towe oate`.
"""

import sys
from dataclasses import dataclass

from transformers import HfArgumentParser, set_seed

from hf_absa import ABSATrainer, ABSATrainingArguments, BertForTOWEMRC, InputError, TOWEMRCConfig
from hf_absa.training.experiment import ExperimentArguments, leave_ranks, load_model, run_experiment


@dataclass
class Arguments(ExperimentArguments):
    """The encoder and the corpus."""

    dataset_name: str = "towe"


def main() -> None:
    """Train, score on dev and test, and save."""
    parser = HfArgumentParser((Arguments, ABSATrainingArguments), description=__doc__)
    parser.set_defaults(output_dir="runs/mvt", num_train_epochs=6, warmup_steps=100, weight_decay=0.01)
    experiment, args = parser.parse_args_into_dataclasses()

    with args.main_process_first():
        train, dev, test = experiment.load_splits()
    set_seed(args.seed)
    model, tokenizer = load_model(
        BertForTOWEMRC, experiment.model_name_or_path, experiment.model_settings(TOWEMRCConfig)
    )
    trainer = ABSATrainer(model, args, processing_class=tokenizer, train_dataset=train, eval_dataset=dev)
    trainer.log_metrics("all", run_experiment(trainer, experiment, test))
    leave_ranks()


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
