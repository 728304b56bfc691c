"""Times a system from inside its own process. It needs only the standard library, so it runs in every environment."""

import statistics
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any, TypedDict


class Text(TypedDict):
    """One input.

    Attributes:
        text: The raw text.
        sentences: The same text split beforehand, for the systems that cannot read a whole review.
        aspects: The names to ask about, where aspects are given.
    """

    text: str
    sentences: list[str]
    aspects: list[str]


# Analyses texts, and returns the number of aspects found; None for a system that finds none.
Predict = Callable[[Sequence[Text]], int | None]


def measure(
    load: Callable[..., Predict],
    packages: Sequence[str],
    *,
    settings: dict[str, Any],
    first: Text,
    workloads: dict[str, list[Text]],
    repeat_seconds: float,
) -> dict[str, Any]:
    """Load a system, note when its first result came, and time it warm.

    Args:
        load: Builds the system.
        packages: Those whose versions to record.
        settings: The arguments of `load`.
        first: The text of the first result, which also warms the system up.
        workloads: Texts by name. Those of `one_sentence` are sent one at a time, and the others in one call.
        repeat_seconds: A timing is repeated until this much time is spent on it.
    """
    predict = load(**settings)
    predict([first])
    first_result_at = time.time()

    import torch  # Only now, so that a system's start does not pay for an import that it might not need.

    timings = {
        name: (_latency if name == "one_sentence" else _throughput)(predict, texts, repeat_seconds)
        for name, texts in workloads.items()
    }
    versions = {package: version(package) for package in ("torch", "transformers", *packages)}
    return timings | {"first_result_at": first_result_at, "threads": torch.get_num_threads(), "versions": versions}


def all_sentences(texts: Sequence[Text]) -> list[str]:
    """Return the sentences of all the texts."""
    return [sentence for text in texts for sentence in text["sentences"]]


def rates(texts: Sequence[Text], seconds: Sequence[float]) -> dict[str, Any]:
    """Describe passes over the texts by their median."""
    median = statistics.median(seconds)
    words = sum(len(text["text"].split()) for text in texts)
    return {
        "texts": len(texts),
        "words": words,
        "seconds": list(seconds),
        "texts_per_second": len(texts) / median,
        "words_per_second": words / median,
    }


def _latency(predict: Predict, texts: Sequence[Text], repeat_seconds: float) -> dict[str, Any]:
    seconds: list[float] = []
    while not seconds or sum(seconds) < repeat_seconds:
        seconds += [_timed(predict, [text])[0] for text in texts]
    return {"texts": len(texts), "calls": len(seconds), "milliseconds": 1000 * statistics.median(seconds)}


def _throughput(predict: Predict, texts: Sequence[Text], repeat_seconds: float) -> dict[str, Any]:
    seconds: list[float] = []
    while not seconds or sum(seconds) < repeat_seconds:
        elapsed, aspects = _timed(predict, texts)
        seconds.append(elapsed)
    per_sentence = None if aspects is None else aspects / len(all_sentences(texts))
    return rates(texts, seconds) | {"aspects_per_sentence": per_sentence}


def _timed(predict: Predict, texts: Sequence[Text]) -> tuple[float, int | None]:
    start = time.perf_counter()
    aspects = predict(texts)
    return time.perf_counter() - start, aspects
