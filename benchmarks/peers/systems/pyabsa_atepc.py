"""PyABSA's aspect extraction and sentiment classification."""

from collections.abc import Sequence
from contextlib import chdir
from functools import partial

from pyabsa import AspectTermExtraction

from ..exchange import serve
from ..timing import Predict, Text, all_sentences, measure


def load(model: str, spacy_model: str) -> Predict:
    """Load the trained checkpoint. It predicts in batches of 32, and neither saves nor prints."""
    with chdir(model):  # It finds files only below the working folder.
        extractor = AspectTermExtraction.AspectExtractor(model, auto_device="cpu")
    extractor.config.spacy_model = spacy_model

    def predict(texts: Sequence[Text]) -> int:
        # Sentences, since it would cut a review off at `max_seq_len`.
        results = extractor.predict(all_sentences(texts), save_result=False, print_result=False, eval_batch_size=32)
        return sum(len(result["aspect"]) for result in results)

    return predict


if __name__ == "__main__":
    serve(partial(measure, load, ["pyabsa", "spacy"]))
