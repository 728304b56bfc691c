import copy
from itertools import groupby

import pytest
import torch
from test_trainer import make_trainer
from tiny import tiny_mrc
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from hf_absa import InputError

INNER_RATE = 0.05


def gradient_at(model, weights, batch):
    """An ordinary backward pass on a copy of the model."""
    model = copy.deepcopy(model)
    vector_to_parameters(weights, model.parameters())
    model(**batch).loss.backward()
    return parameters_to_vector(torch.zeros_like(one) if one.grad is None else one.grad for one in model.parameters())


def reference_gradient(model, episode, method):
    """MAML's gradient is `(I - rate * H) g`, here with the Hessian's product taken by finite differences."""
    weights = parameters_to_vector(model.parameters()).detach()
    if method == "multitask":
        return gradient_at(model, weights, episode["query"])
    adapted = weights - INNER_RATE * gradient_at(model, weights, episode["support"])
    outer = gradient_at(model, adapted, episode["query"])
    if method == "first_order":
        return outer
    ahead, behind = (gradient_at(model, weights + step * outer, episode["support"]) for step in (1e-6, -1e-6))
    return outer - INNER_RATE * (ahead - behind) / 2e-6


@pytest.mark.parametrize("method", ["maml", "first_order", "multitask"])
def test_a_step_follows_the_independently_computed_gradient(method, tmp_path):
    model, tokenizer = tiny_mrc()
    start = copy.deepcopy(model.double())
    one_plain_step = {"optim": "sgd", "learning_rate": 1.0, "max_grad_norm": 0, "mvt_steps": 1, "num_train_epochs": 0}
    trainer = make_trainer(
        (model, tokenizer), tmp_path, mvt_method=method, inner_learning_rate=INNER_RATE, **one_plain_step
    )
    [batch] = trainer.get_train_dataloader()
    trainer.train()

    step = parameters_to_vector(start.parameters()) - parameters_to_vector(model.parameters())
    expected = torch.stack([reference_gradient(start, episode, method) for episode in batch["views"].values()]).mean(0)
    assert list(batch["views"]) == ["towe", "oate", "prc"]
    torch.testing.assert_close(step, expected, atol=1e-7, rtol=0)
    if method == "maml":
        first_order = torch.stack([reference_gradient(start, one, "first_order") for one in batch["views"].values()])
        assert (step - first_order.mean(0)).abs().max() > 1e-3


def test_support_and_query_are_disjoint(tmp_path):
    def questions(batch):
        return {
            tuple(ids[mask.bool()].tolist())
            for ids, mask in zip(batch["input_ids"], batch["attention_mask"], strict=True)
        }

    for batch in make_trainer(tiny_mrc(), tmp_path, mvt_steps=10, num_train_epochs=0).get_train_dataloader():
        for episode in batch["views"].values():
            support, query = questions(episode["support"]), questions(episode["query"])
            assert (len(support), len(query), support & query) == (16, 8, set())


@pytest.mark.parametrize(
    ("settings", "phases"),
    [
        ({}, [["towe", "oate", "prc"], []]),
        ({"views": ["towe", "prc"]}, [["towe", "prc"], []]),
        ({"mvt_steps": 0}, [[]]),
        ({"num_train_epochs": 0}, [["towe", "oate", "prc"]]),
    ],
)
def test_ablations_are_settings(settings, phases, tmp_path):
    batches = make_trainer(tiny_mrc(), tmp_path, **{"mvt_steps": 2} | settings).get_train_dataloader()
    assert [views for views, _ in groupby(list(batch.get("views", [])) for batch in batches)] == phases


@pytest.mark.parametrize(
    "settings",
    [
        {"gradient_checkpointing": True},
        {"activation_checkpointing": True},
        {"ddp_find_unused_parameters": False},
        {"fp16": True},
    ],
)
def test_settings_that_corrupt_maml_are_refused(settings, tmp_path):
    with pytest.raises(InputError, match="MAML gives wrong gradients"):
        make_trainer(tiny_mrc(), tmp_path, mvt_method="first_order", **settings)
