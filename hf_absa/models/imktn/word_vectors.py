"""Reads word vectors, and builds the CNN encoder and its tokenizer from them."""

import ast
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from hf_absa.errors import InputError
from hf_absa.models.imktn.word_cnn import WordCNNConfig, WordCNNModel

WordVectors = Mapping[str, np.ndarray]

_PAD, _UNKNOWN = "<pad>", "<unk>"
# Treebank's words, which is what GloVe was trained on: "did|n't", "it|'s", "well-made", "3.5".
_WORD = r"\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+(?:-\w+|(?<=\d)[.,:]\d+)*|\.{2,}|-{2,}|\S"


def read_text_vectors(path: str | Path, keep: Collection[str] | None = None) -> dict[str, np.ndarray]:
    """Read a GloVe or word2vec text file.

    Args:
        path: A UTF-8 file with a word and its numbers on each line, and for word2vec a first line with two counts.
        keep: The only lower-case words to read. The largest GloVe table takes 2.6 GB without it.

    Returns:
        Vectors by lower-case word. A word's lower-case entry wins over its other spellings.
    """
    vectors: dict[str, np.ndarray] = {}
    size = 0
    try:
        with Path(path).open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if not line.strip():
                    continue
                if not size:
                    fields = line.split()
                    is_header = len(fields) == 2 and all(map(str.isdecimal, fields))
                    size = int(fields[1]) if is_header else len(fields) - 1
                    if is_header:
                        continue
                # From the right, since some of GloVe's words hold spaces.
                word, *values = line.rstrip().replace("\t", " ").rsplit(" ", size)
                key = unicodedata.normalize("NFC", word.lower())
                if (keep is None or key in keep) and (word == key or key not in vectors):
                    vectors[key] = _parse_vector(values, size, f"Line {number} of {path}")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: binary word2vec files must be saved as text first.") from error
    if not vectors:
        raise InputError(f"{path} holds no word vectors.")
    return vectors


def _parse_vector(values: list[str], size: int, where: str) -> np.ndarray:
    try:
        return np.array(values, np.float32).reshape(max(size, 1))
    except ValueError as error:
        raise InputError(f"{where} is not a word followed by {size} numbers.") from error


def read_racl_vectors(vocabulary: str | Path, table: str | Path) -> dict[str, np.ndarray]:
    """Read one of RACL's `.npy` tables, whose rows are numbered by its `word2id.txt`."""
    rows = np.load(table, allow_pickle=False)
    ids = ast.literal_eval(Path(vocabulary).read_text(encoding="utf-8-sig"))
    if max(ids.values()) >= len(rows):
        raise InputError(f"{vocabulary} numbers more words than {table} has rows.")
    return {word.lower(): rows[row] for word, row in sorted(ids.items())}


def words_in(texts: Iterable[str]) -> set[str]:
    """Return the words that the CNN's tokenizer sees in some texts, for `read_text_vectors(keep=...)`."""
    tokenizer = _word_tokenizer([])
    split, normalize = tokenizer.pre_tokenizer.pre_tokenize_str, tokenizer.normalizer.normalize_str
    return {word for text in texts for word, _ in split(normalize(text))}


def build_word_cnn(
    general: WordVectors, domain: WordVectors | None = None, **settings: Any
) -> tuple[WordCNNModel, PreTrainedTokenizerFast]:
    """Return a CNN encoder for `IMKTNForABSA.from_encoder`, and its tokenizer.

    Args:
        general: General-purpose vectors.
        domain: In-domain vectors, which are appended to them. A word that one table lacks gets zeros there.
        **settings: Fields of `WordCNNConfig`.
    """
    tables = [general, domain] if domain else [general]
    words = [word for word in dict.fromkeys(word for table in tables for word in table) if word not in (_PAD, _UNKNOWN)]
    blocks = []
    for table in tables:
        zeros = np.zeros_like(next(iter(table.values())))
        blocks.append(np.stack([zeros, zeros, *(table.get(word, zeros) for word in words)]))
    vectors = torch.from_numpy(np.concatenate(blocks, axis=1))

    encoder = WordCNNModel(WordCNNConfig(vocab_size=len(vectors), vector_size=vectors.shape[1], **settings))
    encoder.embeddings.weight.requires_grad_(False).copy_(vectors)
    return encoder, PreTrainedTokenizerFast(tokenizer_object=_word_tokenizer(words), pad_token=_PAD, unk_token=_UNKNOWN)


def _word_tokenizer(words: list[str]) -> Tokenizer:
    ids = {word: index for index, word in enumerate([_PAD, _UNKNOWN, *words])}
    tokenizer = Tokenizer(models.WordLevel(ids, unk_token=_UNKNOWN))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), behavior="removed", invert=True)
    return tokenizer
