"""MRC-MVT's examples: questions about a sentence, with their answers."""

from collections.abc import Iterable, Iterator

from hf_absa.inference.alignment import Aligner, Word
from hf_absa.models.base import IGNORED
from hf_absa.models.towe_mrc import TOWEMRCConfig
from hf_absa.training.encoding.segments import Example, LabelledSegment, tag


def encode_questions(
    segments: Iterable[LabelledSegment], view: str, aligner: Aligner, config: TOWEMRCConfig
) -> list[Example]:
    """Return the examples of one view: `towe`, `oate`, `prc` or `aspects`."""
    asked = [
        (
            config.question(view, **{slot: segment.tokenized.text_of(span) for slot, span in slots.items()}),
            segment,
            answer,
        )
        for segment in segments
        if ("aspects" if view == "aspects" else "links") in segment.layers
        for slots, answer in _questions(segment, view)
    ]
    inputs = aligner.tokenize_questions([(question, segment.tokenized.segment) for question, segment, _ in asked])
    examples = []
    for tokenized, (_, _, answer) in zip(inputs, asked, strict=True):
        example: Example = {"input_ids": tokenized.input_ids, "token_type_ids": tokenized.encoding.type_ids}
        if isinstance(answer, bool):
            example |= {"labels": [IGNORED] * len(tokenized.input_ids), "relation_labels": int(answer)}
        else:
            # The question has moved the tokens, so the answer is found again by its offsets.
            spans = filter(None, (tokenized.covering((span.start, span.end)) for span in answer))
            example |= {"labels": tag(tokenized, spans), "relation_labels": IGNORED}
        examples.append(example)
    return examples


def _questions(segment: LabelledSegment, view: str) -> Iterator[tuple[dict[str, Word], list[Word] | bool]]:
    aspects, opinions, links = segment.aspects, segment.opinions, segment.links
    if view == "aspects":
        yield {}, aspects
    elif view == "towe":
        yield from (({"aspect": a}, [o for o in opinions if (a, o) in links]) for a in aspects)
    elif view == "oate":
        yield from (({"opinion": o}, [a for a in aspects if (a, o) in links]) for o in opinions)
    else:
        yield from (({"aspect": a, "opinion": o}, (a, o) in links) for a in aspects for o in opinions)
