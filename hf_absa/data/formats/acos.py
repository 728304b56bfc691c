"""ACOS's tab-separated quadruples of aspect, category, polarity and opinion."""

from pathlib import Path

from hf_absa.data.formats.parsing import Words, expecting, make_finding, make_record, numbered_lines
from hf_absa.records import Record, Span

_SENTIMENTS = {"0": "negative", "1": "neutral", "2": "positive"}


def read_acos(path: Path) -> list[Record]:
    """Read quadruples. `meta["categories"]` has the category and sentiment of each, even where it has no span."""
    records = []
    for number, line in numbered_lines(path):
        with expecting("a sentence, then a tab before each 'start,end CATEGORY polarity start,end'", path, number):
            text, *quadruples = line.split("\t")
            words = Words(text)
            findings, categories = [], []
            for aspect, category, polarity, opinion in map(str.split, quadruples):
                findings.append(make_finding(_span(words, aspect), _span(words, opinion), _SENTIMENTS[polarity]))
                categories.append({"category": category, "sentiment": _SENTIMENTS[polarity]})
            records.append(make_record(number, text, findings, categories=categories))
    return records


def _span(words: Words, bounds: str) -> Span | None:
    first, stop = map(int, bounds.split(","))
    return None if first == -1 else words.span(first, stop)
