"""hf_absa, through `pipeline("absa")`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from transformers import pipeline

import hf_absa  # noqa: F401  Registers the pipeline.

from ..exchange import serve
from ..timing import Predict, Text, measure


def load(given_aspects: bool = False, **options: Any) -> Predict:
    """Build the pipeline with `options`. It reads raw text, so its time includes splitting sentences."""
    absa = pipeline("absa", **options)

    def predict(texts: Sequence[Text]) -> int:
        aspects = [text["aspects"] for text in texts] if given_aspects else None
        results = absa([text["text"] for text in texts], aspects=aspects)
        # An aspect has a finding for each of its opinions, but counts once, as it does for the peers.
        return sum(len({f["aspect"]["start"] for f in findings if f["aspect"]} - {None}) for findings in results)

    return predict


if __name__ == "__main__":
    serve(partial(measure, load, ["hf_absa", "onnxruntime"]))
