"""Counts, record by record, of what the gold holds, what was predicted, and what the two share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hf_absa.errors import InputError
from hf_absa.records import SENTIMENTS, Finding, Offsets, Record, annotated_layers, aspect_sentiments, offsets

Predictions = Sequence[Sequence[Finding]]
# Keyed by (task, "gold" | "predicted" | "correct"). A task that the record does not label has no keys.
Counts = dict[tuple[str, str], int]
Triplet = tuple[Offsets | None, Offsets | None, str | None]

ASPECT_FREE = "aspect_free"


def count_records(
    gold: Sequence[Record], predicted: Predictions, given_aspect_predictions: Predictions | None = None
) -> list[Counts]:
    """Return each record's counts. See `score_records` for the arguments."""
    given = predicted if given_aspect_predictions is None else given_aspect_predictions
    for predictions in (predicted, given):
        if len(predictions) != len(gold):
            raise InputError(f"There are {len(gold)} gold records but predictions for {len(predictions)}.")
    return [_count_record(*aligned) for aligned in zip(gold, predicted, given, strict=True)]


def as_triplet(finding: Finding) -> Triplet:
    """Return a finding as a hashable value. A given aspect that the text does not contain counts as no aspect."""
    aspect, opinion = (
        offsets(span) if span and span["start"] is not None else None
        for span in (finding["aspect"], finding["opinion"])
    )
    return aspect, opinion, finding["sentiment"]


def spans_in_role(findings: Iterable[Finding], role: int) -> set[Offsets]:
    """Return the distinct aspects (role 0) or opinions (role 1)."""
    return {span for finding in findings if (span := as_triplet(finding)[:2][role])}


def _count_record(record: Record, predicted: Sequence[Finding], given: Sequence[Finding]) -> Counts:
    counts: Counts = {}
    for task, expected, found in _compared_sets(record, predicted, given):
        counts[task, "gold"] = len(expected)
        counts[task, "predicted"] = len(found)
        counts[task, "correct"] = len(expected & found)
    if counts.get(("aspect", "gold")) == 0:
        counts[ASPECT_FREE, "gold"] = 1
        counts[ASPECT_FREE, "predicted"] = int(counts["aspect", "predicted"] > 0)
    return counts


def _compared_sets(
    record: Record, predicted: Sequence[Finding], given: Sequence[Finding]
) -> Iterator[tuple[str, set[Any], set[Any]]]:
    """Yield the gold and the predicted items of each task that the record's layers support."""
    layers, gold = annotated_layers(record), record["findings"]
    gold_aspects = spans_in_role(gold, 0)
    if "aspects" in layers:
        yield "aspect", gold_aspects, spans_in_role(predicted, 0)
    if "opinions" in layers:
        yield "opinion", spans_in_role(gold, 1), spans_in_role(predicted, 1)
    if "aspects" in layers and "sentiment" in layers:
        expected, found = aspect_sentiments(gold), aspect_sentiments(predicted)
        yield "absa", *_without_unscored(set(expected.items()), set(found.items()))
        extracted = [aspect for aspect in found if expected.get(aspect) in SENTIMENTS]
        for sentiment in SENTIMENTS:
            gold_side, found_side = ({a for a in extracted if side[a] == sentiment} for side in (expected, found))
            yield sentiment, gold_side, found_side
    if "links" in layers:
        gold_pairs = _pairs(gold)
        yield "towe", gold_pairs, {pair for pair in _pairs(given) if pair[0] in gold_aspects}
        yield "pair", gold_pairs, _pairs(predicted)
        if "sentiment" in layers:
            yield "triplet", *_without_unscored(_linked(gold), _linked(predicted))


def _linked(findings: Iterable[Finding]) -> set[Triplet]:
    return {triplet for triplet in map(as_triplet, findings) if triplet[0] and triplet[1]}


def _pairs(findings: Iterable[Finding]) -> set[tuple[Offsets | None, Offsets | None]]:
    return {triplet[:2] for triplet in _linked(findings)}


def _without_unscored(gold: set[Any], predicted: set[Any]) -> tuple[set[Any], set[Any]]:
    """Drop gold whose sentiment, the last field, is `conflict` or unlabelled, and predictions on the same spans."""
    scored = {item for item in gold if item[-1] in SENTIMENTS}
    unscored_spans = {item[:-1] for item in gold} - {item[:-1] for item in scored}
    return scored, {item for item in predicted if item[:-1] not in unscored_spans}
