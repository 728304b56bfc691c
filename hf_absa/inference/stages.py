"""The parts of each model that inference runs, as modules from tensors to tensors. Every runtime is made from these."""

import torch
from torch import Tensor, nn

from hf_absa.models.base import ABSAModel
from hf_absa.models.imktn import IMKTNForABSA
from hf_absa.models.imktn.configuration import ASPECT_TASKS

Axes = dict[int, str]
_TOKENS: Axes = {0: "batch", 1: "tokens"}


class Stage(nn.Module):
    """One graph. `inputs` names each input's axes of free size."""

    inputs: dict[str, Axes]
    outputs: tuple[str, ...] = ("probabilities",)

    def __init__(self, model: ABSAModel, padded: bool = False) -> None:
        super().__init__()
        self.model = model
        self.training = model.training
        if padded:
            self.inputs = self.inputs | {"attention_mask": _TOKENS}

    def example(self, rows: int, length: int) -> dict[str, Tensor]:
        """Return seeded random inputs, to trace and to check with. A mask pads all rows but one."""
        random = torch.Generator().manual_seed(length)
        lengths = torch.linspace(length, (length + 1) // 2, rows).long()
        tokens = torch.arange(length).expand(rows, -1)
        inputs = {
            "input_ids": torch.randint(self.model.encoder.config.vocab_size, (rows, length), generator=random),
            "token_type_ids": (tokens > length // 3).long(),
            "attention_mask": (tokens < lengths.unsqueeze(-1)).long(),
            "states": torch.randn(rows, length, self.model.encoder.config.hidden_size, generator=random),
            "pairs": torch.stack(
                [torch.randint(end, (2 * rows,), generator=random) for end in (rows, *[length] * 4)], 1
            ),
        }
        return {name: inputs[name] for name in self.inputs}


class IMKTNTagger(Stage):
    """Gives `(batch, task, tokens, 3)` probabilities of AE, OE and SC, and the states that the link head reads."""

    inputs = {"input_ids": _TOKENS}
    outputs = ("probabilities", "states")

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        states = self.model.encode(input_ids, attention_mask)
        logits, _ = self.model.run_tasks(states, None if attention_mask is None else attention_mask.bool())
        return torch.stack([logits[task] for task in ASPECT_TASKS], 1).float().softmax(-1), states


class IMKTNLinker(Stage):
    """Gives the link head's `(pairs, 4)` probabilities."""

    inputs = {"states": _TOKENS, "pairs": {0: "pairs"}}

    def forward(self, states: Tensor, pairs: Tensor) -> tuple[Tensor]:
        return (self.model.link_head(states, pairs).float().softmax(-1),)


class AnswerTagger(Stage):
    """Gives `(batch, tokens, 3)` probabilities of the answer's tags."""

    inputs = {"input_ids": _TOKENS, "token_type_ids": _TOKENS}

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        states = self.model.encode(input_ids, attention_mask, token_type_ids)
        return (self.model.tagger(states).float().softmax(-1),)


def stages_of(model: ABSAModel, padded: bool = False) -> dict[str, Stage]:
    """Return a model's stages by name. Only exported graphs are `padded` and take a mask; ours need none."""
    if not isinstance(model, IMKTNForABSA):
        return {"tag": AnswerTagger(model, padded)}
    stages: dict[str, Stage] = {"tag": IMKTNTagger(model, padded)}
    return stages | {"link": IMKTNLinker(model)} if model.config.link_head else stages
