"""The paper's Algorithm 1, in a factorised form that never builds the `tokens x tokens x capsule` tensor."""

import torch
from torch import Tensor


def positional_encoding(length: int, size: int, like: Tensor) -> Tensor:
    """Return the sinusoids of Vaswani et al. (2017), `(length, size)`."""
    dimensions = torch.arange(size, device=like.device, dtype=like.dtype)
    is_cosine = dimensions % 2
    positions = torch.arange(length, device=like.device, dtype=like.dtype).unsqueeze(-1)
    return (positions / 10000 ** ((dimensions - is_cosine) / size) + is_cosine * (torch.pi / 2)).sin()


def squash(vectors: Tensor) -> Tensor:
    """Shrink each vector to a length below 1, keeping its direction."""
    squared_length = (vectors * vectors).sum(-1, keepdim=True)
    # The tiny term keeps the gradient finite at padding, where the vector is zero.
    return vectors * ((squared_length + 1e-20).sqrt() / (1 + squared_length))


def route(content: Tensor, position_gain: Tensor, mask: Tensor | None, iterations: int) -> tuple[Tensor, Tensor]:
    """Route knowledge from every source token `i` to every target token `j`.

    The paper's vote is `h_i (W + PE_j)`, which equals `u_i + g_i PE_j` with `u_i = h_i W` and `g_i = sum(h_i)`.
    Sums over votes therefore split into two matrix products.

    Args:
        content: `u`, of shape `(batch, routes, tokens, capsule)`.
        position_gain: `g`, of shape `(batch, routes, tokens, 1)`.
        mask: `(batch, tokens)`, false on padding; None if there is none.
        iterations: Rounds of agreement.

    Returns:
        The routed vectors, shaped like `content`, and the coupling coefficients `(batch, routes, source, target)`.
    """
    length, size = content.shape[-2:]
    positions = positional_encoding(length, size, content)
    agreement = content.new_zeros(*content.shape[:-1], length)
    if mask is not None:
        agreement = agreement.masked_fill(~mask[:, None, None, :], -torch.inf)
    for iteration in range(iterations):
        couplings = agreement.softmax(-1)
        if mask is not None:
            couplings = couplings * mask[:, None, :, None]
        received = couplings.transpose(-1, -2)
        routed = squash(received @ content + (received @ position_gain) * positions)
        if iteration < iterations - 1:
            position_agreement = (routed * positions).sum(-1).unsqueeze(-2)
            agreement = agreement + content @ routed.transpose(-1, -2) + position_gain * position_agreement
    return routed, couplings
