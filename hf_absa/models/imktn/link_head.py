"""The link head: which opinion is about which aspect, and with what sentiment."""

import torch
from torch import Tensor, nn

from hf_absa.records import SENTIMENTS

UNLINKED = len(SENTIMENTS)
LINKED = UNLINKED + 1  # A training label only: linked, with a sentiment that is not known.
FARTHEST = 24


class LinkHead(nn.Module):
    """Classifies a pair of whole spans from their ends, their product, their distance and the tokens between them."""

    def __init__(self, hidden_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.aspect = nn.Linear(2 * hidden_size, size)
        self.opinion = nn.Linear(2 * hidden_size, size)
        self.between = nn.Linear(hidden_size, size)
        self.distance = nn.Embedding(2 * FARTHEST + 1, size)
        self.combine = nn.Linear(3 * size, size)
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Linear(size, UNLINKED + 1)

    def forward(self, states: Tensor, pairs: Tensor) -> Tensor:
        """Return logits `(pairs, 4)`: a link with each of the three sentiments, then no link.

        Args:
            states: The encoder's states, `(batch, tokens, hidden)`.
            pairs: `(pairs, 5)`: the row in the batch, the aspect's first and last token, and the opinion's.
        """
        row, aspect_first, aspect_last, opinion_first, opinion_last = pairs.unbind(-1)
        length = states.shape[1]
        ends = states.flatten(0, 1)[row.unsqueeze(-1) * length + pairs[:, 1:]]
        aspect = self.aspect(ends[:, :2].flatten(1))
        opinion = self.opinion(ends[:, 2:].flatten(1))

        left, right = torch.minimum(aspect_last, opinion_last), torch.maximum(aspect_first, opinion_first)
        # Clamping repeats the edge tokens in place of those outside, which leaves the maximum as it is.
        tokens = torch.arange(length, device=states.device).unsqueeze(0)
        tokens = torch.minimum(torch.maximum(tokens, left.unsqueeze(-1)), right.unsqueeze(-1))
        between = nn.functional.embedding(row.unsqueeze(-1) * length + tokens, states.flatten(0, 1)).amax(1)
        distance = torch.where(opinion_first > aspect_first, right - left, left - right).clamp(-FARTHEST, FARTHEST)

        hidden = self.combine(self.dropout(torch.cat([aspect, opinion, aspect * opinion], -1)))
        hidden = hidden + self.between(between) + self.distance(distance + FARTHEST)
        return self.classifier(self.dropout(nn.functional.gelu(hidden)))
