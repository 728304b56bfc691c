"""A progress bar for training that writes nothing to standard output."""

from typing import Any

from tqdm.auto import tqdm
from transformers import TrainerCallback, TrainerState


class ProgressBar(TrainerCallback):
    """Shows the steps done and the latest dev score."""

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._bar = tqdm(total=state.max_steps, desc="Training", unit=" steps", disable=None)

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self._bar.update()

    def on_evaluate(self, *_: Any, metrics: dict[str, float], **__: Any) -> None:
        self._bar.set_postfix_str(f"dev F1 {metrics['eval_f1']:.1%}")

    def on_train_end(self, *_: Any, **__: Any) -> None:
        self._bar.close()
