"""Pooling training data without leaking evaluation text. The public corpora share thousands of sentences."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz

from hf_absa.records import Record

logger = logging.getLogger(__name__)

_PIECE_LENGTH = 10
# Shorter texts are stock phrases ("Great food!"): finding one inside a review is no sign of a leak.
_DISTINCTIVE_LENGTH = 2 * _PIECE_LENGTH
_NEAR_MATCH_PERCENT = 90
# RACL writes SMILE where the other corpora have an emoticon.
_NOT_WORDING = re.compile(r"[\W_]+|\bSMILE\b")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")


def _normalise(text: str) -> str:
    """Remove what the corpora's tokenisers disagree on: case, spaces and punctuation."""
    return _NOT_WORDING.sub("", text).casefold() or text.strip()


class HeldOut:
    """Evaluation texts, indexed so that their copies can be kept out of training data.

    Texts are compared by their letters and digits alone, ignoring case. A held-out text with at least 20 of those is
    also found inside a longer text, and in copies that are 90% similar and keep one of its ten-character pieces intact.
    Sentences of that length in a held-out review count as held out too.

    Example:
        >>> HeldOut(["The waiter could n't find our table ."]).covers("Late again. The waiter couldn't find our table!")
        True
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys: set[str] = set()
        for text in texts:
            self._keys.add(_normalise(text))
            sentences = map(_normalise, _SENTENCE_BREAK.split(text))
            self._keys.update(sentence for sentence in sentences if len(sentence) >= _DISTINCTIVE_LENGTH)
        # Only texts that share a piece are compared. A copy with fewer edits than pieces always shares one.
        self._keys_by_piece: defaultdict[str, list[str]] = defaultdict(list)
        for key in self._keys:
            if len(key) >= _DISTINCTIVE_LENGTH:
                for end in range(_PIECE_LENGTH, len(key) + 1, _PIECE_LENGTH):
                    self._keys_by_piece[key[end - _PIECE_LENGTH : end]].append(key)

    def covers(self, text: str) -> bool:
        """Say whether a text equals, nearly matches or contains a held-out text."""
        key = _normalise(text)
        if key in self._keys:
            return True
        pieces = [key[end - _PIECE_LENGTH : end] for end in range(_PIECE_LENGTH, len(key) + 1)]
        for piece in filter(self._keys_by_piece.__contains__, pieces):
            for held_out in self._keys_by_piece[piece]:
                if held_out in key or fuzz.ratio(held_out, key, score_cutoff=_NEAR_MATCH_PERCENT):
                    return True
        return False


@dataclass(frozen=True)
class Pool:
    """Pooled training records, with the numbers that were removed as evaluation text and as repeats."""

    records: list[Record]
    held_out_removed: int
    duplicates_removed: int


def pool_corpora(
    corpora: Iterable[Mapping[str, Iterable[Record]]],
    *,
    also_held_out: Iterable[str] = (),
    remove_held_out: bool = True,
    remove_duplicates: bool = True,
) -> Pool:
    """Join the `train` splits of several corpora.

    Args:
        corpora: What `load_corpus` returns, or any mappings from split to records. Of several copies of a text the
            first is kept, so put the corpus with the fullest labels first.
        also_held_out: Further texts to keep out, such as the test set of a corpus that is not in the pool.
        remove_held_out: Remove what `HeldOut` finds of the corpora's other splits. `also_held_out` applies regardless.
        remove_duplicates: Keep one of the texts that differ only in case, spaces and punctuation.
    """
    training: list[Record] = []
    evaluation_texts = list(also_held_out)
    for corpus in corpora:
        for split, records in corpus.items():
            if split == "train":
                training.extend(records)
            elif remove_held_out:
                evaluation_texts.extend(record["text"] for record in records)
    held_out = HeldOut(evaluation_texts)
    unseen = [record for record in training if not held_out.covers(record["text"])]
    kept = _first_copies(unseen) if remove_duplicates else unseen
    pool = Pool(kept, held_out_removed=len(training) - len(unseen), duplicates_removed=len(unseen) - len(kept))
    logger.info(
        "Pooled %d records, after removing %d evaluation texts and %d duplicates.",
        len(kept),
        pool.held_out_removed,
        pool.duplicates_removed,
    )
    return pool


def _first_copies(records: list[Record]) -> list[Record]:
    copies: dict[str, Record] = {}
    for record in records:
        copies.setdefault(_normalise(record["text"]), record)
    return list(copies.values())
