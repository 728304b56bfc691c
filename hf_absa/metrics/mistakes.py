"""The error split: each disagreement between gold and prediction, named by kind."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypedDict

from hf_absa.metrics.claims import Claim, claims_of, confirms, is_confirmed
from hf_absa.metrics.counts import Predictions
from hf_absa.records import Finding, Offsets, Record, annotated_layers, make_span

KINDS = ("missed", "spurious", "boundary", "link", "sentiment")


class Mistake(TypedDict):
    """A gold finding, a predicted one, or the two that belong together, with the text that they are about."""

    id: str
    text: str
    gold: Finding | None
    predicted: Finding | None


def split_errors(gold: Sequence[Record], predicted: Predictions) -> dict[str, list[Mistake]]:
    """Return the mistakes under each of `KINDS`, in the order of the records. No finding is in more than one."""
    mistakes: dict[str, list[Mistake]] = {kind: [] for kind in KINDS}
    for record, findings in zip(gold, predicted, strict=True):
        layers, text = annotated_layers(record), record["text"]
        for kind, expected, found in _disagreements(claims_of(record["findings"], layers), claims_of(findings, layers)):
            mistakes[kind].append(
                Mistake(id=record["id"], text=text, gold=_finding(text, expected), predicted=_finding(text, found))
            )
    return mistakes


def _disagreements(gold: list[Claim], predicted: list[Claim]) -> Iterator[tuple[str, Claim | None, Claim | None]]:
    unfound = [claim for claim in gold if not any(confirms(claim, other) for other in predicted)]
    wrong = [claim for claim in predicted if not is_confirmed(claim, gold)]
    for kind, related in _NEAR_MISSES.items():
        for expected in unfound.copy():
            if found := next((claim for claim in wrong if related(expected, claim)), None):
                unfound.remove(expected)
                wrong.remove(found)
                yield kind, expected, found
    for claim in unfound:
        yield _kind_without_partner(claim, predicted, "missed"), claim, None
    for claim in wrong:
        yield _kind_without_partner(claim, gold, "spurious"), None, claim


def _kind_without_partner(claim: Claim, other_side: list[Claim], otherwise: str) -> str:
    if any(claim.spans == other.spans for other in other_side):
        return "sentiment"
    has_aspect = claim.aspect is None or any(claim.aspect == other.aspect for other in other_side)
    has_opinion = claim.opinion is None or any(claim.opinion == other.opinion for other in other_side)
    return "link" if has_aspect and has_opinion else otherwise


def _overlap(first: Offsets | None, second: Offsets | None) -> bool:
    if first is None or second is None:
        return first is second
    return first[0] < second[1] and second[0] < first[1]


# Closest first, so that a finding is paired with the partner that explains it best.
_NEAR_MISSES: dict[str, Callable[[Claim, Claim], bool]] = {
    "sentiment": lambda gold, found: gold.spans == found.spans,
    "boundary": lambda gold, found: all(map(_overlap, gold.spans, found.spans)),
    "link": lambda gold, found: any(a and a == b for a, b in zip(gold.spans, found.spans, strict=True)),
}


def _finding(text: str, claim: Claim | None) -> Finding | None:
    if claim is None:
        return None
    aspect, opinion = (make_span(text, *span) if span else None for span in claim.spans)
    return {"aspect": aspect, "opinion": opinion, "sentiment": claim.sentiment}
