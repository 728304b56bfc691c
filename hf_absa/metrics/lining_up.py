"""The check that stored predictions are about the gold's texts."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from hf_absa.errors import InputError
from hf_absa.records import CONFLICT, SENTIMENTS, Finding, Record


def line_up(gold: Sequence[Record], predictions: Sequence[Record]) -> list[list[Finding]]:
    """Return the predicted findings of each gold record.

    Raises:
        InputError: The two do not have the same texts in the same order, or a finding is malformed.
    """
    predictions = _without_repeats(predictions, gold)
    if len(predictions) != len(gold):
        raise InputError(
            f"The gold has {len(gold):,} texts but the predictions have {len(predictions):,}: "
            "they need the same texts in the same order."
        )
    for number, (expected, predicted) in enumerate(zip(gold, predictions, strict=True), 1):
        texts = [expected["text"], predicted["text"]]
        if texts[0] != texts[1]:
            first_difference = next(place for place, (a, b) in enumerate(zip_longest(*texts)) if a != b)
            start = max(first_difference - 20, 0)
            in_gold, in_predictions = (text[start : start + 60] for text in texts)
            raise InputError(
                f"Text {number} (id {expected['id']}) has {in_gold!r} in the gold but {in_predictions!r} in the "
                "predictions: they need the same texts in the same order."
            )
        for finding in predicted["findings"]:
            if fault := _fault(finding, predicted["text"]):
                raise InputError(f"A prediction for text {number} (id {expected['id']}) has {fault}.")
    return [record["findings"] for record in predictions]


def _without_repeats(predictions: Sequence[Record], gold: Sequence[Record]) -> list[Record]:
    """Drop identical predictions that the gold has no place for: a table of labels repeats a text for each aspect."""
    kept: list[Record] = []
    seen: dict[str, list[Finding]] = {}
    for record in predictions:
        is_next = len(kept) < len(gold) and gold[len(kept)]["text"] == record["text"]
        if is_next or seen.get(record["text"]) != record["findings"]:
            kept.append(record)
            seen[record["text"]] = record["findings"]
    return kept


def _fault(finding: Finding, text: str) -> str | None:
    for span in (finding["aspect"], finding["opinion"]):
        if span is not None and not _fits(span, text):
            return f"the span {span!r}, which does not fit the text"
    if finding["sentiment"] not in (*SENTIMENTS, CONFLICT, None):
        return f"the sentiment {finding['sentiment']!r}, which is not one of {', '.join(SENTIMENTS)}"
    if (score := finding.get("score")) is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
        return f"the score {score!r}, which is not between 0 and 1"
    return None


def _fits(span: Any, text: str) -> bool:
    match span:
        case {"text": term, "start": int(start), "end": int(end)}:
            return 0 <= start < end <= len(text) and text[start:end] == term
        case {"start": None, "end": None}:  # A given aspect that the text does not contain.
            return True
    return False
