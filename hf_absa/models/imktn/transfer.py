"""Aspect-level knowledge transfer: the three routing blocks, and the paper's three alternatives to them."""

import torch
from torch import Tensor, nn

from hf_absa.models.imktn.configuration import ASPECT_TASKS, IMKTNConfig
from hf_absa.models.imktn.routing import route

ByRoute = dict[str, Tensor]


class Transfer(nn.Module):
    """Carries each task's states to the two other tasks. This base class is `concat`: it hands them over unchanged."""

    def __init__(self, config: IMKTNConfig) -> None:
        super().__init__()
        self.routes = {
            f"{source}_to_{target}": (source, target)
            for target in ASPECT_TASKS
            for source in ASPECT_TASKS
            if source != target and source in config.transfer_from
        }
        self.size = config.task_size if config.transfer == "concat" else config.capsule_size

    def routes_to(self, task: str) -> list[str]:
        return [name for name, (_, target) in self.routes.items() if target == task]

    def forward(self, states: dict[str, Tensor], mask: Tensor | None) -> tuple[ByRoute, ByRoute]:
        """Return the vectors `(batch, tokens, size)` that each route delivers, and its coupling coefficients if any."""
        return {name: self.carry(name, states[s], states[t], mask) for name, (s, t) in self.routes.items()}, {}

    def carry(self, name: str, source: Tensor, target: Tensor, mask: Tensor | None) -> Tensor:
        return source


class RoutingTransfer(Transfer):
    """The routing blocks. Their routes have separate weights and run as one batch."""

    def __init__(self, config: IMKTNConfig) -> None:
        super().__init__(config)
        self.iterations = config.routing_iterations
        self.position_scale = 1 / config.task_size if config.position_term == "scaled" else 1.0
        self.votes = nn.ModuleDict({name: nn.Linear(config.task_size, self.size, bias=False) for name in self.routes})

    def forward(self, states: dict[str, Tensor], mask: Tensor | None) -> tuple[ByRoute, ByRoute]:
        if not self.routes:
            return {}, {}
        sources = {name: states[source] for name, (source, _) in self.routes.items()}
        content = torch.stack([self.votes[name](source) for name, source in sources.items()], 1)
        gain = torch.stack([source.sum(-1, keepdim=True) for source in sources.values()], 1) * self.position_scale
        # Positions and agreement need more digits than bf16 has.
        precise = torch.promote_types(content.dtype, torch.float32)
        with torch.autocast(content.device.type, enabled=False):
            routed, couplings = route(content.to(precise), gain.to(precise), mask, self.iterations)
        return (
            dict(zip(self.routes, routed.to(content.dtype).unbind(1), strict=True)),
            dict(zip(self.routes, couplings.unbind(1), strict=True)),
        )


class LSTMTransfer(Transfer):
    """An LSTM reads the source task's states from left to right."""

    def __init__(self, config: IMKTNConfig) -> None:
        super().__init__(config)
        self.readers = nn.ModuleDict(
            {name: nn.LSTM(config.task_size, self.size, batch_first=True) for name in self.routes}
        )

    def carry(self, name: str, source: Tensor, target: Tensor, mask: Tensor | None) -> Tensor:
        return self.readers[name](source)[0]


class AttentionTransfer(Transfer):
    """Each target token attends to the source task's states."""

    def __init__(self, config: IMKTNConfig) -> None:
        super().__init__(config)
        self.queries = nn.ModuleDict({name: nn.Linear(config.task_size, self.size) for name in self.routes})
        self.values = nn.ModuleDict({name: nn.Linear(config.task_size, self.size) for name in self.routes})

    def carry(self, name: str, source: Tensor, target: Tensor, mask: Tensor | None) -> Tensor:
        values = self.values[name](source)
        scores = self.queries[name](target) @ values.transpose(-1, -2) / self.size**0.5
        if mask is not None:
            scores = scores.masked_fill(~mask.unsqueeze(1), -torch.inf)
        return scores.softmax(-1) @ values


TRANSFERS = {"routing": RoutingTransfer, "concat": Transfer, "lstm": LSTMTransfer, "attention": AttentionTransfer}
