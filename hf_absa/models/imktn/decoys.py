"""Wrong pairs for the link head to learn from. On gold spans alone, it would link whatever the taggers get wrong."""

from itertools import product

import torch
from torch import Tensor
from torch.nn.functional import pad

from hf_absa.models.base import BEGIN, IGNORED, INSIDE, OUTSIDE, log_softmax

_LONGEST = 8  # In tokens.

Ends = tuple[int, int]


def decoy_pairs(
    logits: dict[str, Tensor], labels: dict[str, Tensor], pairs: Tensor, count: int
) -> list[tuple[int, ...]]:
    """Return pairs in which at least one span is among the taggers' likeliest mistakes.

    Args:
        logits: Those of `ae` and `oe`.
        labels: Those of `ae`, `oe` and `link`. Only rows with a labelled pair get decoys.
        pairs: The gold spans' pairs, `(batch, pairs, 4)`.
        count: Wrong aspects for each row, and as many wrong opinions.

    Returns:
        For each pair: its row, the aspect's first and last token, and the opinion's.
    """
    gold = [
        [pair for pair, label in zip(row_pairs, row_labels, strict=True) if label != IGNORED]
        for row_pairs, row_labels in zip(pairs.tolist(), labels["link"].tolist(), strict=True)
    ]
    enough = count + max(map(len, gold))
    likely_aspects, likely_opinions = (_likeliest_spans(logits[task], labels[task], enough) for task in ("ae", "oe"))
    decoys: list[tuple[int, ...]] = []
    for row, row_pairs in enumerate(gold):
        if row_pairs:
            aspects, opinions = (sorted({(pair[at], pair[at + 1]) for pair in row_pairs}) for at in (0, 2))
            wrong_aspects = [span for span in likely_aspects[row] if span not in aspects][:count]
            wrong_opinions = [span for span in likely_opinions[row] if span not in opinions][:count]
            wrong = [*product(wrong_aspects, opinions + wrong_opinions), *product(aspects, wrong_opinions)]
            decoys += [(row, *a, *o) for a, o in wrong if a[1] < o[0] or o[1] < a[0]]
    return decoys


def _likeliest_spans(logits: Tensor, labels: Tensor, count: int) -> list[list[Ends]]:
    """Return each row's likeliest spans of labelled tokens, the likeliest first."""
    tags, unlabelled, length = log_softmax(logits.detach()), labels == IGNORED, labels.shape[1]
    inside = pad(tags[..., INSIDE].masked_fill(unlabelled, -torch.inf), (0, _LONGEST), value=-torch.inf)
    stops = pad(tags[..., [OUTSIDE, BEGIN]].logsumexp(-1).masked_fill(unlabelled, 0), (0, _LONGEST))
    so_far, by_width = tags[..., BEGIN].masked_fill(unlabelled, -torch.inf), []
    for width in range(1, _LONGEST + 1):
        by_width.append(so_far + stops[:, width : width + length])
        so_far = so_far + inside[:, width : width + length]
    chances, places = torch.stack(by_width, -1).flatten(1).topk(min(count, length * _LONGEST))
    firsts = places // _LONGEST
    ends = torch.stack([firsts, firsts + places % _LONGEST], -1)
    return [
        [(first, last) for first, last in row[:possible]]
        for row, possible in zip(ends.tolist(), chances.isfinite().sum(-1).tolist(), strict=True)
    ]
