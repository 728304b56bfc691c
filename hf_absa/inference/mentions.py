"""Finds the aspects that a caller names in a text."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import regex

from hf_absa.errors import InputError
from hf_absa.inference.alignment import WORD_CHARACTER
from hf_absa.records import Offsets, Span, offsets

GivenAspects = Iterable[str | Span]

# Kept out of each name's pattern, where it would take longer to compile than the model takes to answer.
_TWO_WORD_CHARACTERS = regex.compile(f"{WORD_CHARACTER}{{2}}", regex.V1)


class Mentions(NamedTuple):
    """Where the given aspects stand, in text order, and the names that the text does not contain."""

    spans: list[Offsets]
    absent: list[str]


def find_mentions(text: str, aspects: GivenAspects) -> Mentions:
    """Locate aspects. A name matches whole words, in any case and spacing; a span stands for that one place."""
    spans: set[Offsets] = set()
    absent: dict[str, None] = {}
    for aspect in aspects:
        if isinstance(aspect, str) and aspect.strip():
            found = list(_whole_word_matches(aspect, text))
            spans.update(found)
            if not found:
                absent[aspect] = None
        elif isinstance(aspect, Mapping) and _is_span_of(aspect, text):
            spans.add(offsets(aspect))
        else:
            raise InputError(f"The given aspect {aspect!r} is neither a name nor a span of its text.")
    return Mentions(sorted(spans), list(absent))


def _is_span_of(span: Span, text: str) -> bool:
    start, end = span.get("start"), span.get("end")
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
        return False
    return span.get("text", text[start:end]) == text[start:end]


def _whole_word_matches(name: str, text: str) -> Iterator[Offsets]:
    pattern, position = _pattern(name), 0
    while match := pattern.search(text, position):
        if any(edge and _TWO_WORD_CHARACTERS.match(text, edge - 1) for edge in match.span()):
            position = match.start() + 1
        else:
            yield match.span()
            position = match.end()


@lru_cache(maxsize=4096)
def _pattern(name: str) -> regex.Pattern[str]:
    spellings = dict.fromkeys([name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)])
    alternatives = "|".join(r"\s+".join(map(regex.escape, spelling.split())) for spelling in spellings)
    alternatives = regex.sub("['’]", "['’]", alternatives)
    return regex.compile(alternatives, regex.V1 | regex.IGNORECASE)
