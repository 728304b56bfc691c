"""What the Hub tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import tiny

CHECKPOINTS = Path(__file__).with_name("checkpoints")
STORED = ["imktn", "imktn-cnn", "towe-mrc"]
REVIEW = "A tasty soup, but the keyboard is not good."


def train(model, tokenizer, folder, records=None, dev=None, **arguments):
    """Return a trainer that has run; with the default arguments, long enough to learn the tiny records."""
    from hf_absa import ABSATrainer, ABSATrainingArguments

    defaults = {"num_train_epochs": 40, "learning_rate": 1e-2, "bf16": False, "disable_tqdm": True, "mvt_steps": 0}
    args = ABSATrainingArguments(str(folder), **defaults | ({} if dev else {"save_strategy": "no"}) | arguments)
    records = records or tiny.records()
    trainer = ABSATrainer(model, args, processing_class=tokenizer, train_dataset=records, eval_dataset=dev)
    trainer.train()
    return trainer


def triplets(findings):
    return [(*(one[key] and one[key]["text"] for key in ("aspect", "opinion")), one["sentiment"]) for one in findings]


def fresh_python(code, *arguments, cwd, **environment):
    """Run code in a new process, and return the JSON on its last line."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])
