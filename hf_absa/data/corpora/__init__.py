"""The field's public corpora, as `datasets` builders of records."""

from hf_absa.data.corpora.loading import BUILDERS, load_corpus
from hf_absa.data.corpora.word_vectors import racl_word_vector_files

__all__ = ["BUILDERS", "load_corpus", "racl_word_vector_files"]
