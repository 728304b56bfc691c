"""A user's files in the formats of SemEval and ASTE. Unlike the corpus parsers, these go on after a bad label."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree import ElementTree

from hf_absa.data.formats.parsing import Words
from hf_absa.data.labelled.draft import Draft
from hf_absa.data.tables import Row
from hf_absa.errors import InputError
from hf_absa.records import LAYERS, Span

ASTE_LINE = re.compile(r"(?P<text>.*)####\s*(?P<triplets>\[[^#]*)")


def draft_semeval(name: str, lines: Iterable[Row]) -> Iterator[Draft]:
    """Draft each `<sentence>`, numbered from 1, with the `rid` of its `<Review>` as the review id."""
    try:
        root = ElementTree.fromstring("\n".join(line.cells["text"] for line in lines).lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{name} is not well-formed XML ({error}).") from error
    reviews = {sentence: review.get("rid") for review in root.iter("Review") for sentence in review.iter("sentence")}
    terms = {
        sentence: [*sentence.iter("aspectTerm"), *sentence.iterfind(".//Opinion[@target]")]
        for sentence in root.iter("sentence")
    }
    if not any(terms.values()):
        raise InputError(f"{name} has no <sentence> with an <aspectTerm> or an <Opinion> that names its target.")
    for number, (sentence, labels) in enumerate(terms.items(), 1):
        draft = Draft(number)
        with draft.checking():
            draft.describe(sentence.get("id"), sentence.findtext("text"), {"review_id": reviews.get(sentence)})
            for label in labels:
                if (term := label.get("term", label.get("target"))) != "NULL":
                    aspect = draft.span("aspect", term, label.get("from"), label.get("to"))
                    draft.add(aspect, None, label.get("polarity"))
        yield draft


def draft_aste(lines: Iterable[Row]) -> Iterator[Draft]:
    """Draft each line of `text####[(aspect words, opinion words, polarity), ...]`."""
    for number, cells in lines:
        if cells["text"].strip():
            draft = Draft(number, annotated=LAYERS)
            with draft.checking("text####[([0], [2], 'POS'), ...]"):
                if not (fields := ASTE_LINE.match(cells["text"])):
                    raise ValueError
                draft.describe(None, fields["text"], {})
                for aspect, opinion, polarity in ast.literal_eval(fields["triplets"].strip()):
                    draft.add(_word_span(draft, "aspect", aspect), _word_span(draft, "opinion", opinion), polarity)
            yield draft


def _word_span(draft: Draft, role: str, positions: Sequence[int]) -> Span | None:
    try:
        return None if list(positions) in ([], [-1]) else Words(draft.text).span(min(positions), max(positions) + 1)
    except ValueError as error:
        draft.report(f"the {role}'s {error}")
        return None
