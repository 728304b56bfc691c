"""Rewrites training records the way real reviews are typed, keeping their spans in place."""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from hf_absa.inference.segmentation import split_sentences
from hf_absa.records import Finding, Record, Span, make_span

Edit = tuple[int, int, str]

_CLITIC = r"(?:s|t|m|d|ve|re|ll)\b"
_TOKENISER_SPACE = re.compile(
    rf" (?=[.,!?;:%)](?!\w)|n't\b|' ?{_CLITIC})|(?<=[($]) |(?<= ') (?={_CLITIC})", re.IGNORECASE
)
_EMOJI = ("😀", "😊", "😡", "😞", "🔥", "👍", "👎", "❤️", ":)", ":(", "!!!", "...")


def apply_edits(record: Record, edits: Iterable[Edit]) -> Record:
    """Replace stretches of the text, given as `(start, end, replacement)` in order, and move the spans along."""
    edits, old = list(edits), record["text"]
    pieces, position = [], 0
    for start, end, replacement in edits:
        pieces += [old[position:start], replacement]
        position = end
    text = "".join([*pieces, old[position:]])
    shifts = [0, *accumulate(len(replacement) - (end - start) for start, end, replacement in edits)]
    starts, ends = [edit[0] for edit in edits], [edit[1] for edit in edits]

    def move(span: Span | None) -> Span | None:
        if span is None:
            return None
        start, end = span["start"], span["end"]
        return make_span(text, start + shifts[bisect_right(ends, start)], end + shifts[bisect_left(starts, end)])

    findings: list[Finding] = [
        {**one, "aspect": move(one["aspect"]), "opinion": move(one["opinion"])} for one in record["findings"]
    ]
    return {**record, "text": text, "findings": findings}


def detokenise(record: Record) -> Record:
    """Undo the spaces that corpora put around punctuation: `is n't bad .` becomes `isn't bad.`."""
    return apply_edits(record, ((*space.span(), "") for space in _TOKENISER_SPACE.finditer(record["text"])))


def roughen(record: Record, rng: random.Random) -> Record:
    """Now and then change a record's case, drop its punctuation, add a typo or add an emoji."""
    if rng.random() < 0.1:
        recase = str.upper if rng.random() < 0.3 else str.lower
        record = apply_edits(
            record, ((at, at + 1, recase(old)) for at, old in enumerate(record["text"]) if recase(old) != old)
        )
    if rng.random() < 0.2:
        marks = r"[.,!?;](?=\s|$)" if rng.random() < 0.2 else r"[.!]$"
        record = apply_edits(record, ((*mark.span(), "") for mark in re.finditer(marks, record["text"])))
    if rng.random() < 0.1 and (words := list(re.finditer(r"[A-Za-z]{5,}", record["text"]))):
        word = rng.choice(words)
        at = rng.randrange(word.start() + 1, word.end() - 2)
        first, second = record["text"][at], record["text"][at + 1]
        record = apply_edits(record, [(at, at + 2, rng.choice([second + first, second, first + first + second]))])
    if rng.random() < 0.04:
        end = len(record["text"])
        record = apply_edits(record, [(end, end, f" {rng.choice(_EMOJI)}")])
    return record


def as_typed(records: Iterable[Record], rng: random.Random) -> list[Record]:
    """Return one random variant of each record: most as people type, some with a corpus's spacing."""
    return [roughen(detokenise(record) if rng.random() < 0.7 else record, rng) for record in records]


def sentence_records(record: Record) -> Iterator[Record]:
    """Yield a record for each sentence of a review, with the spans that lie wholly inside it."""
    for number, sentence in enumerate(split_sentences(record["text"])):
        findings: list[Finding] = []
        for finding in record["findings"]:
            aspect, opinion = (
                span if span and sentence.start <= span["start"] and span["end"] <= sentence.end else None
                for span in (finding["aspect"], finding["opinion"])
            )
            if aspect or opinion:
                findings.append({**finding, "aspect": aspect, "opinion": opinion})
        around = [(0, sentence.start, ""), (sentence.end, len(record["text"]), "")]
        yield apply_edits({**record, "id": f"{record['id']}:{number}", "findings": findings}, around)
