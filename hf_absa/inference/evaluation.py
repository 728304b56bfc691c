"""Makes the predictions that `hf_absa.metrics.score_records` takes."""

from collections.abc import Callable, Sequence

from hf_absa.records import Finding, Record, annotated_layers

Predictions = list[list[Finding]]


def predict_for_scoring(
    absa: Callable[..., Predictions], gold: Sequence[Record]
) -> tuple[Predictions, Predictions | None]:
    """Return a pipeline's findings from the raw texts and, if the gold has links, with the gold aspects given."""
    texts = [record["text"] for record in gold]
    aspects = [
        [aspect for finding in record["findings"] if (aspect := finding["aspect"]) and aspect["start"] is not None]
        if "links" in annotated_layers(record)
        else []
        for record in gold
    ]
    has_links = any("links" in annotated_layers(record) for record in gold)
    return absa(texts), absa(texts, aspects=aspects) if has_links else None
