"""The names that people give to columns."""

import re
import unicodedata
from collections.abc import Collection

ID_NAMES = ("id", "review id")
# Names that can only mean the review, and then names that mean it when none of the first is there.
TEXT_NAMES = ("text", "review", "reviews", "review text", "reviews text", "review body", "review content", "sentence")
LOOSER_TEXT_NAMES = ("body", "comment", "comments", "content", "feedback", "message", "verbatim", "tweet")
COMMON_NAMES = (*ID_NAMES, *TEXT_NAMES, *LOOSER_TEXT_NAMES, "aspect", "opinion", "sentiment", "category", "rating")


def name_key(name: str) -> str:
    """Reduce a column name so that `Review Text`, `review_text` and `reviewText` are equal."""
    return re.sub(r"[\s_./-]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_name(columns: Collection[str], name: str) -> str | None:
    """Return the column with exactly this name, or else the first that differs only in case and spacing."""
    if name in columns:
        return name
    return next((column for column in columns if name_key(column) == name_key(name)), None)
