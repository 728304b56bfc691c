"""Fits a model's `score` and default `threshold` on dev records."""

from collections.abc import Iterator, Sequence

import numpy as np

from hf_absa.inference.analyzer import Analysis
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.inference.selection import select_findings
from hf_absa.metrics import score_records
from hf_absa.metrics.calibration import scored_outcomes
from hf_absa.records import Record

_THRESHOLDS = np.arange(0, 0.51, 0.05).round(2).tolist()
# How many right findings, and how many wrong ones, it takes to fit a slope for each decision, or one for all of them.
_FEWEST_FOR_EACH_SLOPE, _FEWEST_FOR_ONE_SLOPE = 30, 5


def calibrate(absa: ABSAPipeline, dev: Sequence[Record], targetless_dev: Sequence[Record] = ()) -> None:
    """Set `calibration` and `threshold` in the configuration of a pipeline's model.

    Args:
        absa: The pipeline. A kind of finding that the records say too little about keeps its calibration.
        dev: Records that the model was not trained on. The threshold is the one with their best F1 scores.
        targetless_dev: Records that label opinions with no target, which `dev` usually leaves out.
    """
    config = absa.model.config
    analyses = _analyses(absa, dev)
    targetless = analyses if targetless_dev is dev else _analyses(absa, targetless_dev)
    judged = {"pair": (dev, analyses), "aspect": (dev, analyses), "opinion": (targetless_dev, targetless)}
    config.calibration = dict(config.calibration or {})
    for kind, (records, found) in judged.items():
        outcomes = [outcome for pair in zip(records, found, strict=True) for outcome in _outcomes(kind, *pair)]
        evidence = np.array([log_odds for log_odds, _ in outcomes])
        right = np.array([is_right for _, is_right in outcomes], dtype=bool)
        fewest = min(right.sum(), (~right).sum())
        if fewest >= _FEWEST_FOR_EACH_SLOPE:
            config.calibration[kind] = fit_logistic(evidence, right)
        elif fewest >= _FEWEST_FOR_ONE_SLOPE:
            slope, bias = fit_logistic(evidence.sum(1), right)
            config.calibration[kind] = [slope] * evidence.shape[1] + [bias]

    def f1_at(threshold: float) -> float:
        found = [select_findings(one.text, one.candidates, None, threshold, config.calibration) for one in analyses]
        scores = score_records(dev, found)
        return sum(scores.get(name, 0) for name in ("triplet_f1", "pair_f1", "absa_f1", "aspect_f1"))

    config.threshold = max(_THRESHOLDS, key=f1_at)


def _analyses(absa: ABSAPipeline, records: Sequence[Record]) -> list[Analysis]:
    return list(absa.analyzer.analyses((one["text"], None) for one in records))


def _outcomes(kind: str, record: Record, analysis: Analysis) -> Iterator[tuple[list[float], bool]]:
    """Yield the evidence for each candidate of a kind that the record can judge, and whether it is right."""
    # Paired aspects are seldom shown alone, so they would teach the wrong base rate.
    paired = {one.aspect for one in analysis.candidates if one.kind == "pair"} if kind == "aspect" else set()
    for one in analysis.candidates:
        if one.kind == kind and one.aspect not in paired:
            findings = select_findings(analysis.text, [one], None, 0, None)
            yield from ((one.log_odds, right) for _, right in scored_outcomes([record], [findings]))


def fit_logistic(evidence: np.ndarray, right: np.ndarray) -> list[float]:
    """Return slopes and a bias by Newton's method, with a small ridge for evidence that hardly varies."""
    features = np.column_stack([evidence, np.ones(len(right))])
    weights, ridge = np.zeros(features.shape[1]), 0.1 * np.eye(features.shape[1])
    for _ in range(25):
        chance = (1 + np.tanh(features @ weights / 2)) / 2
        curvature = features.T * (chance * (1 - chance)) @ features + ridge
        weights -= np.linalg.solve(curvature, features.T @ (chance - right) + ridge @ weights)
    return weights.round(4).tolist()
