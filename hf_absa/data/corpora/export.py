"""Writing a corpus as a Hub-ready folder: Parquet files and a dataset card."""

from collections.abc import Sequence
from pathlib import Path

import datasets
from huggingface_hub import DatasetCard, DatasetCardData

from hf_absa.data.corpora.builder import CorpusBuilder
from hf_absa.data.corpora.sources import Folder
from hf_absa.errors import InputError


def export_corpus(
    builder: type[CorpusBuilder],
    output_dir: Folder,
    configs: Sequence[str] = (),
    *,
    data_dir: Folder | None = None,
    cache_dir: Folder | None = None,
) -> None:
    """Write a folder that `datasets.load_dataset(output_dir, config)` opens without this library.

    Args:
        builder: The corpus, as a value of `BUILDERS`.
        output_dir: A new or empty folder.
        configs: The configurations to write; by default, all.
        data_dir: As for `load_corpus`.
        cache_dir: As for `load_corpus`.
    """
    folder = Path(output_dir)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use; name a new or empty folder.")
    names = configs or builder.CONFIGS or [builder.choose_config(None, data_dir)]
    builders = [builder(name, data_dir=data_dir, cache_dir=cache_dir) for name in names]
    corpora = {each.config.name: each.load() for each in builders}
    for config, corpus in corpora.items():
        (folder / config).mkdir(parents=True)
        for split, records in corpus.items():
            records.to_parquet(folder / _parquet_path(config, split))
    _card(builders[0], corpora).save(folder / "README.md")


def _parquet_path(config: str, split: str) -> str:
    return f"{config}/{split}.parquet"


def _card(builder: CorpusBuilder, corpora: dict[str, datasets.DatasetDict]) -> DatasetCard:
    metadata = DatasetCardData(
        pretty_name=builder.NAME,
        language=["en"],
        license=builder.info.license,
        task_categories=["token-classification", "text-classification"],
        tags=["aspect-based-sentiment-analysis"],
        configs=[
            {
                "config_name": config,
                "default": config == builder.DEFAULT_CONFIG_NAME,
                "data_files": [{"split": split, "path": _parquet_path(config, split)} for split in corpus],
            }
            for config, corpus in corpora.items()
        ],
    )
    return DatasetCard.from_template(
        metadata,
        template_path=str(Path(__file__).with_name("dataset_card.jinja")),
        info=builder.info,
        corpora=corpora,
    )
