"""Corpora by name."""

import datasets

from hf_absa.data.corpora.builder import CorpusBuilder
from hf_absa.data.corpora.documents import Amazon, Documents, Mgan, Yelp
from hf_absa.data.corpora.labelled import Acos, Asote, Aste, Dmaste, Mams, Oats, Racl, Semeval, Towe
from hf_absa.data.corpora.sources import Folder
from hf_absa.errors import InputError

BUILDERS: dict[str, type[CorpusBuilder]] = {
    builder.NAME: builder
    for builder in (Acos, Amazon, Asote, Aste, Dmaste, Documents, Mams, Mgan, Oats, Racl, Semeval, Towe, Yelp)
}


def load_corpus(
    name: str, config: str | None = None, *, data_dir: Folder | None = None, cache_dir: Folder | None = None
) -> datasets.DatasetDict:
    """Load a public corpus as records.

    Files are downloaded once from a pinned commit and checked by SHA-256, unless `data_dir` or `HF_ABSA_DATA` names a
    local mirror.

    Args:
        name: A key of `BUILDERS`, such as `aste`.
        config: Which part of it, such as `14res`. For `documents`, the name of the reviews' domain.
        data_dir: A mirror, laid out as `<owner>/<repository>/<path>`. For `documents`, the folder of its two files.
        cache_dir: Where downloads and built corpora are kept; by default, in the cache of `datasets`.

    Returns:
        Those of the splits `train`, `validation` and `test` that the corpus has.

    Raises:
        InputError: The name or config is unknown, or a file cannot be fetched or parsed.

    Example:
        >>> load_corpus("towe", "14res").num_rows
        {'train': 1300, 'validation': 325, 'test': 500}
    """
    if name not in BUILDERS:
        raise InputError(f"There is no corpus {name!r}; choose from {', '.join(BUILDERS)}.")
    return BUILDERS[name](config, data_dir=data_dir, cache_dir=cache_dir).load()
