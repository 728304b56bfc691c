"""Divides texts among the processes of `accelerate launch`, and gathers their findings in order."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any

from hf_absa.records import Finding

Predict = Callable[[Iterator[str]], Iterable[list[Finding]]]

TEXTS_PER_EXCHANGE = 64


class Ranks:
    """The processes that were launched together, which is usually just this one.

    Args:
        device: The device that the user asked for, if any.

    Attributes:
        device: The device for this process: with several ranks on CUDA, each has its own GPU.
    """

    def __init__(self, device: str | None = None) -> None:
        self.index, self.count, self.device = 0, 1, device
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            # Imported here so that reading a file of findings does not need PyTorch.
            import torch
            from accelerate import PartialState

            self._state = PartialState(cpu=device == "cpu" or not torch.cuda.is_available())
            self.index, self.count = self._state.process_index, self._state.num_processes
            self.device = "cpu" if self._state.device.type == "cpu" else str(self._state.device)

    @property
    def is_main(self) -> bool:
        """Whether this is the process that writes and prints."""
        return self.index == 0

    def predict(self, predict: Predict, texts: Iterator[str]) -> Iterator[list[Finding]]:
        """Yield the findings of every text, while predicting only this rank's turns."""
        own = iter(predict(text for text in islice(texts, self.index, None, self.count)))
        if self.count == 1:
            yield from own
            return
        while any(shares := self.gather(list(islice(own, TEXTS_PER_EXCHANGE)))):
            yield from (findings for turn in zip_longest(*shares) for findings in turn if findings is not None)

    def gather(self, value: Any) -> list[Any]:
        """Return the JSON value that each rank passed, once all have."""
        if self.count == 1:
            return [value]
        import torch
        from accelerate.utils import gather, pad_across_processes

        message = torch.frombuffer(bytearray(json.dumps(value), "ascii"), dtype=torch.uint8).to(self._state.device)
        messages = gather(pad_across_processes(message, pad_index=ord(" "))).reshape(self.count, -1)
        return [json.loads(row.tobytes()) for row in messages.cpu().numpy()]

    def close(self) -> None:
        """Leave the group."""
        if self.count > 1:
            self._state.destroy_process_group()
