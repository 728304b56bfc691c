"""ASOTE's JSON Lines: one row for each aspect, or one for a sentence that has none."""

import json
from pathlib import Path
from typing import Any

from hf_absa.data.formats.parsing import Words, expecting, make_finding, make_record, numbered_lines
from hf_absa.records import Finding, Record


def read_asote(path: Path) -> list[Record]:
    """Read one record for each distinct sentence.

    A linked finding takes its opinion's polarity; an aspect with no opinion keeps its own.
    """
    sentences: dict[str, list[Finding]] = {}
    for number, line in numbered_lines(path):
        with expecting("an ASOTE row", path, number):
            row = json.loads(line)
            sentences.setdefault(row["sentence"], []).extend(_findings(row))
    return [make_record(number, text, findings) for number, (text, findings) in enumerate(sentences.items(), 1)]


def _findings(row: dict[str, Any]) -> list[Finding]:
    if "aspect_term" not in row:
        return []
    words = Words(row["sentence"])
    aspect = words.span(row["aspect_term"]["start"], row["aspect_term"]["end"])
    # An aspect with no opinion still has an entry under "opinions", which lacks the term.
    linked = [
        make_finding(aspect, words.span(term["start"], term["end"]), opinion["polarity"])
        for opinion in row["opinions"]
        if (term := opinion.get("opinion_term"))
    ]
    return linked or [make_finding(aspect, None, row["polarity"])]
