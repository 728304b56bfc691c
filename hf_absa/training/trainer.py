"""`ABSATrainer`."""

import contextlib
import copy
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from accelerate.utils import DistributedType, gather_object
from torch import Tensor, nn
from torch.utils.data import SequentialSampler
from transformers import PreTrainedTokenizerBase, Trainer, TrainerCallback, TrainerControl, TrainerState
from transformers.trainer_utils import IntervalStrategy, PredictionOutput, TrainOutput

from hf_absa.errors import InputError
from hf_absa.inference.evaluation import predict_for_scoring
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.inference.runtimes.pytorch import TorchRuntime
from hf_absa.metrics import score_records
from hf_absa.models.base import ABSAModel
from hf_absa.models.imktn import IMKTNForABSA
from hf_absa.records import LAYERS, Record, annotated_layers
from hf_absa.training.arguments import ABSATrainingArguments
from hf_absa.training.checkpoints import last_checkpoint
from hf_absa.training.collator import Collator
from hf_absa.training.encoding.phases import PhaseEncoder
from hf_absa.training.maml import adapted_loss
from hf_absa.training.plan import Plan, Step, epoch_steps, view_steps
from hf_absa.training.schedules import Phase, imktn_schedule, mvt_schedule
from hf_absa.training.sharing import SharingMixin


