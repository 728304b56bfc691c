"""The IMKTN model."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from hf_absa.models.base import BEGIN, IGNORED, INSIDE, OUTSIDE, ABSAModel, log_softmax, summed_loss
from hf_absa.models.imktn.configuration import ASPECT_TASKS, DOCUMENT_TASKS, TASKS, IMKTNConfig
from hf_absa.models.imktn.convolution import TokenCNN
from hf_absa.models.imktn.decoys import decoy_pairs
from hf_absa.models.imktn.link_head import UNLINKED, LinkHead
from hf_absa.models.imktn.transfer import TRANSFERS
from hf_absa.records import SENTIMENTS

CLASSES = 3  # Of each aspect-level task: O, B and I, or the three sentiments.


@dataclass
class IMKTNOutput(ModelOutput):
    """What `IMKTNForABSA` returns. A batch of documents gives only the loss and the two document-level logits.

    Args:
        loss: The weighted sum of the losses that have labels.
        logits: `(batch, tokens, 7)`: aspect tags joined with first-word sentiment, labelled by `config.id2label`.
        aspect_logits: `(batch, tokens, 3)`: O, B, I.
        opinion_logits: Likewise.
        sentiment_logits: `(batch, tokens, 3)`: positive, negative, neutral.
        link_logits: `(batch, pairs, 4)`: the three sentiments, then no link.
        domain_logits: `(batch, domains)`.
        document_sentiment_logits: `(batch, 3)`.
        couplings: The last round's coefficients for each route, such as `oe_to_sc`: `(batch, source, target)`.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    aspect_logits: Tensor | None = None
    opinion_logits: Tensor | None = None
    sentiment_logits: Tensor | None = None
    link_logits: Tensor | None = None
    domain_logits: Tensor | None = None
    document_sentiment_logits: Tensor | None = None
    couplings: dict[str, Tensor] | None = None


