"""Settings that we recommend over the papers' defaults."""

from typing import Any

# Narrow task layers and one pass with no transfer, which costs time and gains nothing in docs/reproduction.md.
LIGHT_IMKTN: dict[str, Any] = {
    "link_head": True,
    "task_size": 128,
    "task_kernel_size": 3,
    "task_layers": {"ae": 1, "oe": 1},
    "capsule_size": 32,
    "rounds": 0,
    "dropout": 0.1,
    "transfer_from": [],
    "loss_weights": {"sc": 0.5, "link": 2.0},
}
