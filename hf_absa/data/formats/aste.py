"""The `text####[(aspect, opinion, polarity), ...]` lines of ASTE and DMASTE."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

from hf_absa.data.formats.parsing import Words, expecting, make_finding, make_record, numbered_lines
from hf_absa.records import Record, Span

_SENTIMENTS = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}
_LINE = re.compile(r"(?P<text>.*)####\s*(?P<triplets>\[.*\])\s*(?:####(?P<subdomain>.*))?")


def read_aste(path: Path) -> list[Record]:
    """Read triplets, one text a line; a record's id is its line number.

    A span runs from the first word it lists to the last, which reads both ASTE's `[3, 4, 5]` and DMASTE's `[3, 5]`.
    `[-1]` is an implicit span. DMASTE's third field becomes `meta["subdomain"]`.
    """
    records = []
    for number, line in numbered_lines(path):
        with expecting("text####[([0], [2], 'POS'), ...]", path, number):
            if not (fields := _LINE.fullmatch(line)):
                raise ValueError("no list of triplets follows a ####")
            words = Words(fields["text"])
            findings = [
                make_finding(_span(words, aspect), _span(words, opinion), _SENTIMENTS[polarity])
                for aspect, opinion, polarity in ast.literal_eval(fields["triplets"])
            ]
            meta = {"subdomain": fields["subdomain"]} if fields["subdomain"] else {}
            records.append(make_record(number, words.text, findings, **meta))
    return records


def _span(words: Words, positions: Sequence[int]) -> Span | None:
    return None if list(positions) == [-1] else words.span(positions[0], positions[-1] + 1)
