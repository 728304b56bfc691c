"""Hashes that key cached graphs and resumable runs."""

import hashlib
import json
from pathlib import Path

import torch

from hf_absa.models.base import ABSAModel

_PACKAGE = Path(__file__).parents[2]


def digest(*parts: str) -> str:
    """Hash some strings."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def model_fingerprint(model: ABSAModel) -> str:
    """Hash a model's weights and settings, and the code that runs them."""
    hasher = hashlib.sha256()
    for name, tensor in model.state_dict().items():
        hasher.update(name.encode())
        hasher.update(tensor.cpu().contiguous().flatten().view(torch.uint8).numpy().data)
    for source in sorted([*_PACKAGE.glob("models/**/*.py"), *_PACKAGE.glob("inference/**/*.py")]):
        hasher.update(source.read_bytes())
    return digest(hasher.hexdigest(), model.config.to_json_string())
