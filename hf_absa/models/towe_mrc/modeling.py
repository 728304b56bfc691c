"""The reading-comprehension model."""

from dataclasses import dataclass

from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from hf_absa.models.base import IGNORED, ABSAModel, log_softmax, summed_loss
from hf_absa.models.towe_mrc.configuration import TOWEMRCConfig


@dataclass
class TOWEMRCOutput(ModelOutput):
    """What `BertForTOWEMRC` returns.

    Args:
        loss: The sum of the losses that have labels.
        logits: `(batch, tokens, 3)`: O, B and I of the answer.
        relation_logits: `(batch, 2)`: whether the pair in a PRC question is unrelated, or related.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    relation_logits: Tensor | None = None


class BertForTOWEMRC(ABSAModel):
    """MRC-MVT (Zhang et al., 2021): reads `[CLS] question [SEP] review [SEP]` and tags the answer, on any encoder.

    One tagger serves TOWE, OATE and aspect extraction: only the question tells them apart.
    """

    config_class = TOWEMRCConfig

    def __init__(self, config: TOWEMRCConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        self.dropout = nn.Dropout(config.dropout)
        self.tagger = nn.Linear(self.encoder.config.hidden_size, 3)
        self.relation_classifier = nn.Linear(self.encoder.config.hidden_size, 2)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        relation_labels: Tensor | None = None,
    ) -> TOWEMRCOutput:
        """Run the model. A label of -100 gives no loss.

        Args:
            input_ids: `(batch, tokens)`.
            attention_mask: `(batch, tokens)`.
            token_type_ids: `(batch, tokens)`; left unused by encoders that have no segments.
            labels: `(batch, tokens)`: the answer's tags.
            relation_labels: `(batch,)`: 1 where the pair in the question is related.
        """
        states = self.dropout(self.encode(input_ids, attention_mask, token_type_ids))
        logits, relation_logits = self.tagger(states), self.relation_classifier(states[:, 0])
        losses = []
        if labels is not None:
            lengths = (labels != IGNORED).sum(-1).clamp(min=1)
            losses.append((summed_loss(log_softmax(logits), labels) / lengths).mean())
        if relation_labels is not None:
            losses.append(summed_loss(log_softmax(relation_logits), relation_labels).mean())
        return TOWEMRCOutput(
            loss=sum(losses[1:], losses[0]) if losses else None, logits=logits, relation_logits=relation_logits
        )
