"""The word vector tables that are published with RACL."""

from pathlib import Path

from hf_absa.data.corpora import repositories
from hf_absa.data.corpora.labelled import Racl
from hf_absa.data.corpora.sources import Folder, find_mirror

_CONFIG_WITH_GLOVE = "res15"


def racl_word_vector_files(
    config: str, *, data_dir: Folder | None = None, cache_dir: Folder | None = None
) -> dict[str, Path]:
    """Return the local paths of RACL's vocabulary and word vectors, fetched as `load_corpus` fetches a corpus.

    Args:
        config: `res14`, `lap14` or `res15`.
        data_dir: A mirror of the corpora, in place of `HF_ABSA_DATA`.
        cache_dir: Where downloads are kept.

    Returns:
        `vocabulary` (a Python dict literal from word to row), `domain` (100-d rows) and `general` (300-d GloVe rows).
        Only res15's GloVe table is pinned, so the other configs get that one, with `general_vocabulary` for its rows.
    """
    config = Racl.choose_config(config, data_dir)
    paths = {
        "vocabulary": f"data/{config}/word2id.txt",
        "domain": f"data/{config}/domain_embedding.npy",
        "general": f"data/{_CONFIG_WITH_GLOVE}/glove_embedding.npy",
    }
    if config != _CONFIG_WITH_GLOVE:
        paths["general_vocabulary"] = f"data/{_CONFIG_WITH_GLOVE}/word2id.txt"
    return {role: repositories.RACL.fetch(path, find_mirror(data_dir), cache_dir) for role, path in paths.items()}
