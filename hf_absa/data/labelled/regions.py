"""What labelling tools have in common: labelled stretches of text, arrows between them, and JavaScript offsets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hf_absa.data.labelled.draft import Draft
from hf_absa.data.labelled.label_names import SENTIMENT_NAMES, parse_span_labels
from hf_absa.records import Offsets, Span


class Region(NamedTuple):
    """A labelled stretch of text, with offsets in characters."""

    start: Any
    end: Any
    labels: list[str]
    term: str | None = None


class Relation(NamedTuple):
    """An arrow between two regions, in either direction."""

    ends: tuple[Any, Any]
    labels: list[str]


def add_regions(draft: Draft, regions: Mapping[Any, Region], relations: Iterable[Relation]) -> None:
    """Add a finding for each relation, and one for each region that is in none.

    A pair takes its sentiment from the relation, or else from the opinion, or else from the aspect.
    """
    parsed: dict[Any, tuple[str, Span | None, str | None]] = {}
    for key, region in regions.items():
        span = draft.span("span", region.term, region.start, region.end)
        with draft.checking():
            role, sentiment = parse_span_labels(region.labels)
            parsed[key] = role, span, sentiment
    linked: set[Any] = set()
    for relation in relations:
        linked.update(relation.ends)
        if any(end not in regions for end in relation.ends):
            draft.report("a relation points to a span that does not exist")
        elif all(end in parsed for end in relation.ends):
            ends = {role: (span, sentiment) for role, span, sentiment in map(parsed.__getitem__, relation.ends)}
            if len(ends) == 1:
                draft.report(f"a relation joins two {next(iter(ends))}s, not an aspect and an opinion")
                continue
            (aspect, of_aspect), (opinion, of_opinion) = ends["aspect"], ends["opinion"]
            stated = next((label for label in relation.labels if label.strip().casefold() in SENTIMENT_NAMES), None)
            draft.add(aspect, opinion, stated or of_opinion or of_aspect)
    for key, (role, span, sentiment) in parsed.items():
        if key not in linked:
            draft.add(span if role == "aspect" else None, span if role == "opinion" else None, sentiment)


def utf16_positions(text: str) -> list[int]:
    """Return the character at each UTF-16 offset, the end included. Most emoji take two."""
    return [place for place, character in enumerate(text) for _ in range(1 + (character > "\uffff"))] + [len(text)]


def convert_offsets(positions: Sequence[int], start: Any, end: Any) -> Offsets | None:
    """Return offsets in characters, or None if they are not among the positions."""
    if all(isinstance(offset, int) and 0 <= offset < len(positions) for offset in (start, end)):
        return positions[start], positions[end]
    return None
