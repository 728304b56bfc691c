import math

import pytest
import torch

from hf_absa import IMKTNConfig
from hf_absa.models.imktn.transfer import RoutingTransfer

TASKS = ("ae", "oe", "sc")


def algorithm_1(states, weights, iterations, position_scale):
    """The paper's Algorithm 1 line by line, for one sentence."""
    length, size = len(states), weights.shape[1]
    sinusoids = [
        [(math.cos if d % 2 else math.sin)(position / 10000 ** (2 * (d // 2) / size)) for d in range(size)]
        for position in range(length)
    ]
    position_aware = weights.expand(length, -1, -1) + position_scale * states.new_tensor(sinusoids).unsqueeze(1)
    votes = torch.stack([torch.stack([states[i] @ position_aware[j] for j in range(length)]) for i in range(length)])
    b = states.new_zeros(length, length)
    for _ in range(iterations):
        c = b.softmax(dim=1)
        s = (c.unsqueeze(-1) * votes).sum(dim=0)
        norm = s.norm(dim=-1, keepdim=True)
        v = norm**2 / (1 + norm**2) * s / norm
        b = b + (votes * v.unsqueeze(0)).sum(-1)
    return v, c


def routing(**settings):
    torch.manual_seed(0)
    return RoutingTransfer(IMKTNConfig(**settings)).double()


@pytest.mark.parametrize("iterations", [1, 3])
@pytest.mark.parametrize(("position_term", "scale"), [("literal", 1), ("scaled", 1 / 6)])
def test_padded_batches_equal_algorithm_1_in_values_and_gradients(iterations, position_term, scale):
    transfer = routing(task_size=6, capsule_size=5, routing_iterations=iterations, position_term=position_term)
    lengths = [7, 4, 1]
    mask = torch.arange(7) < torch.tensor(lengths).unsqueeze(-1)
    states = {task: torch.randn(3, 7, 6, dtype=torch.float64, requires_grad=True) for task in TASKS}
    routed, couplings = transfer(states, mask)

    assert len(routed) == 6
    for name, vectors in routed.items():
        source, weights = states[name[:2]], transfer.votes[name].weight
        for row, length in enumerate(lengths):
            expected, expected_couplings = algorithm_1(source[row, :length], weights.T, iterations, scale)
            torch.testing.assert_close(vectors[row, :length], expected, atol=1e-12, rtol=0)
            torch.testing.assert_close(couplings[name][row, :length, :length], expected_couplings, atol=1e-12, rtol=0)
            assert couplings[name][row].sum().item() == pytest.approx(length)
            direction = torch.randn_like(expected)
            torch.testing.assert_close(
                torch.autograd.grad(vectors[row, :length], [source, weights], direction, retain_graph=True),
                torch.autograd.grad(expected, [source, weights], direction),
                atol=1e-11,
                rtol=0,
            )


def test_routed_vectors_depend_on_content_unless_the_position_term_is_literal():
    def similarity_of_two_sentences(position_term):
        transfer = routing(position_term=position_term, routing_iterations=1)
        # Each sentence switches on its own features, as after a ReLU.
        states = (torch.randn(2, 1, 300) + 0.3 * torch.randn(2, 12, 300)).relu().double()
        first, second = transfer(dict.fromkeys(TASKS, states), None)[0]["oe_to_sc"]
        return torch.cosine_similarity(first, second, dim=-1).mean()

    assert similarity_of_two_sentences("literal") > 0.999
    assert similarity_of_two_sentences("scaled") < 0.9
