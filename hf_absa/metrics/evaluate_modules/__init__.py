"""The scores as `evaluate.Metric` classes. Each subfolder is one that `evaluate.load` opens."""

from collections.abc import Sequence
from typing import Any

import evaluate
from datasets import Features, List, Value

from hf_absa.metrics.counts import Predictions
from hf_absa.metrics.scores import score_records
from hf_absa.records import Finding, Record, annotated_layers

_SPAN = {"start": Value("int64"), "end": Value("int64")}
_FINDINGS = List({"aspect": _SPAN, "opinion": _SPAN, "sentiment": Value("string")})
_INPUTS = """
Args:
    predictions: for each text, its list of findings, as `pipeline("absa")` returns them.
    references: for each text, its gold record.
Returns:
    Precision, recall and F1 as fractions, for the tasks that the references label.
"""


class _FindingsMetric(evaluate.Metric):
    """The part of `score_records` whose names begin with one of `tasks`."""

    tasks: tuple[str, ...]

    def add(self, *, prediction: Sequence[Finding], reference: Record) -> None:
        """Add one text."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Predictions, references: Sequence[Record]) -> None:
        """Add several texts."""
        # `evaluate` stores its inputs in a fixed schema, which optional fields such as `meta` and `score` do not fit.
        super().add_batch(
            predictions=[_stored(findings) for findings in predictions],
            references=[
                {"findings": _stored(record["findings"]), "annotated": list(annotated_layers(record))}
                for record in references
            ],
        )

    def _info(self) -> evaluate.MetricInfo:
        references = {"findings": _FINDINGS, "annotated": List(Value("string"))}
        features = Features({"predictions": _FINDINGS, "references": references})
        return evaluate.MetricInfo(description=self.__doc__, citation="", inputs_description=_INPUTS, features=features)

    def _compute(self, predictions: Predictions, references: Sequence[Record]) -> dict[str, float]:
        return {
            name: value for name, value in score_records(references, predictions).items() if name.startswith(self.tasks)
        }


class IMKTNMetric(_FindingsMetric):
    """Aspect extraction, opinion extraction, sentiment classification, and aspects with their sentiment."""

    tasks = ("aspect", "opinion", "sentiment", "absa")


class TOWEMetric(_FindingsMetric):
    """Opinion spans of the gold aspects. Pass predictions that were made with those aspects given."""

    tasks = ("towe",)


class TripletMetric(_FindingsMetric):
    """(aspect, opinion) pairs and (aspect, opinion, sentiment) triplets."""

    tasks = ("pair", "triplet")


def _stored(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    return [
        {"sentiment": finding["sentiment"]}
        | {
            role: span and {"start": span["start"], "end": span["end"]}
            for role, span in (("aspect", finding["aspect"]), ("opinion", finding["opinion"]))
        }
        for finding in findings
    ]
