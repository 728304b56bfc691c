"""Precision, recall and F1 from counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from hf_absa.metrics.counts import ASPECT_FREE, Counts, Predictions, count_records
from hf_absa.records import SENTIMENTS, Record

TASKS = ("aspect", "opinion", "sentiment", "absa", "towe", "pair", "triplet")

# The values are numbers, or arrays with one number for each bootstrap sample: the same arithmetic serves both.
Totals = Mapping[tuple[str, str], Any]


def score_records(
    gold: Sequence[Record], predicted: Predictions, given_aspect_predictions: Predictions | None = None
) -> dict[str, float]:
    """Score predictions by exact character offsets, on the layers that the gold labels.

    Args:
        gold: The labelled records.
        predicted: For each record, the findings predicted from its text alone.
        given_aspect_predictions: For each record, the findings predicted with its gold aspects given, which the
            `towe` scores use. Without them, those scores use the pairs in `predicted` whose aspect is a gold one.

    Returns:
        `<task>_precision`, `<task>_recall` and `<task>_f1` as fractions, for each of `TASKS` that the gold supports,
        and `aspect_free_false_alarms`, the share of records with no aspect that were given one, if there are any.

    Raises:
        InputError: There is not one list of findings for each record.
    """
    return scores_from_counts(count_records(gold, predicted, given_aspect_predictions))


def scores_from_counts(counts: Sequence[Counts]) -> dict[str, float]:
    """Score the result of `count_records`."""
    totals: Counter[tuple[str, str]] = Counter()
    for record in counts:
        totals.update(record)
    return scores_from_totals(totals)


def scores_from_totals(totals: Totals) -> dict[str, Any]:
    """Turn counts, summed over records, into scores."""
    scores = {}
    for task in TASKS:
        # Sentiment is the macro average over its classes; every other task is a single class.
        classes = SENTIMENTS if task == "sentiment" else (task,)
        if (classes[0], "gold") in totals:
            precision, recall = (_macro_average(totals, classes, side) for side in ("predicted", "gold"))
            scores[f"{task}_precision"] = precision
            scores[f"{task}_recall"] = recall
            scores[f"{task}_f1"] = _ratio(2 * precision * recall, precision + recall)
    if (ASPECT_FREE, "gold") in totals:
        scores["aspect_free_false_alarms"] = _ratio(totals[ASPECT_FREE, "predicted"], totals[ASPECT_FREE, "gold"])
    return scores


def _macro_average(totals: Totals, classes: Sequence[str], side: str) -> Any:
    # A class that neither side uses is left out, or perfect predictions on data without `neutral` would score 2/3.
    classes_in_use = sum(totals[name, "gold"] + totals[name, "predicted"] > 0 for name in classes)
    return _ratio(sum(_ratio(totals[name, "correct"], totals[name, side]) for name in classes), classes_in_use)


def _ratio(part: Any, whole: Any) -> Any:
    """Divide, with 0 / 0 as 0."""
    return part / (whole + (whole == 0))
