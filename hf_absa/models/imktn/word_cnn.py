"""The paper's first shared encoder: a CNN over frozen general and domain word vectors."""

from dataclasses import field
from typing import Any

from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput

from hf_absa.models.base import init_glorot
from hf_absa.models.imktn.convolution import TokenCNN


class WordCNNConfig(PreTrainedConfig):
    """Settings of `WordCNNModel`. The defaults are the paper's.

    Args:
        vocab_size: Rows of the word table.
        vector_size: Its columns: the general vector, then the domain vector.
        num_hidden_layers: CNN layers.
        kernel_sizes: The kernel widths that each layer has side by side.
        filters: Filters for each width.
        dropout: Applied before each layer. `IMKTNForABSA` applies its own after the last.
    """

    model_type = "word-cnn"

    vocab_size: int = 2
    vector_size: int = 400
    num_hidden_layers: int = 2
    kernel_sizes: list[int] = field(default_factory=lambda: [3, 5])
    filters: int = 150
    dropout: float = 0.5

    @property
    def hidden_size(self) -> int:
        return self.filters * len(self.kernel_sizes)


class WordCNNModel(PreTrainedModel):
    """The encoder itself. `hf_absa.models.imktn.word_vectors.build_word_cnn` makes one from vector files."""

    config_class = WordCNNConfig
    _input_embed_layer = "embeddings"
    _supports_sdpa = True

    def __init__(self, config: WordCNNConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.vector_size)
        self.dropout = nn.Dropout(config.dropout)
        self.cnn = TokenCNN(
            config.vector_size, config.filters, config.kernel_sizes, config.num_hidden_layers, config.dropout
        )
        self.post_init()

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> BaseModelOutput:
        # Detaching keeps the vectors frozen after a reload too, which resets `requires_grad`.
        vectors = self.embeddings(input_ids).detach()
        return BaseModelOutput(last_hidden_state=self.cnn(self.dropout(vectors), attention_mask))

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init_glorot(module)
        else:
            super()._init_weights(module)
