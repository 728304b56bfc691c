"""The loss of one view in multiview training: MAML (Finn et al., 2017), with each view as a task."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.attention import SDPBackend, sdpa_kernel

Batch = Mapping[str, Tensor]


def adapted_loss(
    wrapper: nn.Module, model: nn.Module, support: Batch, query: Batch, learning_rate: float, second_order: bool
) -> Tensor:
    """Return the loss on `query` after one gradient step on `support`.

    Args:
        wrapper: The model as the trainer runs it. The query pass must go through it, or ranks silently drift apart.
        model: The same model, unwrapped. The support pass must not trigger an exchange of gradients.
        support: The batch of the inner step.
        query: The batch that is scored after it.
        learning_rate: The size of the inner step.
        second_order: Whether the gradient flows through the inner step's own gradient.
    """
    parameters = {name: parameter for name, parameter in wrapper.named_parameters() if parameter.requires_grad}
    # The fused attention kernels have no second derivative.
    with sdpa_kernel(SDPBackend.MATH):
        support_loss = model(**support).loss
    gradients = torch.autograd.grad(
        support_loss, list(parameters.values()), create_graph=second_order, allow_unused=True
    )
    adapted = {
        name: parameter if gradient is None else parameter.sub(gradient, alpha=learning_rate)
        for (name, parameter), gradient in zip(parameters.items(), gradients, strict=True)
    }
    return functional_call(wrapper, adapted, kwargs=dict(query)).loss
