"""Cuts a text into the sentences, or windows of a long sentence, that a model reads one at a time."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

# Only a bound on the tokenizer's memory: the model's limit, in tokens, is applied later.
MAX_CHARACTERS = 4000

_ABBREVIATIONS = "mr mrs ms dr st ave blvd rd vs etc approx esp incl inc jr sr mt ft oz lb lbs hr hrs min".split()
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?i:{word})\.)" for word in _ABBREVIATIONS)
_CLOSERS = r"""[)\]"'”»]{0,3}"""
_BOUNDARY = re.compile(
    rf"""(?=[.!?\n\r。！？।؟\u2028\u2029])(?:
        # A full stop that is no part of an ellipsis, an initial or an abbreviation.
        \.(?<!\.\.)(?<!\.\ \.)(?<!\b[^\W\d]\.){_NOT_ABBREVIATED}(?:{_CLOSERS}(?=\s)(?!\ ?[.,)])
            # The space after it is often left out.
            | (?<=[^\W\dA-Z]{{2}}\.)(?=[A-Z][a-z]|[AI]\ ))
        | [!?]{_CLOSERS}(?=\s{{0,9}}[A-Z])
        | [。！？।؟\u2028\u2029]
        # A line break, unless it merely wraps a sentence.
        | (?:\r\n?+|\n)(?![a-z])
    )""",
    re.VERBOSE,
)
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|hr|h[1-6]|blockquote"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|small|sub|sup"
_ATTRIBUTES = r"(?:\s[\w-]+=[^<>]{0,500})?\s?/?>"
_NOISE = re.compile(
    rf"(?P<block></?(?:{_BLOCK_TAGS}){_ATTRIBUTES})|(?P<inline></?(?:{_INLINE_TAGS}){_ATTRIBUTES})"
    r"|(?P<entity>&(?:amp|quot|apos|nbsp|lt|gt|[lr][sd]quo|[mn]dash|hellip|#\d{2,4}|#x[\da-f]{2,4});)"
    r"|[‘’“”\ud800-\udfff]",
    re.IGNORECASE,
)
_MAY_BE_NOISE = re.compile("[<&‘’“”\ud800-\udfff]")
_PLAIN_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Segment(NamedTuple):
    """A piece of a text, as the model reads it.

    Windows overlap, so that a finding near a cut is seen whole. Each owns the findings that begin in its own part.

    Args:
        text: The piece, with markup blanked out. It is as long as the original, so offsets carry over.
        start: Where it begins in the whole text.
        owned: The offsets in the whole text that it answers for.
    """

    text: str
    start: int
    owned: range

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def blank_markup(text: str) -> str:
    """Return a text of the same length, with HTML tags and entities and curly quotes made plain."""
    return _NOISE.sub(_same_length_stand_in, text) if _MAY_BE_NOISE.search(text) else text


def split_sentences(text: str) -> Iterator[Segment]:
    """Yield the sentences that hold a letter or a digit. In doubt there is no cut, since a cut can lose a link."""
    text, start = blank_markup(text), 0
    for end in [*(boundary.end() for boundary in _BOUNDARY.finditer(text)), len(text)]:
        piece = text[start:end]
        if _LETTER_OR_DIGIT.search(piece):
            sentence = Segment(piece.strip(), end - len(piece.lstrip()), range(start, end))
            yield from split_windows(sentence, MAX_CHARACTERS)
        start = end


def split_windows(segment: Segment, size: int) -> Iterator[Segment]:
    """Yield windows of at most `size` characters that overlap by about a third, cut at spaces where there are any."""
    text, start, owned_start = segment.text, 0, segment.owned.start
    while len(text) - start > size:
        end = _space_before(text, start + size, size // 8)
        next_start = max(_space_before(text, end - size // 3, size // 8), start + 1)
        handover = min(max(segment.start + (next_start + end + 1) // 2, owned_start), segment.owned.stop)
        if handover > owned_start:
            yield Segment(text[start:end], segment.start + start, range(owned_start, handover))
        start, owned_start = next_start, handover
    if owned_start < segment.owned.stop:
        yield Segment(text[start:], segment.start + start, range(owned_start, segment.owned.stop))


def _space_before(text: str, position: int, reach: int) -> int:
    space = text.rfind(" ", position - reach, position)
    return position if space < 0 else space


def _same_length_stand_in(noise: re.Match[str]) -> str:
    if noise.lastgroup is None:
        # Half a surrogate pair, which JSON can carry, makes tokenizers raise.
        return _PLAIN_QUOTES.get(noise[0], " ")
    character = html.unescape(noise[0].lower())[:1] if noise.lastgroup == "entity" else " "
    return ("\n" if noise.lastgroup == "block" else _PLAIN_QUOTES.get(character, character)).ljust(len(noise[0]))
