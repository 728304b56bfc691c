"""doccano's JSON Lines export of a sequence labelling project, with or without relations."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import regex

from hf_absa.data.labelled.draft import Draft
from hf_absa.data.labelled.regions import Region, Relation, add_regions, convert_offsets, utf16_positions
from hf_absa.data.labelled.spans import is_whole_words
from hf_absa.data.tables import Row
from hf_absa.errors import InputError

SPAN_KEYS = ("entities", "label", "labels")
_OWN_KEYS = {"id", "text", "data", "relations", "meta", "Comments", *SPAN_KEYS}

# Gives the character at each offset of a text.
Counting = Callable[[str], Sequence[int]]
# The export names neither a span's words nor how its offsets count. The first of these is doccano's default.
_COUNTINGS: tuple[Counting, ...] = (
    utf16_positions,
    # Spans that a script imported come back as they went in.
    lambda text: range(len(text) + 1),
    # Projects with "Count grapheme clusters as one character".
    lambda text: [cluster.start() for cluster in regex.finditer(r"\X|\Z", text)],
    # Versions that count a Windows line break once.
    lambda text: [place for place in utf16_positions(text) if text[place - 1 : place + 1] != "\r\n"],
)


def draft_doccano(rows: Sequence[Row]) -> list[Draft]:
    """Draft each exported text."""
    drafts, labelled = [], []
    for number, cells in rows:
        drafts.append(draft := Draft(number))
        with draft.checking("a doccano text with spans such as [0, 4, 'aspect']"):
            others = {key: cells[key] for key in cells if key not in _OWN_KEYS}
            draft.describe(cells.get("id"), cells.get("text", cells.get("data")), others | (cells.get("meta") or {}))
            relations = [
                Relation((relation["from_id"], relation["to_id"]), [str(relation.get("type"))])
                for relation in cells.get("relations") or []
            ]
            labelled.append((draft, _regions(cells), relations))
    countings = _likely_countings([(draft.text, list(regions.values())) for draft, regions, _ in labelled])
    for draft, regions, relations in labelled:
        with draft.checking("relations between the ids of spans"):
            first, *rivals = (_in_characters(regions, counting(draft.text)) for counting in countings)
            if any(rival != first for rival in rivals):
                raise InputError("its emoji or line breaks leave it unclear which words the offsets mean")
            add_regions(draft, first, relations)
    return drafts


def _regions(cells: dict[str, Any]) -> dict[Any, Region]:
    spans = cells[next((key for key in SPAN_KEYS if key in cells), "label")]
    regions = {}
    for place, span in enumerate(spans):
        is_entity = isinstance(span, dict)
        start, end, label = (span["start_offset"], span["end_offset"], span["label"]) if is_entity else span
        key = span.get("id", place) if is_entity else place
        if key in regions:
            raise ValueError
        regions[key] = Region(start, end, [str(label)])
    return regions


def _likely_countings(texts: Sequence[tuple[str, Sequence[Region]]]) -> Sequence[Counting]:
    """Keep the default, unless other countings put more spans on whole words, and most of those in dispute."""
    fits: Counter[Counting] = Counter()
    disputed = 0
    for text, regions in texts:
        positions = [counting(text) for counting in _COUNTINGS]
        for region in regions:
            readings = [convert_offsets(places, region.start, region.end) for places in positions]
            if len(set(readings)) > 1:
                disputed += 1
                for counting, reading in zip(_COUNTINGS, readings, strict=True):
                    fits[counting] += bool(reading and _looks_selected(text, *reading))
    best = max(fits.values(), default=0)
    if fits[_COUNTINGS[0]] == best or 2 * best <= disputed:
        return _COUNTINGS[:1]
    return [counting for counting in _COUNTINGS if fits[counting] == best]


def _looks_selected(text: str, start: int, end: int) -> bool:
    return is_whole_words(text, start, end) and text[start].isalnum() and not text[end - 1].isspace()


def _in_characters(regions: dict[Any, Region], positions: Sequence[int]) -> dict[Any, Region]:
    converted = {}
    for key, region in regions.items():
        # Offsets that are out of range stay as they are, for the span check to report.
        start, end = convert_offsets(positions, region.start, region.end) or (region.start, region.end)
        converted[key] = region._replace(start=start, end=end)
    return converted
