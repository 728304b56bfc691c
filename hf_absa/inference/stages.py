"""The parts of each model that inference runs, as modules from tensors to tensors. Every runtime is made from these."""

import torch
from torch import Tensor, nn

from hf_absa.models.base import ABSAModel
from hf_absa.models.imktn import IMKTNForABSA
from hf_absa.models.imktn.configuration import ASPECT_TASKS


class Stage(nn.Module):
    """One graph. `inputs` names each input's axes; a number is an axis of fixed size."""

    inputs: dict[str, tuple[str | int, ...]]
    outputs: tuple[str, ...]

    def __init__(self, model: ABSAModel) -> None:
        super().__init__()
        self.model = model
        self.training = model.training

    def example(self) -> tuple[Tensor, ...]:
        """Return inputs to trace with."""
        return tuple(torch.ones(3, 7, dtype=torch.long) for _ in self.inputs)


class IMKTNTagger(Stage):
    """Gives `(batch, task, tokens, 3)` probabilities of AE, OE and SC, and the states that the link head reads."""

    inputs = {"input_ids": ("batch", "tokens")}
    outputs = ("probabilities", "states")

    def forward(self, input_ids: Tensor) -> tuple[Tensor, Tensor]:
        states = self.model.encode(input_ids, None)
        logits, _ = self.model.run_tasks(states, None)
        return torch.stack([logits[task] for task in ASPECT_TASKS], 1).float().softmax(-1), states


class IMKTNLinker(Stage):
    """Gives the link head's `(pairs, 4)` probabilities."""

    inputs = {"states": ("batch", "tokens", -1), "pairs": ("pairs", 5)}
    outputs = ("probabilities",)

    def forward(self, states: Tensor, pairs: Tensor) -> tuple[Tensor]:
        return (self.model.link_head(states, pairs).float().softmax(-1),)

    def example(self) -> tuple[Tensor, ...]:
        return torch.ones(3, 7, self.model.encoder.config.hidden_size), torch.ones(6, 5, dtype=torch.long)


class AnswerTagger(Stage):
    """Gives `(batch, tokens, 3)` probabilities of the answer's tags."""

    inputs = {"input_ids": ("batch", "tokens"), "token_type_ids": ("batch", "tokens")}
    outputs = ("probabilities",)

    def forward(self, input_ids: Tensor, token_type_ids: Tensor) -> tuple[Tensor]:
        states = self.model.encode(input_ids, None, token_type_ids)
        return (self.model.tagger(states).float().softmax(-1),)


def stages_of(model: ABSAModel) -> dict[str, Stage]:
    """Return a model's stages by name. None takes a mask, because inference never pads."""
    if not isinstance(model, IMKTNForABSA):
        return {"tag": AnswerTagger(model)}
    return {"tag": IMKTNTagger(model)} | ({"link": IMKTNLinker(model)} if model.config.link_head else {})
