"""TOWE's tab-separated rows: one for each target, with tagged copies of the sentence."""

from pathlib import Path

from hf_absa.data.formats.parsing import Words, expecting, make_finding, make_record, numbered_lines
from hf_absa.records import Finding, Record, Span


def read_towe(path: Path) -> list[Record]:
    """Read one record of (aspect, opinion) pairs for each `s_id`."""
    sentences: dict[tuple[str, str], list[Finding]] = {}
    for number, line in numbered_lines(path)[1:]:
        with expecting("s_id, sentence, target_tags and opinion_words_tags", path, number):
            identifier, text, aspect_tags, opinion_tags = line.split("\t")
            words = Words(text)
            (aspect,) = _spans(words, aspect_tags)
            findings = [make_finding(aspect, opinion, None) for opinion in _spans(words, opinion_tags) or [None]]
            sentences.setdefault((identifier, text), []).extend(findings)
    return [
        make_record(identifier, text, findings, ("aspects", "opinions", "links"))
        for (identifier, text), findings in sentences.items()
    ]


def _spans(words: Words, tagged_sentence: str) -> list[Span | None]:
    # Only the tags are read: in one row the tagged copy misspells a word.
    return list(words.tagged_spans("".join(tagged_word[-1] for tagged_word in tagged_sentence.split())).values())
