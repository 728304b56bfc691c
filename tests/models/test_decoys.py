import math

import pytest
import torch
from tiny import tiny_imktn

from hf_absa.models.base import BEGIN, IGNORED, INSIDE, OUTSIDE
from hf_absa.models.imktn.decoys import decoy_pairs


def likeliest_wrong_spans(logits, length, gold, count):
    """Score every span of the tokens 1 to `length`, one at a time."""
    chances = logits.softmax(-1).tolist()

    def chance(span):
        first, last = span
        ends = 1 - chances[last + 1][INSIDE] if last < length else 1
        return chances[first][BEGIN] * math.prod(chances[at][INSIDE] for at in range(first + 1, last + 1)) * ends

    spans = [(first, last) for first in range(1, length + 1) for last in range(first, length + 1)]
    return sorted(set(spans) - {gold}, key=chance, reverse=True)[:count]


@pytest.mark.parametrize("seed", range(20))
def test_decoys_are_the_taggers_likeliest_mistakes(seed):
    random, lengths = torch.Generator().manual_seed(seed), [8, 2, 5, 6]
    logits = {task: 2 * torch.randn(4, 10, 3, generator=random) for task in ("ae", "oe")}
    tags = torch.tensor([[IGNORED] + [OUTSIDE] * length + [IGNORED] * (9 - length) for length in lengths])
    aspect, opinion = (1, 1), (2, 2)
    labels = {"ae": tags, "oe": tags, "link": torch.tensor([[0, IGNORED]] * 3 + [[IGNORED, IGNORED]])}
    pairs = torch.tensor([[[*aspect, *opinion], [0, 0, 0, 0]]] * 4)

    expected = set()
    for row, length in enumerate(lengths[:3]):
        aspects = [aspect, *likeliest_wrong_spans(logits["ae"][row], length, aspect, 2)]
        opinions = [opinion, *likeliest_wrong_spans(logits["oe"][row], length, opinion, 2)]
        apart = [(a, o) for a in aspects for o in opinions if not {*range(a[0], a[1] + 1)} & {*range(o[0], o[1] + 1)}]
        expected |= {(row, *a, *o) for a, o in apart if (a, o) != (aspect, opinion)}
    assert sorted(decoy_pairs(logits, labels, pairs, 2)) == sorted(expected)


@pytest.mark.parametrize("link_label, adds_loss", [(0, True), (IGNORED, False)])
def test_decoys_cost_loss_only_where_links_are_labelled(link_label, adds_loss):
    model, _ = tiny_imktn()
    tags = torch.zeros(1, 9, dtype=torch.long)
    batch = {"input_ids": tags + 5, "aspect_labels": tags, "opinion_labels": tags}
    batch |= {"pairs": torch.tensor([[[1, 1, 3, 3]]]), "link_labels": torch.tensor([[link_label]])}
    losses = []
    for count in (0, 2):
        model.config.link_decoys = count
        torch.manual_seed(0)
        losses.append(model.train()(**batch).loss.item())
    assert losses[1] > losses[0] if adds_loss else losses[1] == losses[0]
