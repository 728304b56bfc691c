"""Topics, which are groups of aspects, and exact counts of the reviews that discuss them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from hf_absa.reporting.categories import CategoryMatcher
from hf_absa.reporting.collection import ABSENT, BOTH, CRITICISM, PRAISE, Collection, Integers
from hf_absa.reporting.negation import opinion_label
from hf_absa.reporting.terms import Variants, Words, owner_of, words_of

# Topics that gather what is left over. Their names cannot be an aspect's key, and they stay out of the rankings.
WHOLE = "(no aspect named)"
UNSORTED = "(in no category)"

Key = TypeVar("Key", bound=Hashable)


class Verdicts:
    """Each review's verdict on each key that its findings have, so that a review that repeats itself counts once."""

    def __init__(self, keys: Integers, findings: np.ndarray) -> None:
        pairs, pair_of_finding = np.unique(keys.astype(np.int64) << 32 | findings["review"], return_inverse=True)
        self.keys, self.reviews = pairs >> 32, pairs & 0xFFFFFFFF
        self.tones = np.zeros(len(pairs), dtype=np.intc)
        np.bitwise_or.at(self.tones, pair_of_finding, findings["tone"])

    def by_key(self, keys: int) -> Integers:
        return _tally(self.keys, self.tones, keys)

    def by_bucket(self, key: int, bucket_of_review: Integers, buckets: int) -> Integers:
        rows = slice(*np.searchsorted(self.keys, [key, key + 1]))
        return _tally(bucket_of_review[self.reviews[rows]], self.tones[rows], buckets)


class Topics:
    """The findings sorted into topics, which are numbered from the most discussed down.

    Attributes:
        names: What each topic is called.
        counts: For each topic, the reviews that discuss it, praise it, criticise it, and do both.
        of_finding: The topic of each finding.
        spellings: Aspects in lower case, which `spelling_of_finding` indexes.
        opinions: Opinion labels, which `opinion_of_finding` indexes.
    """

    def __init__(self, reviews: Collection, matcher: CategoryMatcher | None) -> None:
        findings = reviews.findings
        self.spellings, spelling_of_term = encode(" ".join(term.lower().split()) for term in reviews.terms)
        self.spelling_of_finding = spelling_of_term[findings["term"]]
        self.opinions, opinion_of_words = encode(map(opinion_label, reviews.words))
        self.opinion_of_finding = opinion_of_words[findings["words"]]

        words = [words_of(spelling) for spelling in self.spellings]
        if matcher:
            keys = [matcher.category(term) or UNSORTED for term in words]
        else:
            keys = list(map(Variants(words).key, words))
        keys[ABSENT] = WHOLE
        names, group_of_spelling = encode(keys)
        group_of_term = group_of_spelling[spelling_of_term]
        if not matcher:
            uses = np.bincount(findings["term"], minlength=len(reviews.terms))
            names = _group_names(reviews.terms, [words[code] for code in spelling_of_term], uses, group_of_term)

        group_of_finding = group_of_term[findings["term"]]
        counts = Verdicts(group_of_finding, findings).by_key(len(names))
        order = np.argsort(-counts[:, 0], kind="stable")
        self.of_finding = np.argsort(order).astype(np.intc)[group_of_finding]
        self.counts = counts[order][: np.count_nonzero(counts[:, 0])]
        self.names = [names[group] for group in order[: len(self.counts)]]
        self._findings_by_topic = np.argsort(self.of_finding, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(self.of_finding).cumsum()])

    def findings_of(self, topic: int) -> Integers:
        return self._findings_by_topic[self._starts[topic] : self._starts[topic + 1]]


def encode(keys: Iterable[Key]) -> tuple[list[Key], Integers]:
    """Return the distinct keys in order of appearance, and each key's position among them."""
    positions: dict[Key, int] = {}
    codes = np.fromiter((positions.setdefault(key, len(positions)) for key in keys), dtype=np.intc)
    return list(positions), codes


def commonest(keys: Integers, findings: np.ndarray, labels: Sequence[str]) -> list[tuple[int, int]]:
    """Return each key of some findings with the number of reviews that have it: the commonest, then the shortest."""
    distinct, reviews = np.unique(Verdicts(keys, findings).keys, return_counts=True)
    counted = [(key, count) for key, count in zip(distinct.tolist(), reviews.tolist(), strict=True) if key != ABSENT]
    return sorted(counted, key=lambda pair: (-pair[1], len(labels[pair[0]])))


def _tally(buckets: Integers, tones: Integers, size: int) -> Integers:
    """Count the verdicts in each bucket. Column `t` holds those that have every bit of tone `t`."""
    subsets = (buckets[tones & bits == bits] for bits in (0, PRAISE, CRITICISM, BOTH))
    return np.stack([np.bincount(subset, minlength=size) for subset in subsets], axis=1)


def _group_names(terms: Sequence[str], words: Sequence[Words], uses: Integers, groups: Integers) -> list[str]:
    """Name each group by its commonest spelling, favouring "battery" over "battery life"."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for term, term_words, count, group in zip(terms, words, uses.tolist(), groups.tolist(), strict=True):
        # A capital that only opens a sentence is dropped; those of USB and iPad are kept.
        name = " ".join((term.lower() if term[1:].islower() else term).split())
        votes[group][name] += count if owner_of(term_words) else 5 * count
    return [WHOLE, *(votes[group].most_common(1)[0][0] for group in range(1, len(votes)))]
