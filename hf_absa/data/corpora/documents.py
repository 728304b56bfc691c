"""The corpora without spans: rated reviews for document-level training, and unlabelled sentences."""

import re
from collections.abc import Sequence
from pathlib import Path

import datasets

from hf_absa.data.corpora import citations, repositories
from hf_absa.data.corpora.builder import STRING, CorpusBuilder
from hf_absa.data.corpora.sources import Folder
from hf_absa.data.formats.documents import RESTAURANT, read_amazon, read_mgan, read_text_and_labels, read_yelp
from hf_absa.errors import InputError
from hf_absa.records import Record

_RATING = {"stars": datasets.Value("int32"), "domain": STRING}


class Yelp(CorpusBuilder):
    """Raw Yelp reviews with their stars: of restaurants, or of all ten kinds of business."""

    NAME = "yelp"
    CONFIGS = ("restaurants", "all")
    DEFAULT_CONFIG_NAME = "restaurants"
    REPOSITORY = repositories.YELP
    CITATION = citations.YELP
    META = _RATING

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return {"train": ["data/yelp/dev.csv", "data/yelp/test.csv"]}

    def read(self, *files: Path) -> list[Record]:
        reviews = [review for file in files for review in read_yelp(file)]
        return [review for review in reviews if self.config.name == "all" or review["meta"]["domain"] == RESTAURANT]


class Amazon(CorpusBuilder):
    """Tokenised Amazon reviews with their stars."""

    NAME = "amazon"
    CONFIGS = ("electronics", "fashion", "home")
    REPOSITORY = repositories.DMASTE
    CITATION = citations.DMASTE
    META = _RATING

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return {"train": [f"amazon/{config}.txt"]}

    def read(self, file: Path) -> list[Record]:
        return read_amazon(file, self.config.name)


class Mgan(CorpusBuilder):
    """Lower-cased, tokenised sentences of Yelp restaurant reviews, as unlabelled text."""

    NAME = "mgan"
    CONFIGS = ("restaurants",)
    DEFAULT_CONFIG_NAME = "restaurants"
    REPOSITORY = repositories.MGAN
    CITATION = citations.MGAN
    read = staticmethod(read_mgan)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return {"train": ["data/restaurant/test.txt"]}


class Documents(CorpusBuilder):
    """Reviews with their stars, from a local `text.txt` and `label.txt`. The config names their domain."""

    NAME = "documents"
    CONFIGS = ()
    CITATION = citations.DOCUMENTS
    META = _RATING

    @classmethod
    def choose_config(cls, config: str | None, data_dir: Folder | None) -> str:
        if not data_dir:
            raise InputError("The corpus 'documents' needs data_dir, a folder that holds text.txt and label.txt.")
        domain = config or Path(data_dir).resolve().name
        if not re.fullmatch(r"\w[\w .&-]*", domain):
            raise InputError(f"The config of 'documents' must be a plain domain name such as 'hotel', not {domain!r}.")
        return domain

    def locate_files(self, config: str, data_dir: Folder | None, cache_dir: Folder | None) -> dict[str, list[Path]]:
        return {"train": [Path(str(data_dir), name).expanduser() for name in ("text.txt", "label.txt")]}

    def read(self, texts: Path, labels: Path) -> list[Record]:
        return read_text_and_labels(texts, labels, self.config.name)
