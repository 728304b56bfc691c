"""From a term, its offsets, or both, to a span that is sure to be in the text."""

import unicodedata
from typing import Any

import regex

from hf_absa.data.tables.table import is_blank
from hf_absa.errors import InputError
from hf_absa.records import Span, make_span

_INSIDE_WORD = regex.compile(r"(?<=\w)(?=\w)")
_QUOTATION_MARKS = ("'‘’", '"“”')


def resolve_span(text: str, role: str, term: Any, start: Any, end: Any) -> Span | None:
    """Return the span that a label means, or None if it is all blank.

    Raises:
        InputError: The offsets do not fit the text or the term, or a term without offsets is missing or ambiguous.
    """
    if not isinstance(term, str | int | float | None):
        raise InputError(f"the {role} {term!r} is not text")
    term = "" if is_blank(term) else str(term).strip()
    if is_blank(start) and is_blank(end):
        return _locate(text, role, term) if term else None
    first, last = _whole_number(start), _whole_number(end)
    described = f"the {role} {term!r}" if term else f"the {role}"
    if first is None or last is None or not 0 <= first < last <= len(text) or text[first:last].isspace():
        raise InputError(f"{described} has offsets {start} to {end}, which mark no words of the {len(text)} characters")
    marked = text[first:last]
    if term and not same_words(marked, term):
        raise InputError(f"{described} has offsets {first} to {last}, but the text there is {marked!r}")
    # A selection with the mouse often takes a space along.
    return make_span(text, last - len(marked.lstrip()), first + len(marked.rstrip()))


def same_words(first: str, second: str) -> bool:
    """Compare without regard to case and spacing."""
    return first.casefold().split() == second.casefold().split()


def is_whole_words(text: str, start: int, end: int) -> bool:
    """Tell whether a stretch lies in the text and neither begins nor ends inside a word."""
    return 0 <= start < end <= len(text) and not any(_INSIDE_WORD.match(text, edge) for edge in (start, end))


def _locate(text: str, role: str, term: str) -> Span:
    pattern = r"\s+".join("".join(map(_spellings, regex.findall(r"\X", word))) for word in term.split())
    as_typed, any_case = (
        [match.span() for match in regex.finditer(pattern, text, flags, overlapped=True)]
        for flags in (0, regex.IGNORECASE)
    )
    # "tea" means the word, even if the text also has "steak".
    whole_words = ([place for place in places if is_whole_words(text, *place)] for places in (as_typed, any_case))
    places = next(filter(None, [*whole_words, as_typed, any_case]), [])
    if not places:
        raise InputError(f"the {role} {term!r} is not in the text")
    if len(places) > 1:
        choices = " or ".join(f"{start} to {end}" for start, end in places[:5])
        raise InputError(f"the {role} {term!r} occurs {len(places)} times: give its offsets, such as {choices}")
    return make_span(text, *places[0])


def _spellings(letter: str) -> str:
    """Match a typed letter in pasted text, where quotation marks may be curly and accents may be decomposed."""
    forms = {unicodedata.normalize("NFC", letter), unicodedata.normalize("NFD", letter), letter}
    forms.update(*(marks for marks in _QUOTATION_MARKS if letter in marks))
    return f"(?:{'|'.join(map(regex.escape, sorted(forms)))})"


def _whole_number(value: Any) -> int | None:
    """Read 4, "4" and the 4.0 that a column with blanks becomes in pandas."""
    digits = regex.fullmatch(r"\s*([0-9]{1,9})(?:[.,]0*)?\s*", str(value))
    return int(digits[1]) if digits else None
