"""Fills the layers that a user did not label with the starting model's own answers.

The encoder is shared, so a head that gets no loss decays as the others train. Its old answers hold it in place.
"""

from collections.abc import Sequence

from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.records import SENTIMENTS, Finding, Record, Span, annotated_layers, aspect_sentiments, offsets


def complete_layers(records: Sequence[Record], absa: ABSAPipeline) -> list[Record]:
    """Return the records with model-labelled opinions, links and sentiment where they have none. No label changes."""
    known = set(absa.model.config.reported_layers)
    texts = [record["text"] for record in records]
    for_aspects = absa(texts, aspects=[_spans(record["findings"], "aspect") for record in records])
    completed: list[Record] = []
    for record, answers, unprompted in zip(records, for_aspects, absa(texts), strict=True):
        layers, findings = set(annotated_layers(record)), record["findings"]
        if "aspects" in layers and "opinions" not in layers and "opinions" in known:
            findings = _with_opinions(findings, answers, unprompted)
            layers |= known & {"opinions", "links"}
        if "aspects" in layers and "sentiment" not in layers and "sentiment" in known:
            findings = _with_sentiment(findings, answers)
            layers.add("sentiment")
        completed.append({**record, "findings": findings, "annotated": sorted(layers)})
    return completed


def _with_opinions(gold: list[Finding], answers: list[Finding], unprompted: list[Finding]) -> list[Finding]:
    sentiments, aspects = aspect_sentiments(gold), _spans(gold, "aspect")
    findings: list[Finding] = []
    for answer in answers:
        if answer["aspect"] and (stated := sentiments[offsets(answer["aspect"])]):
            # Of a conflict, the model knows better which opinion is which.
            answer["sentiment"] = stated if stated in SENTIMENTS or not answer["opinion"] else answer["sentiment"]
        findings.append(answer)
    taken = aspects + _spans(answers, "opinion")
    for finding in unprompted:
        if (opinion := finding["opinion"]) and not any(_overlap(opinion, span) for span in taken):
            findings.append({**finding, "aspect": None})
            taken.append(opinion)
    return findings


def _with_sentiment(gold: list[Finding], answers: list[Finding]) -> list[Finding]:
    predicted = aspect_sentiments(answers)
    return [
        {**one, "sentiment": one["sentiment"] or predicted.get(offsets(one["aspect"]))} if one["aspect"] else one
        for one in gold
    ]


def _spans(findings: list[Finding], role: str) -> list[Span]:
    spans = (finding["aspect"] if role == "aspect" else finding["opinion"] for finding in findings)
    return [span for span in spans if span and span["start"] is not None]


def _overlap(one: Span, other: Span) -> bool:
    return one["start"] < other["end"] and other["start"] < one["end"]
