"""Trains the bundled model's teacher on the public human labels. Run it again to resume."""

import argparse
import random

from public_data import dev_records, other_conventions, product_aspects, semeval_style, targetless_dev_records
from transformers import set_seed

from hf_absa import ABSAPipeline, ABSATrainer, ABSATrainingArguments, IMKTNForABSA, Phase
from hf_absa.training.augmentation import as_typed
from hf_absa.training.calibration import calibrate
from hf_absa.training.checkpoints import last_checkpoint
from hf_absa.training.experiment import load_model
from hf_absa.training.recipes import LIGHT_IMKTN

PRODUCTS_PER_EPOCH = 400


def main(argv: list[str] | None = None) -> None:
    """Train for one epoch on every corpus, then on SemEval's convention, with a few product aspects."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="FacebookAI/roberta-large", help="Or a teacher to go on from.")
    parser.add_argument("--output_dir", default="runs/teacher")
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--other_sentences", type=int, default=6000, help="How many from the other conventions.")
    parser.add_argument("--frozen_layers", type=int, default=6, help="The lowest layers, which are not trained.")
    parser.add_argument("--learning_rate", type=float, default=3e-5)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(argv)

    set_seed(options.seed)
    rng = random.Random(options.seed)
    others = other_conventions()
    rng.shuffle(others)
    schedule = [Phase("findings", as_typed(others[: options.other_sentences] + semeval_style(), rng))]
    products = product_aspects()
    for _ in range(options.epochs):
        schedule.append(Phase("findings", as_typed(semeval_style() + rng.sample(products, PRODUCTS_PER_EPOCH), rng)))
    model, tokenizer = load_model(IMKTNForABSA, options.encoder, {}, LIGHT_IMKTN)
    model.encoder.embeddings.requires_grad_(False)
    model.encoder.encoder.layer[: options.frozen_layers].requires_grad_(False)
    args = ABSATrainingArguments(
        options.output_dir,
        learning_rate=options.learning_rate,
        head_learning_rate=5e-4,
        warmup_steps=0.06,
        weight_decay=0.01,
        seed=options.seed,
        logging_steps=25,
    )
    trainer = ABSATrainer(model, args, processing_class=tokenizer, schedule=schedule, eval_dataset=dev_records())
    trainer.train(last_checkpoint(options.output_dir))
    calibrate(ABSAPipeline(model, tokenizer), dev_records(), targetless_dev_records())
    trainer.save_model()


if __name__ == "__main__":
    main()
