"""OATS: `sentence####[[target, category, polarity, opinion], ...]` lines, whose offsets are in a separate XML file."""

import ast
from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element

from hf_absa.data.formats.parsing import expecting, make_finding, make_record, numbered_lines
from hf_absa.data.formats.semeval import read_sentence_elements
from hf_absa.records import Record, Span, make_span

_IMPLICIT = "NULL"

# (text, target, opinion, polarity) to the spans of each such quadruple.
_Placements = dict[tuple[str, str, str, str], list[tuple[Span | None, Span | None]]]


def read_oats(quadruples: Path, xml: Path) -> list[Record]:
    """Read one split's quadruples, placed by the XML that covers all splits.

    A phrase that its sentence does not contain is read as implicit. Categories go to `meta["categories"]`.
    """
    placements = _read_placements(xml)
    records = []
    for number, line in numbered_lines(quadruples):
        with expecting("sentence####[[target, category, polarity, opinion], ...]", quadruples, number):
            text, labels = line.split("####")
            findings, categories = [], []
            for target, category, polarity, opinion in ast.literal_eval(labels):
                # A few sentences are spelt differently in the XML, and so are not found there.
                spans = placements.get((text, target, opinion, polarity), [(_find(text, target), _find(text, opinion))])
                findings += [make_finding(*pair, polarity) for pair in spans]
                categories.append({"category": category, "sentiment": polarity})
            records.append(make_record(number, text, findings, categories=categories))
    return records


def _read_placements(xml: Path) -> _Placements:
    placements: _Placements = defaultdict(list)
    for number, sentence in enumerate(read_sentence_elements(xml), 1):
        text = sentence.findtext("text", "")
        with expecting("opinions with a target, a phrase, offsets and a polarity", xml, number, "sentence"):
            for label in sentence.iter("Opinion"):
                key = text, label.attrib["target"], label.attrib["opinion_phrase"], label.attrib["polarity"].lower()
                placements[key].append((_placed(text, label, "target"), _placed(text, label, "opinion_phrase")))
    return placements


def _placed(text: str, label: Element, role: str) -> Span | None:
    phrase = label.attrib[role]
    # The XML's end offsets are inclusive.
    span = make_span(text, int(label.attrib[f"{role}_from"]), int(label.attrib[f"{role}_to"]) + 1)
    return span if phrase != _IMPLICIT and span["text"] == phrase else None


def _find(text: str, phrase: str) -> Span | None:
    start = text.find(phrase)
    return make_span(text, start, start + len(phrase)) if phrase != _IMPLICIT and start >= 0 else None
