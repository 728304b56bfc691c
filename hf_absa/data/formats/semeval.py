"""The XML of SemEval 2014 (also used by MAMS), 2015 and 2016."""

from pathlib import Path
from xml.etree import ElementTree

from hf_absa.data.formats.parsing import expecting, make_finding, make_record, read_text
from hf_absa.errors import InputError
from hf_absa.records import CONFLICT, SENTIMENTS, Finding, Record, make_span


def read_sentence_elements(path: Path) -> list[ElementTree.Element]:
    """Return the `<sentence>` elements of an XML file, of which there must be at least one."""
    try:
        sentences = list(ElementTree.fromstring(read_text(path)).iter("sentence"))
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not well-formed XML ({error}).") from error
    if not sentences:
        raise InputError(f"{path} has no <sentence> elements.")
    return sentences


def read_semeval(path: Path) -> list[Record]:
    """Read aspects with their sentiment; the format has no opinion words.

    A span that is repeated for several categories gives one finding for each distinct polarity. Categories, including
    those of implicit targets, go to `meta["categories"]`. A file that labels only categories has no annotated layer.
    """
    sentences = read_sentence_elements(path)
    labels = [label for sentence in sentences for label in sentence.iterfind(".//*[@polarity]")]
    only_categories = bool(labels) and not any("from" in label.attrib for label in labels)
    records = []
    for number, sentence in enumerate(sentences, 1):
        identifier = sentence.get("id", str(number))
        with expecting("a <text> and labels with from, to and polarity", path, identifier, "sentence"):
            if (text := sentence.findtext("text")) is None:
                raise KeyError("text")
            findings = [
                _finding(text, label)
                for label in (*sentence.iter("aspectTerm"), *sentence.iterfind(".//Opinion[@target]"))
                if label.get("target") != "NULL"
            ]
            categories = [
                {"category": label.get("category"), "sentiment": _sentiment(label)}
                for label in sentence.iterfind(".//*[@category]")
            ]
        annotated = () if only_categories else ("aspects", "sentiment")
        records.append(make_record(identifier, text, findings, annotated, categories=categories))
    return records


def _finding(text: str, label: ElementTree.Element) -> Finding:
    span = make_span(text, int(label.attrib["from"]), int(label.attrib["to"]))
    term = label.get("term", label.get("target"))
    if not 0 <= span["start"] < span["end"] <= len(text) or span["text"] != term:
        raise ValueError(f"characters {span['start']} to {span['end']} are {span['text']!r}, not {term!r}")
    return make_finding(span, None, _sentiment(label))


def _sentiment(label: ElementTree.Element) -> str | None:
    polarity = label.get("polarity", "").lower()
    if polarity and polarity not in (*SENTIMENTS, CONFLICT):
        raise KeyError(polarity)
    return polarity or None