class IMKTNForABSA(ABSAModel):
    """IMKTN (Liang et al., 2021): three tagging tasks that inform each other, helped by two document tasks.

    Example:
        >>> import hf_absa
        >>> from transformers import AutoModel, AutoTokenizer
        >>> model = AutoModel.from_pretrained(hf_absa.BUNDLED_MODEL)
        >>> inputs = AutoTokenizer.from_pretrained(hf_absa.BUNDLED_MODEL)("Rude staff", return_tensors="pt")
        >>> [model.config.id2label[label] for label in model(**inputs).logits[0, 1:-1].argmax(-1).tolist()]
        ['O', 'B-negative']
    """

    config_class = IMKTNConfig

    def __init__(self, config: IMKTNConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        shared_size, size = self.encoder.config.hidden_size, config.task_size
        self.dropout = nn.Dropout(config.dropout)
        # Rounds share the task layers, so their first input must be as wide as a state.
        self.projection = nn.Identity() if shared_size == size else nn.Linear(shared_size, size)
        self.task_layers = nn.ModuleDict(
            {
                task: TokenCNN(size, size, [config.task_kernel_size], config.task_layers[task], config.dropout)
                for task in TASKS
            }
        )
        self.transfer = TRANSFERS[config.transfer](config)
        self.document_attention = nn.ModuleDict({task: nn.Linear(size, 1, bias=False) for task in DOCUMENT_TASKS})

        signal_sizes = {"ddc": 1, "dsc": 1 + len(SENTIMENTS)}
        feature_sizes = {
            task: shared_size
            + size
            + self.transfer.size * len(self.transfer.routes_to(task))
            + sum(signal_sizes[source] for source in self._document_sources(task))
            for task in ASPECT_TASKS
        }
        self.classifiers = nn.ModuleDict({task: nn.Linear(feature_sizes[task], CLASSES) for task in ASPECT_TASKS})
        self.classifiers["ddc"] = nn.Linear(size, len(config.domains))
        self.classifiers["dsc"] = nn.Linear(size, len(SENTIMENTS))
        self.next_state = nn.ModuleDict(
            {
                task: nn.Linear(feature_sizes[task] + CLASSES * len(self._prediction_sources(task)), size)
                for task in (ASPECT_TASKS if config.rounds else ())
            }
        )
        self.link_head = LinkHead(shared_size, config.link_size, config.dropout) if config.link_head else None
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        pairs: Tensor | None = None,
        aspect_labels: Tensor | None = None,
        opinion_labels: Tensor | None = None,
        sentiment_labels: Tensor | None = None,
        link_labels: Tensor | None = None,
        domain_labels: Tensor | None = None,
        document_sentiment_labels: Tensor | None = None,
        output_couplings: bool = False,
    ) -> IMKTNOutput:
        """Run the model. A label of -100, like a missing tensor of labels, gives no loss.

        Args:
            input_ids: `(batch, tokens)`, padded on the right.
            attention_mask: `(batch, tokens)`.
            token_type_ids: `(batch, tokens)`.
            pairs: `(batch, pairs, 4)`: first and last token of an aspect, then of an opinion, for the link head.
            aspect_labels: `(batch, tokens)`.
            opinion_labels: `(batch, tokens)`.
            sentiment_labels: `(batch, tokens)`.
            link_labels: `(batch, pairs)`.
            domain_labels: `(batch,)`. A batch with only document labels skips the aspect-level layers.
            document_sentiment_labels: `(batch,)`.
            output_couplings: Whether to return routing's coupling coefficients.
        """
        labels = {"ae": aspect_labels, "oe": opinion_labels, "sc": sentiment_labels, "link": link_labels}
        labels |= {"ddc": domain_labels, "dsc": document_sentiment_labels}
        labelled = {task: tensor for task, tensor in labels.items() if tensor is not None}
        documents_only = bool(labelled) and labelled.keys() <= set(DOCUMENT_TASKS)
        mask = None if attention_mask is None else attention_mask.bool()

        shared = self.encode(input_ids, attention_mask, token_type_ids)
        logits, couplings = self.run_tasks(shared, mask, documents_only)
        lengths = (torch.ones_like(input_ids) if mask is None else mask).sum(-1)
        decoy_loss: Tensor | int = 0
        if pairs is not None and self.link_head is not None:
            logits["link"] = self._link_padded_pairs(self.link_head, shared, pairs, link_labels)
            if self.training and self.config.link_decoys and labelled.keys() >= {"ae", "oe", "link"}:
                decoys = decoy_pairs(logits, labelled, pairs, self.config.link_decoys)
                decoy_loss = self._decoy_loss(self.link_head, shared, pairs.new_tensor(decoys).view(-1, 5), lengths)
        return IMKTNOutput(
            loss=self._loss(logits, labelled, lengths) + decoy_loss if labelled else None,
            logits=None if documents_only else _joint_logits(logits["ae"], logits["sc"]),
            aspect_logits=logits.get("ae"),
            opinion_logits=logits.get("oe"),
            sentiment_logits=logits.get("sc"),
            link_logits=logits.get("link"),
            domain_logits=logits["ddc"],
            document_sentiment_logits=logits["dsc"],
            couplings=couplings if output_couplings else None,
        )

    def run_tasks(
        self, shared: Tensor, mask: Tensor | None, documents_only: bool = False
    ) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
        """Return each task's logits and each route's couplings, from the encoder's states."""
        shared = self.dropout(shared)
        start = self.projection(shared)
        logits, signals = self._read_document(start, mask)
        if documents_only:
            return logits, {}

        inputs = dict.fromkeys(ASPECT_TASKS, start)
        for round_number in range(self.config.rounds + 1):
            states = {task: self.dropout(self.task_layers[task](inputs[task], mask)) for task in ASPECT_TASKS}
            delivered, couplings = self.transfer(states, mask)
            features = {}
            for task in ASPECT_TASKS:
                received = [delivered[route] for route in self.transfer.routes_to(task)]
                received += [signals[source] for source in self._document_sources(task)]
                features[task] = torch.cat([shared, states[task], *received], -1)
                logits[task] = self.classifiers[task](features[task])
            if round_number < self.config.rounds:
                for task in ASPECT_TASKS:
                    predictions = [logits[source].softmax(-1) for source in self._prediction_sources(task)]
                    inputs[task] = self.next_state[task](torch.cat([features[task], *predictions], -1)).relu()
        return logits, couplings

    def _read_document(self, start: Tensor, mask: Tensor | None) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
        """Return the logits of the two document tasks, and the signal that each passes to every token."""
        logits, signals = {}, {}
        for task, attention in self.document_attention.items():
            states = self.dropout(self.task_layers[task](start, mask))
            scores = attention(states)
            if mask is not None:
                scores = scores.masked_fill(~mask.unsqueeze(-1), -torch.inf)
            weights = scores.softmax(1)
            logits[task] = self.classifiers[task]((weights * states).sum(1))
            signals[task] = weights if self.config.document_attention == "softmax" else scores.sigmoid()
        sentiment = logits["dsc"].softmax(-1).unsqueeze(1).expand(-1, start.shape[1], -1)
        signals["dsc"] = torch.cat([signals["dsc"], sentiment], -1)
        return logits, signals

    def _document_sources(self, task: str) -> list[str]:
        pertinent = ["dsc"] if task == "sc" else ["ddc"]
        sources = pertinent if self.config.document_transfer == "fine" else DOCUMENT_TASKS
        return [source for source in sources if source in self.config.transfer_from]

    def _prediction_sources(self, task: str) -> list[str]:
        return [source for source in ASPECT_TASKS if source == task or source in self.config.transfer_from]

    @staticmethod
    def _link_padded_pairs(head: LinkHead, shared: Tensor, pairs: Tensor, labels: Tensor | None) -> Tensor:
        wanted = pairs.new_ones(pairs.shape[:2], dtype=torch.bool) if labels is None else labels != IGNORED
        scored = head(shared, torch.cat([wanted.nonzero()[:, :1], pairs[wanted]], -1))
        return scored.new_zeros(*wanted.shape, UNLINKED + 1).index_put((wanted,), scored)

    def _loss(self, logits: dict[str, Tensor], labels: dict[str, Tensor], lengths: Tensor) -> Tensor:
        losses = []
        for task in labels:
            log_probabilities = log_softmax(logits[task])
            if task == "link":
                linked = log_probabilities[..., :UNLINKED].logsumexp(-1, keepdim=True)
                log_probabilities = torch.cat([log_probabilities, linked], -1)
            loss = summed_loss(log_probabilities, labels[task]) / (1 if task in DOCUMENT_TASKS else lengths)
            losses.append(self.config.loss_weights[task] * loss.mean())
        return torch.stack(losses).sum()

    def _decoy_loss(self, head: LinkHead, shared: Tensor, decoys: Tensor, lengths: Tensor) -> Tensor:
        losses = -log_softmax(head(shared, decoys))[:, UNLINKED] / lengths[decoys[:, 0]]
        return self.config.loss_weights["link"] * losses.sum() / len(lengths)


def _joint_logits(aspect_logits: Tensor, sentiment_logits: Tensor) -> Tensor:
    """Join the two tasks for token classification, so that the best label is the best tag with its span's sentiment."""
    tags = aspect_logits.argmax(-1)
    continues = (tags == INSIDE) & (nn.functional.pad(tags, (1, -1), value=OUTSIDE) != OUTSIDE)
    first_token = torch.arange(tags.shape[1], device=tags.device).masked_fill(continues, 0).cummax(-1).values
    sentiment = sentiment_logits.take_along_dim(first_token.unsqueeze(-1), 1)
    sentiment = sentiment - sentiment.amax(-1, keepdim=True)
    outside, begin, inside = (aspect_logits[..., tag, None] for tag in (OUTSIDE, BEGIN, INSIDE))
    return torch.cat([outside, begin + sentiment, inside + sentiment], -1)
