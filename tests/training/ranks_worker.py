"""Trains both schedules on tiny models, in one process or under `accelerate launch`.

Arguments: the output folder, then runs as `name`, `name:killed` or `name:resumed`.
"""

import json
import os
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from test_trainer import make_trainer
from tiny import documents, records, tiny_imktn, tiny_mrc
from transformers import TrainerCallback

from hf_absa.training.experiment import leave_ranks

RUNS = {
    "imktn": (tiny_imktn, {}),
    "maml": (tiny_mrc, {"mvt_method": "maml"}),
    "first_order": (tiny_mrc, {"mvt_method": "first_order"}),
    "multitask": (tiny_mrc, {"mvt_method": "multitask"}),
    "imktn_dropout": (lambda: tiny_imktn(dropout=0.2), {"bf16": True}),
    "maml_dropout": (lambda: tiny_mrc(dropout=0.2), {"bf16": True}),
}


class Kill(TrainerCallback):
    def on_step_begin(self, args, state, control, **_):
        if state.global_step == 3:
            os.kill(os.getpid(), signal.SIGKILL)


def train(name, folder, mode="whole"):
    make, settings = RUNS[name]
    ranks = int(os.environ.get("WORLD_SIZE", "1"))
    trainer = make_trainer(
        make(),
        folder / name,
        rated=documents(),
        per_device_train_batch_size=16 if ranks == 1 else 4,
        gradient_accumulation_steps=ranks,
        # Adam would turn rounding noise in a gradient of zero into a full step.
        adam_epsilon=1e-4,
        num_train_epochs=3,
        document_pretraining_epochs=2,
        mvt_steps=4,
        inner_learning_rate=0.05,
        save_strategy="steps",
        save_steps=2,
        **settings,
    )
    assert trainer.args.world_size == ranks
    if mode == "killed":
        trainer.add_callback(Kill)
    trainer.train(mode == "resumed")
    scores = trainer.evaluate(records()[:41])
    trainer.save_model()
    if trainer.is_world_process_zero():
        (folder / name / "scores.json").write_text(json.dumps(scores))


if __name__ == "__main__":
    for job in sys.argv[2:]:
        name, _, mode = job.partition(":")
        train(name, Path(sys.argv[1]), mode)
    leave_ranks()
