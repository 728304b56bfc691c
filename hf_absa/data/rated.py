"""Reads a user's star-rated reviews, for IMKTN's document task."""

import re
from pathlib import Path
from typing import Any

from hf_absa.data.tables import read_reviews
from hf_absa.errors import InputError
from hf_absa.records import Record

_COLUMN_NAMES = ("stars", "star rating", "rating", "overall", "score")
_STARS = re.compile(r"(\d(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*5)?\s*(?:stars?|★)?|(★{1,5})☆*", re.IGNORECASE)


def read_rated(path: str | Path, stars_column: str | None = None, **options: Any) -> list[Record]:
    """Return the reviews that have both a text and a rating from 1 to 5, which goes under `meta["stars"]`.

    Args:
        path: A table of reviews.
        stars_column: The column of ratings, if it has none of the usual names.
        **options: As for `read_reviews`.
    """
    reviews = read_reviews(path, **options)
    column = reviews.table.find_column(*([stars_column] if stars_column else _COLUMN_NAMES))
    records: list[Record] = []
    for review in reviews:
        meta = review.get("meta") or {}
        if column is None and (stars_column or "stars") not in meta:
            raise InputError(f"{path} has no column of stars: name one of {', '.join(reviews.table.columns)}.")
        value = meta.get(column or stars_column or "stars")
        if value is not None and str(value).strip() and review["text"].strip():
            stars = _parse_stars(str(value).strip(), f"Review {review['id']} of {path}")
            records.append({**review, "annotated": [], "meta": {"stars": stars}})
    if not records:
        raise InputError(f"{path} has no review with both a text and stars.")
    return records


def _parse_stars(value: str, where: str) -> float:
    if match := _STARS.fullmatch(value):
        stars = len(match[2]) if match[2] else float(match[1].replace(",", "."))
        if 1 <= stars <= 5:
            return stars
    raise InputError(f"{where} has the rating {value!r}, which is not 1 to 5 stars.")
