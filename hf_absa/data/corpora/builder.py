"""The `datasets` builder that every corpus extends."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import datasets

from hf_absa.data.corpora.sources import Folder, Repository, file_checksum, find_mirror
from hf_absa.errors import InputError
from hf_absa.records import Record

STRING = datasets.Value("string")
_SPAN = {"text": STRING, "start": datasets.Value("int32"), "end": datasets.Value("int32")}
_RECORD = {
    "id": STRING,
    "text": STRING,
    "findings": datasets.List({"aspect": _SPAN, "opinion": _SPAN, "sentiment": STRING}),
    "annotated": datasets.List(STRING),
}


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """Builds a corpus as records. A subclass names its files and parses them; its docstring describes the corpus.

    Creating a builder fetches the files, because their content is part of the cache key.

    Attributes:
        NAME: The name that `load_corpus` knows it by.
        CONFIGS: The names of its configurations.
        REPOSITORY: Where it is published.
        CITATION: The work of the people who made it.
        META: The features of a record's `meta`, if it has any.
        read: Parses the files of one split.
    """

    NAME: ClassVar[str]
    CONFIGS: ClassVar[tuple[str, ...]]
    REPOSITORY: ClassVar[Repository | None] = None
    CITATION: ClassVar[str]
    META: ClassVar[dict[str, Any]] = {}
    read: Callable[..., list[Record]]

    def __init__(
        self, config_name: str | None = None, *, data_dir: Folder | None = None, cache_dir: Folder | None = None
    ) -> None:
        config_name = self.choose_config(config_name, data_dir)
        self.files = self.locate_files(config_name, data_dir, cache_dir)
        # By itself, datasets would return cached rows after a file or a parser has changed.
        data_package = Path(__file__).parents[1]
        parsers = sorted([*data_package.glob("corpora/*.py"), *data_package.glob("formats/*.py")])
        inputs = [*parsers, *(file for files in self.files.values() for file in files)]
        content_key = hashlib.sha256("".join(map(file_checksum, inputs)).encode()).hexdigest()[:16]
        super().__init__(
            cache_dir=cache_dir, dataset_name=f"hf_absa_{self.NAME}", config_name=config_name, hash=content_key
        )

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        """Return each split's files, as paths in the repository."""
        raise NotImplementedError

    def read_splits(self) -> dict[str, list[Record]]:
        """Return the records of every split."""
        return {split: self.read(*files) for split, files in self.files.items()}

    @classmethod
    def choose_config(cls, config: str | None, data_dir: Folder | None) -> str:
        """Return the configuration to build: the one asked for, or the default where there is one."""
        config = config or cls.DEFAULT_CONFIG_NAME
        if config not in cls.CONFIGS:
            problem = f"has no config {config!r}" if config else "needs a config"
            raise InputError(f"The corpus {cls.NAME!r} {problem}; choose from {', '.join(cls.CONFIGS)}.")
        return str(config)

    def locate_files(self, config: str, data_dir: Folder | None, cache_dir: Folder | None) -> dict[str, list[Path]]:
        """Return each split's files on this machine, downloading them if there is no mirror."""
        assert self.REPOSITORY is not None
        mirror = find_mirror(data_dir)
        return {
            split: [self.REPOSITORY.fetch(path, mirror, cache_dir) for path in paths]
            for split, paths in self.upstream_paths(config).items()
        }

    def load(self) -> datasets.DatasetDict:
        """Build the corpus, unless it is cached, and return its splits."""
        self.download_and_prepare()
        return self.as_dataset()

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description=type(self).__doc__,
            citation=self.CITATION,
            homepage=self.REPOSITORY.homepage if self.REPOSITORY else "",
            license=self.REPOSITORY.license if self.REPOSITORY else "unknown",
            features=datasets.Features(_RECORD | ({"meta": self.META} if self.META else {})),
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        # Parsed here, since datasets hides an error in _generate_examples behind a message of its own.
        splits = self.read_splits()
        for split, records in splits.items():
            if not records:
                raise InputError(f"The files of the corpus {self.NAME!r} hold no text for its {split} split.")
        return [
            datasets.SplitGenerator(split, gen_kwargs={"split": split, "records": records})
            for split, records in splits.items()
        ]

    def _generate_examples(self, split: str, records: list[Record]) -> Iterator[tuple[str, dict[str, Any]]]:
        for record in records:
            # The prefix keeps ids distinct when corpora are pooled.
            identifier = f"{self.NAME}/{self.config.name}/{split}/{record['id']}"
            yield identifier, {**record, "id": identifier}
