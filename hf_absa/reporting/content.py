"""What the page says, as plain data that stays within a fixed size however many reviews there are."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from hf_absa.reporting.breakdowns import Breakdown, Timeline
from hf_absa.reporting.collection import CRITICISM, PRAISE, TONE_NAMES, Collection, Integers
from hf_absa.reporting.page import script_json
from hf_absa.reporting.quotes import choose_quotes, whole_review
from hf_absa.reporting.topics import UNSORTED, WHOLE, Topics, Verdicts, commonest

Json = dict[str, Any]
Item = TypeVar("Item")

# Shares of the page in bytes. The sample of reviews takes what the others leave.
_DATA_BYTES = 4_400_000
_LIST_BYTES = 500_000
_DETAIL_BYTES = 1_400_000
_COMPARISON_BYTES = 700_000

_RANKED = 8
_BROKEN_DOWN = 100
_WORDS = 8
_QUOTES = 3
_CAPTIONS = 3
_SPELLINGS = 30
_LONGEST_LABEL = 80


class Content:
    """Assembles the data of one page. Counts are lists of reviews that discuss, praise, criticise, and do both."""

    def __init__(self, reviews: Collection, topics: Topics) -> None:
        self._reviews = reviews
        self._topics = topics
        self._by_topic = Verdicts(topics.of_finding, reviews.findings)
        self._overall = Verdicts(np.zeros_like(topics.of_finding), reviews.findings)
        self._leftovers = [topic for topic, name in enumerate(topics.names) if name in (WHOLE, UNSORTED)]

    def assemble(self, comparisons: Sequence[Breakdown], timeline: Timeline | None) -> Json:
        counts = self._overall.by_key(1)[0].tolist()
        rankings = {"praise": self._ranking(PRAISE), "criticism": self._ranking(CRITICISM)}
        if not counts[PRAISE] and not counts[CRITICISM]:
            rankings = {"neutral": self._ranking(0)}
        headliners = dict.fromkeys(chain(*rankings.values(), self._leftovers))
        topics = self._listed_topics(list(headliners))
        broken_down = [topic for topic in topics if topic < _BROKEN_DOWN or topic in headliners]
        compared = _within(_COMPARISON_BYTES, (self._breakdown(each, broken_down) for each in comparisons))
        data = {
            "reviews": len(self._reviews),
            "counts": counts,
            "topicCount": len(self._topics.names) - len(self._leftovers),
            "topics": topics,
            "rankings": rankings,
            "leftovers": self._leftovers,
            "comparisons": compared,
            "timeline": timeline
            and {**self._breakdown(timeline, broken_down), "unit": timeline.unit, "span": timeline.span},
        }
        captions = [*([timeline] if timeline else []), *comparisons[: min(_CAPTIONS, len(compared))]]
        return {**data, "sample": self._sample(_DATA_BYTES - _size(data), captions)}

    def _ranking(self, tone: int) -> list[int]:
        counts = self._topics.counts[:, tone].copy()
        counts[self._leftovers] = 0
        return [int(topic) for topic in np.argsort(-counts, kind="stable")[:_RANKED] if counts[topic]]

    def _listed_topics(self, headliners: list[int]) -> dict[int, Json]:
        order = list(dict.fromkeys(chain(headliners, range(len(self._topics.names)))))
        listed = _within(_LIST_BYTES, ((topic, self._counted(topic)) for topic in order))
        details = _within(_DETAIL_BYTES, (self._details(topic) for topic, _ in listed))
        for (_, entry), detail in zip(listed, details, strict=False):
            entry.update(detail)
        return dict(sorted(listed))

    def _counted(self, topic: int) -> Json:
        return {"name": _short(self._topics.names[topic]), "counts": self._topics.counts[topic].tolist()}

    def _details(self, topic: int) -> Json:
        rows = self._topics.findings_of(topic)
        findings = self._reviews.findings[rows]
        spellings = commonest(self._topics.spelling_of_finding[rows], findings, self._topics.spellings)
        voices = {name: rows[findings["tone"] == tone] for tone, name in enumerate(TONE_NAMES)}
        return {
            "spellings": [(_short(self._topics.spellings[code]), count) for code, count in spellings[:_SPELLINGS]],
            "spellingCount": len(spellings),
            "voices": {name: self._voice(rows) for name, rows in voices.items() if len(rows)},
        }

    def _voice(self, rows: Integers) -> Json:
        """Give the typical words of some findings, and a quote for each of the most typical."""
        opinions = self._topics.opinion_of_finding[rows]
        words = commonest(opinions, self._reviews.findings[rows], self._topics.opinions)[:_WORDS]
        groups = [*(rows[opinions == code] for code, _ in words), *[rows] * _QUOTES]
        return {
            "words": [(_short(self._topics.opinions[code]), count) for code, count in words],
            "quotes": [
                {"id": _short(self._reviews.review_id(review)), "pieces": pieces}
                for review, pieces in choose_quotes(self._reviews, groups, min(_QUOTES, len(rows)))
            ],
        }

    def _breakdown(self, breakdown: Breakdown, topics: list[int]) -> Json:
        buckets = breakdown.bucket_of_review, len(breakdown.labels)
        counts = {str(topic): self._by_topic.by_bucket(topic, *buckets).tolist() for topic in topics}
        return {
            "column": _short(breakdown.column),
            "labels": [_short(label) for label in breakdown.labels],
            "sizes": breakdown.sizes.tolist(),
            "counts": {"all": self._overall.by_bucket(0, *buckets).tolist(), **counts},
        }

    def _sample(self, budget: int, captions: list[Breakdown]) -> list[Json]:
        # Seeded, so that the same findings give the same page.
        shuffled = np.random.default_rng(0).permutation(len(self._reviews)).tolist()
        taken = _within(budget, (self._review(review, captions) for review in shuffled))
        return [entry for _, entry in sorted(zip(shuffled, taken, strict=False))]

    def _review(self, review: int, captions: list[Breakdown]) -> Json:
        rows = self._reviews.findings_of(review)
        tones: dict[int, int] = {}
        for topic, tone in zip(self._topics.of_finding[rows], self._reviews.findings["tone"][rows], strict=True):
            tones[int(topic)] = tones.get(int(topic), 0) | int(tone)
        return {
            "id": _short(self._reviews.review_id(review)),
            "buckets": [int(breakdown.bucket_of_review[review]) for breakdown in captions],
            "pieces": whole_review(self._reviews, review),
            "tones": tones,
        }


def _within(budget: int, items: Iterable[Item]) -> list[Item]:
    """Take items for as long as they fit into a number of bytes."""
    taken = []
    for item in items:
        budget -= _size(item) + 1
        if budget < 0:
            break
        taken.append(item)
    return taken


def _size(data: Any) -> int:
    return len(script_json(data).encode(errors="replace"))


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
