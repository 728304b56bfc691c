"""Pads examples into batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from hf_absa.models.base import IGNORED


@dataclass
class Collator:
    """Pads on the right: ids with the padding token, and labels with the value that gives no loss."""

    pad_token_id: int

    def __call__(self, examples: Sequence[dict[str, Any]]) -> dict[str, Any]:
        if "views" in examples[0]:
            return {
                "views": {
                    view: self._episode([one["views"][view] for one in examples]) for view in examples[0]["views"]
                }
            }
        batch = {name: self._pad(name, [example[name] for example in examples]) for name in examples[0]}
        return batch | {
            "attention_mask": self._pad("attention_mask", [[1] * len(one["input_ids"]) for one in examples])
        }

    def _episode(self, parts: list[dict[str, Any]]) -> dict[str, Any]:
        queries = {"query": self([part["query"] for part in parts])}
        return queries | ({"support": self(parts[0]["support"])} if parts[0]["support"] else {})

    def _pad(self, name: str, values: list[Any]) -> torch.Tensor:
        if not isinstance(values[0], list):
            return torch.tensor(values)
        filler = self.pad_token_id if name == "input_ids" else IGNORED if name.endswith("labels") else 0
        return pad_sequence([torch.tensor(value) for value in values], batch_first=True, padding_value=filler)
