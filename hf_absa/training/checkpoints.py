"""Finds where an interrupted run can go on."""

import json
from pathlib import Path

from transformers.trainer import TRAINER_STATE_NAME


def last_checkpoint(output_dir: str | Path) -> str | None:
    """Return the latest complete checkpoint, or None. A run killed while saving leaves an incomplete one behind."""
    steps = {}
    # The state file is the last that `Trainer` writes.
    for state in Path(output_dir).glob(f"checkpoint-*/{TRAINER_STATE_NAME}"):
        try:
            steps[json.loads(state.read_bytes())["global_step"]] = str(state.parent)
        except json.JSONDecodeError:
            continue
    return steps[max(steps)] if steps else None
