"""Arguments of `ABSATrainer`."""

import os
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import TrainingArguments

from hf_absa.errors import InputError

VIEWS = ("towe", "oate", "prc")
MVT_METHODS = ("maml", "first_order", "multitask")


def _option(default: Any, text: str, **metadata: Any) -> Any:
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata={"help": text, **metadata})
    return field(default=default, metadata={"help": text, **metadata})


@dataclass
class ABSATrainingArguments(TrainingArguments):
    """`TrainingArguments` with the two papers' schedules.

    `num_train_epochs` counts the epochs on aspect-level labels (for MRC-MVT, of fine-tuning); the other phases come on
    top. The strategy `epoch` means after each of those epochs, and after multiview training.
    """

    # Other defaults than the base class has.
    learning_rate: float = _option(1e-4, "Peak learning rate.")
    per_device_train_batch_size: int = _option(32, "Examples on each device in each step.")
    eval_strategy: str = _option("epoch", "When to score the dev set: epoch, steps or no.")
    save_strategy: str = _option("epoch", "When to save a checkpoint: epoch, steps, best or no.")
    save_total_limit: int | None = _option(2, "Checkpoints to keep; the best one always stays.")
    load_best_model_at_end: bool | None = _option(None, "Default: yes, if each evaluation comes with a checkpoint.")
    metric_for_best_model: str | None = _option("f1", "`f1` is the most complete F1 that the dev set supports.")
    bf16: bool | None = _option(None, "Default: as `accelerate launch` says, or else where the hardware has bf16.")
    use_cpu: bool = _option(False, "Train on the CPU even if there is a GPU.")
    remove_unused_columns: bool = _option(False, "The trainer reads records itself.")

    head_learning_rate: float | None = _option(None, "Peak learning rate outside the encoder; default: the same.")

    # IMKTN
    document_pretraining_epochs: int = _option(5, "Epochs on documents before any on aspects.")
    aspect_epochs_per_turn: int = _option(2, "Aspect epochs between document epochs.")
    document_epochs_per_turn: int = _option(1, "Document epochs between turns of aspect epochs.")
    max_document_tokens: int = _option(256, "The document tasks read this many tokens of a review.")

    # MRC-MVT
    mvt_steps: int = _option(100, "Steps of multiview training before fine-tuning; 0 for none.")
    mvt_method: str = _option("maml", "Second-order MAML, first-order MAML, or plain multi-task.", choices=MVT_METHODS)
    views: list[str] = _option(list(VIEWS), "The views of multiview training.", choices=VIEWS)
    inner_learning_rate: float = _option(1e-3, "Size of MAML's step on the support batch.")
    support_batch_size: int = _option(16, "Support examples for each view in each step, the same on every device.")
    aspect_questions: bool = _option(True, "Whether fine-tuning also teaches aspect extraction, which raw text needs.")

    def __post_init__(self) -> None:
        if self.mvt_method not in MVT_METHODS:
            raise InputError(f"mvt_method is {self.mvt_method!r}, but must be one of {', '.join(MVT_METHODS)}.")
        if unknown := set(self.views) - set(VIEWS):
            raise InputError(f"There is no view {min(unknown)!r}: the views are {', '.join(VIEWS)}.")
        if min(self.aspect_epochs_per_turn, self.support_batch_size) < 1:
            raise InputError("aspect_epochs_per_turn and support_batch_size must be at least 1.")
        if self.load_best_model_at_end is None:
            self.load_best_model_at_end = self.eval_strategy != "no" and self.save_strategy in (
                self.eval_strategy,
                "best",
            )
        has_accelerator = torch.accelerator.is_available() and not self.use_cpu
        if not has_accelerator:
            # Without this, ranks on CPUs would each train alone.
            self.use_cpu = True
        if self.bf16 is None:
            self.bf16 = not self.fp16 and _default_to_bf16(has_accelerator)
        super().__post_init__()


def _default_to_bf16(has_accelerator: bool) -> bool:
    if launched_with := os.environ.get("ACCELERATE_MIXED_PRECISION"):
        return launched_with == "bf16"
    if has_accelerator:
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
