"""SetFit-ABSA."""

from collections.abc import Sequence
from functools import partial

from setfit import AbsaModel

from ..exchange import serve
from ..timing import Predict, Text, all_sentences, measure


def load(model: str, spacy_model: str) -> Predict:
    """Load the trained pair of models. They predict in length-sorted batches of 32."""
    absa = AbsaModel.from_pretrained(f"{model}/aspect", f"{model}/polarity", spacy_model=spacy_model)

    def predict(texts: Sequence[Text]) -> int:
        # Sentences, since it would encode a whole review again for each noun in it.
        return sum(map(len, absa.predict(all_sentences(texts))))

    return predict


if __name__ == "__main__":
    serve(partial(measure, load, ["setfit", "sentence-transformers", "spacy"]))
