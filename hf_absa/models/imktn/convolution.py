"""Convolutions over tokens."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class TokenConvolution(nn.Linear):
    """A same-length 1-D convolution, written as a matrix product so that it runs on the bf16 and int8 kernels."""

    def __init__(self, input_size: int, filters: int, kernel_size: int) -> None:
        super().__init__(input_size * kernel_size, filters)
        self.kernel_size = kernel_size

    def forward(self, input: Tensor) -> Tensor:
        length, margin = input.shape[1], self.kernel_size // 2
        padded = nn.functional.pad(input, (0, 0, margin, margin))
        return super().forward(torch.cat([padded[:, shift : shift + length] for shift in range(self.kernel_size)], -1))


class TokenCNN(nn.Module):
    """Layers of convolutions side by side, one for each kernel size, then ReLU. Dropout lies between layers."""

    def __init__(self, input_size: int, filters: int, kernel_sizes: Sequence[int], layers: int, dropout: float) -> None:
        super().__init__()
        input_sizes = [input_size if layer == 0 else filters * len(kernel_sizes) for layer in range(layers)]
        self.layers = nn.ModuleList(
            nn.ModuleList(TokenConvolution(size, filters, kernel) for kernel in kernel_sizes) for size in input_sizes
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """Map `(batch, tokens, input_size)` to `(batch, tokens, filters * kernels)`; `mask` is false on padding."""
        for number, layer in enumerate(self.layers):
            if number:
                states = self.dropout(states)
            if mask is not None:
                states = states * mask.unsqueeze(-1)
            states = torch.cat([convolution(states) for convolution in layer.children()], -1).relu()
        return states
