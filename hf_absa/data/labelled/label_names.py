"""The names that people give to sentiments and to spans."""

import re
from typing import Any

from hf_absa.data.tables.table import is_blank
from hf_absa.errors import InputError
from hf_absa.records import CONFLICT, SENTIMENTS

ROLES = ("aspect", "opinion")
# Numbers are left out on purpose: corpora disagree on whether 0 is negative or neutral.
SENTIMENT_NAMES = {name: sentiment for sentiment in SENTIMENTS for name in (sentiment, sentiment[:3])} | {
    CONFLICT: CONFLICT,
    "mixed": CONFLICT,
}
_ROLE_NAMES = {"aspect": "aspect", "target": "aspect", "opinion": "opinion"}


def parse_sentiment(label: Any) -> str | None:
    """Return the sentiment that a label names, or None for a blank one."""
    if is_blank(label):
        return None
    if sentiment := SENTIMENT_NAMES.get(str(label).strip().casefold()):
        return sentiment
    raise InputError(f"the sentiment {label!r} is not one of {', '.join(SENTIMENTS)} or {CONFLICT}")


def parse_span_labels(labels: list[str]) -> tuple[str, str | None]:
    """Return the role and the sentiment in labels such as `Opinion`, `ASPECT_POS`, or `negative`, for an aspect."""
    words = set(re.findall(r"[^\W_]+", " ".join(labels).casefold())) - {"term"}
    roles = {_ROLE_NAMES[word] for word in words & _ROLE_NAMES.keys()}
    sentiments = {SENTIMENT_NAMES[word] for word in words & SENTIMENT_NAMES.keys()}
    if not words or words - _ROLE_NAMES.keys() - SENTIMENT_NAMES.keys() or len(roles) > 1 or len(sentiments) > 1:
        raise InputError(
            f"the label {' + '.join(labels)!r} is not aspect, opinion, a sentiment, or a pair such as opinion-negative"
        )
    return next(iter(roles), "aspect"), next(iter(sentiments), None)
