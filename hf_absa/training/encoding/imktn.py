"""IMKTN's examples: tagged sentences and rated documents."""

from collections import defaultdict
from collections.abc import Iterable

from transformers import PreTrainedTokenizerBase

from hf_absa.errors import InputError
from hf_absa.inference.alignment import Aligner, Word
from hf_absa.inference.segmentation import blank_markup
from hf_absa.models.base import IGNORED
from hf_absa.models.imktn import IMKTNConfig
from hf_absa.models.imktn.link_head import LINKED, UNLINKED
from hf_absa.records import SENTIMENTS, Record, overall_sentiment
from hf_absa.training.encoding.segments import Example, LabelledSegment, tag

_CLASS_OF: dict[str | None, int] = {sentiment: index for index, sentiment in enumerate(SENTIMENTS)}


def encode_sentence(segment: LabelledSegment, config: IMKTNConfig) -> Example:
    """Return the labels of one segment. A layer that was not annotated is ignored throughout."""
    tokenized, layers = segment.tokenized, segment.layers
    ignored = [IGNORED] * len(tokenized.input_ids)
    example: Example = {
        "input_ids": tokenized.input_ids,
        "aspect_labels": tag(tokenized, segment.aspects) if "aspects" in layers else ignored,
        "opinion_labels": tag(tokenized, segment.opinions) if "opinions" in layers else ignored,
        "sentiment_labels": _sentiment_labels(segment, config.link_head) if "sentiment" in layers else ignored,
    }
    if config.link_head:
        pairs = [(a, o) for a in segment.aspects for o in segment.opinions] if "links" in layers else []
        links = {
            pair: _CLASS_OF.get(sentiment, LINKED) if "sentiment" in layers else LINKED
            for pair, sentiment in segment.links.items()
        }
        # One ignored pair keeps the tensors' shape in a batch that has no other.
        example["pairs"] = [[a.first_token, a.last_token, o.first_token, o.last_token] for a, o in pairs] or [[0] * 4]
        example["link_labels"] = [links.get(pair, UNLINKED) for pair in pairs] or [IGNORED]
    return example


def _sentiment_labels(segment: LabelledSegment, on_opinions: bool) -> list[int]:
    """Label aspects' tokens, as the paper does, and with the link head opinions' too, since some have no target."""
    stated: dict[Word, set[str | None]] = defaultdict(set)
    for finding in segment.findings:
        for span in (finding.opinion if on_opinions else None, finding.aspect):
            if span:
                stated[span].add(finding.sentiment)
    labels = [IGNORED] * len(segment.tokenized.input_ids)
    for span, sentiments in stated.items():
        for token in range(span.first_token, span.last_token + 1):
            labels[token] = _CLASS_OF.get(overall_sentiment(sentiments), IGNORED)
    return labels


def encode_documents(
    records: Iterable[Record], tokenizer: PreTrainedTokenizerBase, config: IMKTNConfig, max_tokens: int
) -> list[Example]:
    """Return each review's first tokens, labelled by `meta["stars"]` and `meta["domain"]` where those are set."""
    records = list(records)
    input_ids = Aligner(tokenizer, max_tokens).truncated_ids([blank_markup(record["text"]) for record in records])
    examples = []
    for record, ids in zip(records, input_ids, strict=True):
        meta = record.get("meta") or {}
        stars, domain = meta.get("stars"), meta.get("domain")
        if domain is not None and domain not in config.domains:
            raise InputError(f"A document has the domain {domain!r}, but the model's domains are {config.domains}.")
        if stars is not None and not (isinstance(stars, int | float) and 1 <= stars <= 5):
            raise InputError(f"A document has {stars!r} stars, which is not a number from 1 to 5.")
        sentiment = None if stars is None else "positive" if stars > 3 else "negative" if stars < 3 else "neutral"
        if ids and (sentiment or domain):
            examples.append(
                {
                    "input_ids": ids,
                    "domain_labels": IGNORED if domain is None else config.domains.index(domain),
                    "document_sentiment_labels": _CLASS_OF.get(sentiment, IGNORED),
                }
            )
    return examples
