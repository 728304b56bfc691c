"""Measures training. Run it on an idle machine.

python benchmarks/training.py throughput    # the TOWE phase against a plain Trainer
python benchmarks/training.py small-data    # `hf-absa train` on 300 sentences of a new domain
python benchmarks/training.py towe          # the example script's multiview recipe, scored on TOWE 14res
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from recording import record
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    Trainer,
    TrainingArguments,
)

from hf_absa import ABSATrainer, ABSATrainingArguments, BertForTOWEMRC, load_corpus
from hf_absa.inference.loading import load_pipeline
from hf_absa.metrics import score_records
from hf_absa.training.encoding.phases import PhaseEncoder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def throughput(folder: str) -> dict[str, float]:
    """Train one epoch on the same questions and sentences: at our defaults, and in fp32 with unsorted batches."""
    tokenizer, records = AutoTokenizer.from_pretrained(ENCODER), load_corpus("towe", "14res")["train"].to_list()
    common = {"output_dir": folder, "num_train_epochs": 1, "save_strategy": "no", "disable_tqdm": True}
    args = ABSATrainingArguments(**common, mvt_steps=0)
    ours = ABSATrainer(BertForTOWEMRC.from_encoder(ENCODER), args, processing_class=tokenizer, train_dataset=records)
    examples = PhaseEncoder(ours.model.config, tokenizer, args).examples(ours.schedule[0])
    plain = Trainer(
        AutoModelForTokenClassification.from_pretrained(ENCODER, num_labels=3),
        TrainingArguments(**common, per_device_train_batch_size=args.per_device_train_batch_size),
        DataCollatorForTokenClassification(tokenizer),
        [{name: example[name] for name in ("input_ids", "token_type_ids", "labels")} for example in examples],
    )
    speeds = {}
    for name, trainer in {"hf_absa": ours, "plain": plain}.items():
        started = time.perf_counter()
        trainer.train()
        speeds[f"{name}_examples_per_second"] = round(len(examples) / (time.perf_counter() - started), 1)
    ratio = speeds["hf_absa_examples_per_second"] / speeds["plain_examples_per_second"]
    return speeds | {"ratio": round(ratio, 2), "bf16": args.bf16}


def small_data(folder: str) -> dict[str, float]:
    """Run the command at its defaults on 300 random OATS Coursera training sentences; score on that dev split."""
    corpus, labels, model = load_corpus("oats", "coursera"), Path(folder, "labels.jsonl"), Path(folder, "model")
    labels.write_text(
        "".join(json.dumps(one) + "\n" for one in random.Random(0).sample(corpus["train"].to_list(), 300))
    )
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "hf_absa.cli", "train", labels, "-o", model], check=True)
    seconds = round(time.perf_counter() - started)
    dev = corpus["validation"].to_list()
    before, after = (score_records(dev, load_pipeline(name)([one["text"] for one in dev])) for name in (None, model))
    return {
        "seconds": seconds,
        "absa_f1_before": round(before["absa_f1"], 4),
        "absa_f1_after": round(after["absa_f1"], 4),
    }


def towe(folder: str) -> dict[str, float]:
    """Run `train_mvt.py` at its defaults, and leave the model in `runs/mvt-14res` for `speed.py` to time."""
    script, output = Path(__file__).parents[1] / "examples" / "train_mvt.py", Path("runs/mvt-14res").resolve()
    subprocess.run([sys.executable, script, "--output_dir", output], cwd=folder, check=True)
    results = json.loads((output / "all_results.json").read_bytes())
    return {name: round(value, 4) for name, value in results.items() if name.endswith("_f1")}


def main() -> None:
    """Measure and record."""
    measures = {"throughput": throughput, "small-data": small_data, "towe": towe}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    name = parser.parse_args().measure
    with tempfile.TemporaryDirectory() as folder:
        record(f"training-{name}", measures[name](folder))


if __name__ == "__main__":
    main()
