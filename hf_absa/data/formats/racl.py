"""RACL's four parallel files, with one tag a word."""

from pathlib import Path

from hf_absa.data.formats.parsing import Words, expecting, make_finding, make_record, parallel_lines
from hf_absa.records import CONFLICT, Record

_TAGS = str.maketrans("012", "OBI", " \t")
_SENTIMENTS = {"1": "positive", "2": "negative", "3": "neutral", "4": CONFLICT}


def read_racl(sentence: Path, target: Path, opinion: Path, target_polarity: Path) -> list[Record]:
    """Read aspects with their sentiment, and opinions that are linked to no aspect."""
    records = []
    for number, (text, aspect_tags, opinion_tags, polarities) in parallel_lines(
        sentence, target, opinion, target_polarity
    ):
        with expecting("one target, opinion and polarity tag for each word", sentence, number):
            words = Words(text)
            # Polarity is read at an aspect's first word only: res15 has stray polarities outside any aspect.
            findings = [
                make_finding(span, None, _SENTIMENTS[polarities.split()[first]])
                for first, span in words.tagged_spans(aspect_tags.translate(_TAGS)).items()
            ]
            findings += [
                make_finding(None, span, None) for span in words.tagged_spans(opinion_tags.translate(_TAGS)).values()
            ]
            records.append(make_record(number, text, findings, ("aspects", "opinions", "sentiment")))
    return records
