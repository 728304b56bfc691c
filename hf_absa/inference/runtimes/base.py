"""What inference asks of a runtime."""

from typing import Any, Protocol

import numpy as np


class Runtime(Protocol):
    """Runs a model's stages.

    Attributes:
        name: What `runtime=` calls it.
        workers: How many threads should call `run` at once.
        batch_tokens: The batch size, in tokens, at which it is fastest.
    """

    name: str
    workers: int
    batch_tokens: int

    def run(self, stage: str, **inputs: Any) -> tuple[np.ndarray, *tuple[Any, ...]]:
        """Return the stage's probabilities, then its other outputs in whatever form the next stage takes best."""
