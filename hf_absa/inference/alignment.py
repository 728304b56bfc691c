"""Tokenises segments and aligns their words to tokens: for both models, in training and in every runtime."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import regex
from tokenizers import Encoding, Tokenizer
from transformers import PreTrainedTokenizerBase

from hf_absa.errors import InputError
from hf_absa.inference.segmentation import Segment, split_windows
from hf_absa.records import Offsets

# Scripts that are written without spaces give one word for each character.
WORD_CHARACTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
_NOT_SPACE = r"[^\s\x1c-\x1f]"  # `str` counts those four separators as spaces, and `regex` does not.
_WORD = regex.compile(rf"{WORD_CHARACTER}+|{_NOT_SPACE}\p{{M}}*", regex.V1)
_ASCII_WORD = regex.compile(rf"[A-Za-z0-9]+|{_NOT_SPACE}")


class Word(NamedTuple):
    """The smallest unit of a span: its offsets in the whole text, and its first and last token."""

    start: int
    end: int
    first_token: int
    last_token: int


class Tokenized:
    """A segment with its tokens. Where there is a question it comes first, and has no words."""

    def __init__(self, segment: Segment, encoding: Encoding) -> None:
        self.segment = segment
        self.encoding = encoding
        self.input_ids: list[int] = encoding.ids

    @cached_property
    def words(self) -> list[Word]:
        """The words that have a token. Words that share a token are joined, since a token has one tag."""
        text, shift, context = self.segment.text, self.segment.start, self.encoding.n_sequences - 1
        sequences, offsets = self.encoding.sequence_ids, self.encoding.offsets
        if context not in sequences:
            return []
        token = sequences.index(context)
        stop = token + sequences.count(context)
        words: list[Word] = []
        for match in (_ASCII_WORD if text.isascii() else _WORD).finditer(text):
            start, end = match.span()
            while token < stop and offsets[token][1] <= start:
                token += 1
            if token == stop or offsets[token][0] >= end:
                continue
            first = token
            while token + 1 < stop and offsets[token + 1][0] < end:
                token += 1
            if words and words[-1].last_token == first:
                words[-1] = words[-1]._replace(end=shift + end, last_token=token)
            else:
                words.append(Word(shift + start, shift + end, first, token))
        return words

    def covering(self, span: Offsets) -> Word | None:
        """Return the words that a span of the whole text touches, joined into one; None if it touches none."""
        first = bisect_right(self.words, span[0], key=lambda word: word.end)
        last = bisect_left(self.words, span[1], key=lambda word: word.start) - 1
        return join_words(self.words[first], self.words[last]) if first <= last else None

    def text_of(self, word: Word) -> str:
        """Return a span's text as the model reads it, as far as it lies in this segment."""
        return self.segment.text[max(0, word.start - self.segment.start) : word.end - self.segment.start]


def join_words(first: Word, last: Word) -> Word:
    """Return the stretch from one word to another."""
    return Word(first.start, last.end, first.first_token, last.last_token)


class Aligner:
    """Tokenises with a private copy of a tokenizer, which never pads or truncates, whatever its owner does."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, max_tokens: int) -> None:
        if not getattr(tokenizer, "is_fast", False):
            raise InputError(f"{type(tokenizer).__name__} gives no character offsets: use a fast tokenizer.")
        self._tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A review that says "[SEP]" or "<s>" is text.
        self._tokenizer.encode_special_tokens = True
        self.max_tokens = max_tokens

    def tokenize(self, segments: Sequence[Segment]) -> list[list[Tokenized]]:
        """Return each segment tokenised: whole if it fits `max_tokens`, and otherwise as several windows."""
        encodings = self._tokenizer.encode_batch([segment.text for segment in segments])
        return [self._fit(segment, encoding) for segment, encoding in zip(segments, encodings, strict=True)]

    def tokenize_questions(self, questions: Sequence[tuple[str, Segment]]) -> list[Tokenized]:
        """Return each question followed by its segment, which must be one that `tokenize` returned."""
        encodings = self._tokenizer.encode_batch([(question, segment.text) for question, segment in questions])
        return [Tokenized(segment, encoding) for (_, segment), encoding in zip(questions, encodings, strict=True)]

    def truncated_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Return the first `max_tokens` tokens of each text, for the document tasks."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        for encoding in encodings:
            encoding.truncate(self.max_tokens - self._tokenizer.num_special_tokens_to_add(False))
        return [self._tokenizer.post_process(encoding).ids for encoding in encodings]

    def _fit(self, segment: Segment, encoding: Encoding) -> list[Tokenized]:
        if len(encoding) <= self.max_tokens or len(segment.text) == 1:
            return [Tokenized(segment, encoding)]
        size = max(1, int(0.8 * len(segment.text) * self.max_tokens / len(encoding)))
        return [window for windows in self.tokenize(list(split_windows(segment, size))) for window in windows]
