"""The texts that are timed, and the sentences that the peers learn from."""

import random
from collections.abc import Sequence

from hf_absa import load_corpus
from hf_absa.inference.segmentation import split_sentences
from hf_absa.records import SENTIMENTS, Record

from .timing import Text

SEED = 0
REVIEW_COUNT = 200
# Yelp has no labels, so the aspects that are given for its reviews are a user's likely list.
REVIEW_ASPECTS = ["food", "service", "staff", "price", "atmosphere"]


def short_sentences() -> list[Text]:
    """Return the SemEval-2014 restaurant test sentences, with their gold aspects."""
    return [
        Text(text=record["text"], sentences=[record["text"]], aspects=_aspect_names(record))
        for record in load_corpus("semeval", "14res")["test"]
    ]


def whole_reviews() -> list[Text]:
    """Return a seeded sample of Yelp restaurant reviews."""
    reviews = load_corpus("yelp", "restaurants")["train"]
    texts = reviews[random.Random(SEED).sample(range(len(reviews)), REVIEW_COUNT)]["text"]
    return [
        Text(text=text, sentences=[sentence.text for sentence in split_sentences(text)], aspects=REVIEW_ASPECTS)
        for text in texts
    ]


def subset(texts: Sequence[Text], count: int | None) -> list[Text]:
    """Return at most `count` texts, in order. They are evenly spaced by length, so that even a few are typical."""
    count = min(count or len(texts), len(texts))
    by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]["text"]))
    chosen = (by_length[int((rank + 0.5) * len(texts) / count)] for rank in range(count))
    return [texts[index] for index in sorted(chosen)]


def training_sentences() -> list[Record]:
    """Return the SemEval-2014 restaurant training sentences that have aspects and no `conflict`, in seeded order."""
    return [
        record
        for record in load_corpus("semeval", "14res")["train"].shuffle(seed=SEED, keep_in_memory=True)
        if record["findings"] and all(finding["sentiment"] in SENTIMENTS for finding in record["findings"])
    ]


def _aspect_names(record: Record) -> list[str]:
    return list(dict.fromkeys(finding["aspect"]["text"] for finding in record["findings"]))
