"""Loads a checkpoint for the commands, with errors that name the cause."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedTokenizerBase

from hf_absa.errors import InputError
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.models.base import ABSAConfig, ABSAModel

BUNDLED_MODEL = str(Path(__file__).parents[1] / "pretrained")


def load_config(name: str) -> PreTrainedConfig:
    """Return the configuration in a folder or a Hub repository."""
    if Path(name).exists() and not Path(name, "config.json").is_file():
        raise InputError(f"{name} is not a model folder: it has no config.json.")
    try:
        return AutoConfig.from_pretrained(name, trust_remote_code=False)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        if Path(name).exists():
            raise InputError(f"The model in {name} cannot be read: {_first_line(error)}") from error
        raise InputError(f"The model {name} is neither a folder nor a Hub repository that can be reached.") from error


def load_checkpoint(name: str | Path | None = None) -> tuple[ABSAModel, PreTrainedTokenizerBase]:
    """Return a model of either class, in fp32, with its tokenizer; the bundled model by default."""
    name = str(name or BUNDLED_MODEL)
    config = load_config(name)
    if not isinstance(config, ABSAConfig):
        raise InputError(
            f"{name} is a {config.model_type} model, not an hf_absa one: `hf-absa train` can start from it."
        )
    try:
        model = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
        return model, AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"The model in {name} cannot be read: {_first_line(error)}") from error


def load_pipeline(
    model: str | Path | None = None, *, device: str | None = None, runtime: str = "auto", threshold: float | None = None
) -> ABSAPipeline:
    """Return what `pipeline("absa", model=model)` does."""
    if device is not None:
        try:
            torch.empty(0, device=device)
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"The device {device!r} is not available.") from error
    return ABSAPipeline(*load_checkpoint(model), task="absa", device=device, runtime=runtime, threshold=threshold)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
