"""Which spellings of an aspect name the same thing."""

import unicodedata
from collections.abc import Iterable

import regex

Words = tuple[str, ...]

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+[+#]*")  # C, C++ and C# are three things.
_POSSESSIVE = regex.compile(r"['’]s\b")
_DETERMINERS = frozenset({"a", "an", "the", "this", "these", "my", "our", "your", "its", "their"})
# "Battery life" is a property of the battery, whereas "battery cover" is another thing.
_PROPERTIES = frozenset({"life", "quality", "size", "level", "time", "speed", "performance", "selection", "length"})
_PLURAL_ENDINGS = (
    ("s", ""),
    ("ies", "y"),
    *((f"{ending}es", ending) for ending in ("s", "x", "z", "ch", "sh", "o")),
    ("ves", "f"),
    ("ves", "fe"),
    ("men", "man"),
    ("mice", "mouse"),
    ("feet", "foot"),
    ("teeth", "tooth"),
)
_NOT_PLURALS = frozenset({"news", "goods", "glasses", "shorts", "ios", "gps", "ups", "plus", "lens", "ramen"})


def words_of(term: str) -> Words:
    """Split a term into lower-case words, without punctuation or a leading article."""
    folded = unicodedata.normalize("NFKC", term).casefold()
    words = tuple(_WORD.findall(_POSSESSIVE.sub("", folded))) or (folded.strip(),)
    return _without_determiner(words)


def forms_of(words: Words) -> list[str]:
    """Return a term's key, then the keys that its singular might have. Keys ignore spaces: wifi is wi fi."""
    key = "".join(words)
    if words[-1] in _NOT_PLURALS or len(key) < 3 or key.endswith("ss"):
        return [key]
    return [key, *(key.removesuffix(plural) + singular for plural, singular in _PLURAL_ENDINGS if key.endswith(plural))]


def owner_of(words: Words) -> Words | None:
    """Return "food" for "food quality" or "quality of the food", and None for a term that names no property."""
    if len(words) > 2 and words[1] == "of" and _is_property(words[0]):
        return _without_determiner(words[2:])
    if len(words) > 1 and _is_property(words[-1]):
        return words[:-1]
    return None


class Variants:
    """Gives one key to the variants of a term.

    A plural joins its singular, and a property its owner, only if the reviews also use that term. This needs no
    dictionary, and keeps "high quality" from becoming "high".
    """

    def __init__(self, vocabulary: Iterable[Words]) -> None:
        forms = [forms_of(words) for words in vocabulary]
        self._used = {key for key, *_ in forms}
        self._plural_of = {singular: key for key, *singulars in forms for singular in singulars}

    def key(self, words: Words) -> str:
        owner = owner_of(words)
        return (owner and self._used_form(owner)) or self._used_form(words) or "".join(words)

    def _used_form(self, words: Words) -> str | None:
        key, *singulars = forms_of(words)
        return next((form for form in (*singulars, key) if form in self._used), self._plural_of.get(key))


def _is_property(word: str) -> bool:
    return not _PROPERTIES.isdisjoint(forms_of((word,)))


def _without_determiner(words: Words) -> Words:
    return words[1:] if len(words) > 1 and words[0] in _DETERMINERS else words
