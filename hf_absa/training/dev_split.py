"""Sets dev records aside without leaking them into training."""

import random
from collections import defaultdict
from collections.abc import Sequence

from hf_absa.data.pooling import HeldOut
from hf_absa.errors import InputError
from hf_absa.records import Record


def split_by_review(records: Sequence[Record], dev_fraction: float, seed: int) -> tuple[list[Record], list[Record]]:
    """Return training and dev records. The sentences of one review (`meta["review_id"]`) stay on one side."""
    reviews = defaultdict(list)
    for record in records:
        review_id = (record.get("meta") or {}).get("review_id")
        reviews[record["text"] if review_id in (None, "") else ("id", str(review_id))].append(record)
    if len(reviews) < 2 or not 0 < dev_fraction < 1:
        raise InputError("A dev split needs at least two reviews, and a fraction between 0 and 1.")
    groups = list(reviews.values())
    random.Random(seed).shuffle(groups)
    count = min(max(1, round(dev_fraction * len(groups))), len(groups) - 1)
    return [one for group in groups[count:] for one in group], [one for group in groups[:count] for one in group]


def without_held_out(records: Sequence[Record], dev: Sequence[Record]) -> list[Record]:
    """Return the records that neither repeat nor contain a dev text."""
    held_out = HeldOut(record["text"] for record in dev)
    return [record for record in records if not held_out.covers(record["text"])]
