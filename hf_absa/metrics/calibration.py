"""How well `score` estimates the chance that a finding is right."""

from collections.abc import Sequence

from hf_absa.metrics.claims import claims_of, is_confirmed
from hf_absa.metrics.counts import Predictions
from hf_absa.records import Record, annotated_layers

BINS = 10


def scored_outcomes(gold: Sequence[Record], predicted: Predictions) -> list[tuple[float, bool]]:
    """Return (score, whether it is right) for each prediction that has a score and that the gold can judge."""
    outcomes = []
    for record, findings in zip(gold, predicted, strict=True):
        layers = annotated_layers(record)
        gold_claims = claims_of(record["findings"], layers)
        for finding in findings:
            if (score := finding.get("score")) is not None and (claims := claims_of([finding], layers)):
                outcomes.append((score, all(is_confirmed(claim, gold_claims) for claim in claims)))
    return outcomes


def expected_calibration_error(gold: Sequence[Record], predicted: Predictions) -> float | None:
    """Return the gap between mean score and accuracy in ten equal bins, weighted by their sizes.

    None means that no prediction has a score.
    """
    outcomes = scored_outcomes(gold, predicted)
    if not outcomes:
        return None
    gaps = [0.0] * BINS
    for score, right in outcomes:
        gaps[min(int(score * BINS), BINS - 1)] += score - right
    return sum(map(abs, gaps)) / len(outcomes)
