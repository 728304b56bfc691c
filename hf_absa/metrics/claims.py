"""Findings cut down to what the gold can confirm or refute."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from hf_absa.metrics.counts import as_triplet
from hf_absa.records import SENTIMENTS, Finding, Offsets, aspect_sentiments


class Claim(NamedTuple):
    """A finding without the layers that the gold does not label."""

    aspect: Offsets | None
    opinion: Offsets | None
    sentiment: str | None

    @property
    def spans(self) -> tuple[Offsets | None, Offsets | None]:
        return self.aspect, self.opinion


def claims_of(findings: Sequence[Finding], layers: Collection[str]) -> list[Claim]:
    """Return the distinct claims: whole findings where links are labelled, otherwise aspects and opinions apart."""
    triplets = [as_triplet(finding) for finding in findings]
    claims = []
    if "links" in layers:
        claims += [Claim(*triplet) for triplet in triplets if any(triplet[:2])]
    else:
        if "aspects" in layers:
            claims += [Claim(aspect, None, sentiment) for aspect, sentiment in aspect_sentiments(findings).items()]
        if "opinions" in layers:
            claims += [Claim(None, opinion, None) for _, opinion, _ in triplets if opinion]
    if "sentiment" not in layers:
        claims = [claim._replace(sentiment=None) for claim in claims]
    return list(dict.fromkeys(claims))


def confirms(gold: Claim, predicted: Claim) -> bool:
    """Tell whether a prediction is right. As in the scores, `conflict` or unlabelled gold accepts any sentiment."""
    return gold.spans == predicted.spans and (gold.sentiment == predicted.sentiment or gold.sentiment not in SENTIMENTS)


def is_confirmed(predicted: Claim, gold: Iterable[Claim]) -> bool:
    """Tell whether any gold claim confirms a prediction."""
    return any(confirms(claim, predicted) for claim in gold)
