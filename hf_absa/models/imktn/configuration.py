"""Settings of IMKTN."""

from dataclasses import field
from typing import Any

from hf_absa.errors import InputError
from hf_absa.models.base import ABSAConfig
from hf_absa.records import LAYERS, SENTIMENTS

ASPECT_TASKS = ("ae", "oe", "sc")
DOCUMENT_TASKS = ("ddc", "dsc")
TASKS = ASPECT_TASKS + DOCUMENT_TASKS

TOKEN_LABELS = ("O", *(f"{tag}-{sentiment}" for tag in "BI" for sentiment in SENTIMENTS))
PAPER_TASK_LAYERS = {"ae": 2, "oe": 2, "sc": 1, "ddc": 1, "dsc": 1}
CHOICES = {
    "transfer": ("routing", "concat", "lstm", "attention"),
    "position_term": ("scaled", "literal"),
    "document_transfer": ("fine", "coarse"),
    "document_attention": ("softmax", "sigmoid"),
}


class IMKTNConfig(ABSAConfig):
    """Settings of `IMKTNForABSA`. The defaults are the paper's, on its CNN encoder.

    The five tasks are aspect extraction (`ae`), opinion extraction (`oe`), aspect sentiment (`sc`), document domain
    (`ddc`) and document sentiment (`dsc`).

    Args:
        task_size: Filters in each task layer.
        task_kernel_size: Their width in tokens, an odd number.
        task_layers: CNN layers for each task; tasks left out keep the paper's number.
        dropout: Applied to the shared features and after each task layer.
        rounds: The paper's `T`: extra rounds of transfer, so 0 is one pass.
        transfer_from: The tasks whose knowledge reaches the others. Leave one out to ablate it.
        transfer: How aspect-level knowledge travels: `routing`, `concat`, `lstm` or `attention`.
        capsule_size: Size of a transferred vector.
        routing_iterations: The paper's `iter`.
        position_term: `scaled` divides routing's position term by `task_size`; `literal` lets it drown the content.
        document_transfer: `fine` sends domain to AE and OE and sentiment to SC; `coarse` sends both to all three.
        document_attention: What is passed on of a document attention score: its `softmax`, or its `sigmoid`.
        domains: The labels of the domain task.
        link_head: Whether to add the head that pairs aspects with opinions. It is not in the paper.
        link_size: Width of that head.
        link_decoys: In training, that head also learns to refuse this many of each tagger's likeliest wrong spans.
        loss_weights: Weight of each task's loss and of `link`; 1 where left out.
        trained_layers: The record layers that training has labelled so far, kept by `ABSATrainer`. The pipeline
            reports no others, since an untrained head answers at random. None stands for all.
    """

    model_type = "imktn"
    default_encoder_type = "word-cnn"

    task_size: int = 300
    task_kernel_size: int = 5
    task_layers: dict[str, int] = field(default_factory=dict)
    dropout: float = 0.5
    rounds: int = 1
    transfer_from: list[str] = field(default_factory=lambda: list(TASKS))
    transfer: str = "routing"
    capsule_size: int = 200
    routing_iterations: int = 3
    position_term: str = "scaled"
    document_transfer: str = "fine"
    document_attention: str = "softmax"
    domains: list[str] = field(default_factory=lambda: ["restaurant", "electronics"])
    link_head: bool = False
    link_size: int = 256
    link_decoys: int = 2
    loss_weights: dict[str, float] = field(default_factory=dict)
    trained_layers: list[str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        self.task_layers = PAPER_TASK_LAYERS | self.task_layers
        self.loss_weights = dict.fromkeys((*TASKS, "link"), 1.0) | self.loss_weights
        self.id2label = dict(enumerate(TOKEN_LABELS))
        self.label2id = {label: index for index, label in enumerate(TOKEN_LABELS)}
        self._check()
        super().__post_init__(**kwargs)

    @property
    def reported_layers(self) -> list[str]:
        """The layers of a record that this model fills."""
        layers = LAYERS if self.trained_layers is None else self.trained_layers
        return [layer for layer in layers if self.link_head or layer != "links"]

    def _check(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is {getattr(self, name)!r}, but must be one of {', '.join(choices)}.")
        if unknown := {*self.transfer_from, *self.task_layers, *self.loss_weights.keys() - {"link"}} - set(TASKS):
            raise InputError(f"There is no task {min(unknown)!r}: the tasks are {', '.join(TASKS)}.")
        if self.task_kernel_size % 2 == 0:
            raise InputError(f"task_kernel_size is {self.task_kernel_size}, but must be odd.")
        if min(self.rounds, self.link_decoys) < 0 or self.routing_iterations < 1:
            raise InputError("rounds and link_decoys must be at least 0, and routing_iterations at least 1.")
