"""What the two model classes share: an encoder from the Hub, and the settings that inference reads."""

import os
import re
import shutil
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import CONFIG_MAPPING, AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel
from transformers import initialization as init

from hf_absa.errors import InputError

FORMAT_VERSION = 1
IGNORED = -100
OUTSIDE, BEGIN, INSIDE = range(3)

_SHIM = Path(__file__).with_name("modeling_hf_absa.py")
_AUTO_MAPS = {
    "imktn": {
        "AutoConfig": "IMKTNConfig",
        "AutoModel": "IMKTNForABSA",
        "AutoModelForTokenClassification": "IMKTNForABSA",
    },
    "towe-mrc": {"AutoConfig": "TOWEMRCConfig", "AutoModel": "BertForTOWEMRC"},
}


def hub_name(name_or_path: str | os.PathLike) -> str | None:
    """Return what a model was loaded from if that is a Hub repository, and None if it is a place on this machine."""
    name = str(name_or_path)
    return name if re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name) and not Path(name).exists() else None


class _InstalledCode:
    """Keeps transformers from taking a class that came through the shim for one that it should copy on saving."""

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        pass


class ABSAConfig(_InstalledCode, PreTrainedConfig):
    """Settings common to both model classes.

    Args:
        encoder_config: Configuration of the shared encoder.
        max_segment_tokens: A longer sentence is read in overlapping windows of this size.
        threshold: The pipeline leaves out findings that score below this.
        calibration: For each kind of finding, the logistic weights that turn its log-odds into `score`.
            Without them `score` is the product of the probabilities.
        format_version: Version of the checkpoint format.
    """

    sub_configs = {"encoder_config": AutoConfig}
    default_encoder_type = "bert"

    encoder_config: dict | PreTrainedConfig | None = None
    max_segment_tokens: int = 128
    threshold: float = 0.0
    calibration: dict[str, list[float]] | None = None
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(
                f"This checkpoint has format version {self.format_version} and this hf_absa reads up to "
                f"{FORMAT_VERSION}: upgrade hf_absa."
            )
        if not isinstance(self.encoder_config, PreTrainedConfig):
            settings = {"model_type": self.default_encoder_type, **(self.encoder_config or {})}
            self.encoder_config = CONFIG_MAPPING[settings.pop("model_type")](**settings)
        super().__post_init__(**kwargs)
        self.auto_map = {auto: f"{_SHIM.stem}.{name}" for auto, name in _AUTO_MAPS.get(self.model_type, {}).items()}

    def to_dict(self) -> dict[str, Any]:
        """Return the settings, without the folder that the encoder was read from."""
        settings = super().to_dict()
        encoder = settings["encoder_config"]
        encoder["_name_or_path"] = hub_name(encoder.get("_name_or_path", "")) or ""
        return settings

    def save_pretrained(self, save_directory: str | os.PathLike, *args: Any, **kwargs: Any) -> None:
        """Save the settings, and beside them the shim that `auto_map` names."""
        super().save_pretrained(save_directory, *args, **kwargs)
        shutil.copyfile(_SHIM, Path(save_directory, _SHIM.name))


class ABSAModel(_InstalledCode, PreTrainedModel):
    """A shared encoder under task layers."""

    base_model_prefix = "absa"
    main_input_name = "input_ids"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: ABSAConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        self.encoder = encoder if encoder is not None else AutoModel.from_config(config.encoder_config)
        config.encoder_config = self.encoder.config
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None

    @classmethod
    def from_encoder(cls, encoder: str | PreTrainedModel, **settings: Any) -> Self:
        """Put new, untrained task layers on a pretrained encoder. To load a checkpoint, use `from_pretrained`.

        Args:
            encoder: A Hub name, a folder, or a loaded model.
            **settings: Fields of this class's configuration.
        """
        if not isinstance(encoder, PreTrainedModel):
            encoder = AutoModel.from_pretrained(encoder, dtype=torch.float32)
        settings.setdefault("attn_implementation", encoder.config._attn_implementation)
        return cls(cls.config_class(encoder_config=encoder.config, **settings), encoder)

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def encode(self, input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Tensor | None = None) -> Tensor:
        """Return the encoder's states, `(batch, tokens, hidden)`."""
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if token_type_ids is not None and getattr(self.encoder.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = token_type_ids
        return self.encoder(**inputs).last_hidden_state

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init_glorot(module)
        else:
            super()._init_weights(module)


def init_glorot(layer: nn.Linear) -> None:
    """Initialise a layer as the IMKTN paper does: Glorot-uniform weights, zero biases."""
    init.xavier_uniform_(layer.weight)
    if layer.bias is not None:
        init.zeros_(layer.bias)


def log_softmax(logits: Tensor) -> Tensor:
    """Return log-probabilities in at least single precision, also under autocast."""
    return logits.log_softmax(-1, dtype=torch.promote_types(logits.dtype, torch.float32))


def summed_loss(log_probabilities: Tensor, labels: Tensor) -> Tensor:
    """Return each example's cross-entropy, `(batch,)`, summed over its labelled positions.

    Losses are built per example and averaged last, so that they do not depend on how a batch is split among devices.
    """
    losses = nn.functional.nll_loss(log_probabilities.flatten(0, -2), labels.flatten(), reduction="none")
    return losses.view(len(labels), -1).sum(-1)