class ABSATrainer(SharingMixin, Trainer):
    """Trains either model class on records, through a schedule of phases.

    Args:
        model: An `IMKTNForABSA` or a `BertForTOWEMRC`.
        args: The settings.
        train_dataset: Records with findings.
        eval_dataset: Records on which the pipeline is scored, to choose the best checkpoint.
        processing_class: The model's tokenizer.
        document_dataset: Rated reviews for IMKTN's document tasks, with `stars` and `domain` under `meta`.
        schedule: Phases to run in place of the model's paper's; they bring their own records.
        **kwargs: Other arguments of `Trainer`.
    """

    def __init__(
        self,
        model: ABSAModel,
        args: ABSATrainingArguments | None = None,
        *,
        processing_class: PreTrainedTokenizerBase,
        train_dataset: Sequence[Record] | None = None,
        eval_dataset: Sequence[Record] | None = None,
        document_dataset: Sequence[Record] | None = None,
        schedule: Sequence[Phase] | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(args, ABSATrainingArguments | None):
            raise InputError(f"args must be ABSATrainingArguments, not {type(args).__name__}.")
        args = copy.copy(args) if args else ABSATrainingArguments()
        if eval_dataset is None:
            args.eval_strategy, args.load_best_model_at_end = IntervalStrategy.NO, False
        if schedule is None and train_dataset is not None:
            is_imktn = isinstance(model, IMKTNForABSA)
            schedule = (
                imktn_schedule(args, train_dataset, document_dataset) if is_imktn else mvt_schedule(args, train_dataset)
            )
        self.schedule = list(schedule or [])
        kwargs.setdefault("data_collator", Collator(processing_class.pad_token_id or 0))
        super().__init__(
            model,
            args,
            train_dataset=train_dataset,
            eval_dataset=eval_dataset,
            processing_class=processing_class,
            **kwargs,
        )
        # The models return means, which the base class must divide by the accumulation steps.
        self.loss_is_scaled_for_ga = False
        self._epoch_ends = _EpochEnds()
        self.add_callback(self._epoch_ends)
        if any(phase.objective == "views" for phase in self.schedule) and args.mvt_method != "multitask":
            self._refuse_what_corrupts_maml()

    def train(self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any) -> TrainOutput:
        """Run the schedule. `resume_from_checkpoint=True` goes on from the last complete checkpoint."""
        if resume_from_checkpoint is True:
            resume_from_checkpoint = last_checkpoint(self.args.output_dir)
            if resume_from_checkpoint is None:
                raise InputError(f"{self.args.output_dir} holds no complete checkpoint to resume from.")
        self._note_trained_layers()
        with self._fastest_attention():
            return super().train(resume_from_checkpoint, *args, **kwargs)

    @contextlib.contextmanager
    def _fastest_attention(self) -> Iterator[None]:
        """On a CPU, the fused kernel's backward pass makes a step on sentences half as long again."""
        encoder = self.model.encoder
        with contextlib.ExitStack() as restore:
            if self.args.use_cpu and encoder.config._attn_implementation == "sdpa":
                encoder.set_attn_implementation("eager")
                restore.callback(encoder.set_attn_implementation, "sdpa")
            yield

    def _note_trained_layers(self) -> None:
        config = self.model.config
        # A loaded checkpoint that lists no layers counts as trained on all of them.
        if isinstance(self.model, IMKTNForABSA) and (config.trained_layers is not None or not config.name_or_path):
            datasets = {id(phase.records): phase.records for phase in self.schedule if phase.objective == "findings"}
            labelled = {layer for records in datasets.values() for one in records for layer in annotated_layers(one)}
            config.trained_layers = [layer for layer in LAYERS if layer in labelled.union(config.trained_layers or ())]

    def get_train_dataloader(self) -> torch.utils.data.DataLoader:
        plan = Plan(list(self._plan_steps()))
        self._epoch_ends.steps = {number for number, step in enumerate(plan.steps, 1) if step.ends_epoch}
        return self._get_dataloader(plan, "Training", self._train_batch_size, SequentialSampler, is_training=True)

    def set_initial_training_values(self, args: ABSATrainingArguments, dataloader: Any) -> tuple:
        # The schedule has already spent `num_train_epochs`: to the base class, it is one epoch.
        once = copy.copy(args)
        once.num_train_epochs = 1
        once.max_steps = min(args.max_steps, len(dataloader) // args.gradient_accumulation_steps)
        return super().set_initial_training_values(once, dataloader)

    def _plan_steps(self) -> Iterator[Step]:
        args = self.args
        encoder = PhaseEncoder(self.model.config, self.processing_class, args)
        batch_size = self.get_total_train_batch_size(args)
        for number, phase in enumerate(self.schedule):
            rng = np.random.default_rng([args.seed if args.data_seed is None else args.data_seed, number])
            if phase.objective == "views":
                support_size = 0 if args.mvt_method == "multitask" else args.support_batch_size
                yield from view_steps(encoder.views(phase), phase.steps, batch_size, support_size, rng)
            else:
                yield from epoch_steps(phase.objective, encoder.examples(phase), phase.epochs, batch_size, rng)

    def create_optimizer(self, model: nn.Module | None = None) -> torch.optim.Optimizer:
        is_new = self.optimizer is None
        optimizer = super().create_optimizer(model)
        if is_new and self.args.head_learning_rate is not None:
            in_encoder = set(self.model.encoder.parameters())
            for group in list(optimizer.param_groups):
                heads = [parameter for parameter in group["params"] if parameter not in in_encoder]
                group["params"] = [parameter for parameter in group["params"] if parameter in in_encoder]
                optimizer.add_param_group({**group, "params": heads, "lr": self.args.head_learning_rate})
        return optimizer

    def training_step(self, model: nn.Module, inputs: dict[str, Any], num_items_in_batch: Any = None) -> Tensor:
        if "views" not in inputs:
            return super().training_step(model, inputs)
        # A backward pass for each view keeps one graph in memory, and gives DDP one forward pass for each backward.
        episodes = list(inputs["views"].values())
        losses = []
        for episode in episodes:
            with contextlib.nullcontext() if episode is episodes[-1] else self.accelerator.no_sync(model):
                losses.append(super().training_step(model, episode | {"weight": 1 / len(episodes)}))
        return torch.stack(losses).sum()

    def compute_loss(self, model: nn.Module, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if "query" not in inputs:
            return super().compute_loss(model, inputs, *args, **kwargs)
        if "support" not in inputs:
            return inputs["weight"] * model(**inputs["query"]).loss
        rate, second_order = self.args.inner_learning_rate, self.args.mvt_method == "maml"
        return inputs["weight"] * adapted_loss(
            model, self.model, inputs["support"], inputs["query"], rate, second_order
        )

    def _refuse_what_corrupts_maml(self) -> None:
        args, accelerator = self.args, self.accelerator
        unsafe = {
            "activation checkpointing, which recomputes with the unadapted weights": args.activation_checkpointing
            or self.model.is_activation_checkpointing,
            "fp16, whose loss scaling misses the inner step (use bf16)": accelerator.mixed_precision == "fp16",
            "ddp_find_unused_parameters=False": args.ddp_find_unused_parameters is False,
            "torch_compile, which has no second derivative": args.torch_compile,
            "DataParallel (start one process for each GPU with `accelerate launch`)": args.n_gpu > 1,
            "sharded weights": accelerator.distributed_type in (DistributedType.FSDP, DistributedType.DEEPSPEED),
        }
        for setting, is_on in unsafe.items():
            if is_on:
                raise InputError(
                    f"MAML gives wrong gradients with {setting}: turn it off, or use mvt_method multitask."
                )

    def evaluate(
        self, eval_dataset: Sequence[Record] | None = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Score the pipeline on the dev set, or on the given records, and log the result."""
        records = self.eval_dataset if eval_dataset is None else eval_dataset
        if records is None:
            raise InputError("There is no eval_dataset to evaluate on.")
        metrics = self.predict(records, metric_key_prefix=metric_key_prefix).metrics
        self.log(dict(metrics))
        self.control: TrainerControl = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def predict(
        self, test_dataset: Sequence[Record], ignore_keys: Any = None, metric_key_prefix: str = "test"
    ) -> PredictionOutput:
        """Return each record's findings, and their scores. Ranks divide the records, so each counts once."""
        started, records = time.perf_counter(), list(test_dataset)
        autocast = {"bf16": torch.bfloat16, "fp16": torch.float16}.get(self.accelerator.mixed_precision)
        runtime = TorchRuntime(self.model, autocast)
        absa = ABSAPipeline(self.model, self.processing_class, runtime, device=self.model.device)
        rank, ranks = self.args.process_index, self.args.world_size
        own = records[len(records) * rank // ranks : len(records) * (rank + 1) // ranks]
        found, for_given = predict_for_scoring(absa, own)
        found, for_given = gather_object(found), gather_object(for_given or [[] for _ in own])

        scores: dict[str, float] = score_records(records, found, for_given)
        scores["f1"] = next((scores[name] for name in self._deciding_scores() if name in scores), 0.0)
        scores |= {"samples": len(found), "runtime": round(time.perf_counter() - started, 2)}
        return PredictionOutput(found, None, {f"{metric_key_prefix}_{name}": value for name, value in scores.items()})

    def _deciding_scores(self) -> list[str]:
        """Name the scores that may choose the best checkpoint, the most complete first."""
        if not isinstance(self.model, IMKTNForABSA):
            return ["towe_f1", "aspect_f1"]
        if "links" in self.model.config.reported_layers:
            return ["triplet_f1", "absa_f1", "pair_f1", "aspect_f1", "opinion_f1"]
        return ["absa_f1", "aspect_f1", "opinion_f1"]


class _EpochEnds(TrainerCallback):
    """Makes the strategy `epoch` mean the schedule's epochs, and not the base class's single one."""

    def __init__(self) -> None:
        self.steps: set[int] = set()

    def on_step_end(self, args: ABSATrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if state.global_step in self.steps:
            control.should_log |= args.logging_strategy == "epoch"
            control.should_evaluate |= args.eval_strategy == "epoch"
            control.should_save |= args.save_strategy == "epoch"

    def on_epoch_end(self, args: ABSATrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if state.global_step in self.steps:
            control.should_evaluate = control.should_save = False
