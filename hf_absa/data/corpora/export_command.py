"""The command line that the scripts in `dataset_scripts/` share."""

import argparse
import sys

from hf_absa.data.corpora.builder import CorpusBuilder
from hf_absa.data.corpora.export import export_corpus
from hf_absa.errors import InputError


def run_export(builder: type[CorpusBuilder]) -> None:
    """Write a corpus to the folder named on the command line, or exit with one sentence that says why not."""
    parser = argparse.ArgumentParser(description=f"Write Parquet files and a dataset card. {builder.__doc__}")
    parser.add_argument("output_dir", help="a new or empty folder")
    parser.add_argument("--config", action="append", default=[], help="write only this config; may be repeated")
    parser.add_argument("--data-dir", help="read local files in place of downloading them")
    parser.add_argument("--cache-dir", help="where downloads and built corpora are kept")
    options = parser.parse_args()
    try:
        export_corpus(
            builder, options.output_dir, options.config, data_dir=options.data_dir, cache_dir=options.cache_dir
        )
    except (InputError, OSError) as error:
        sys.exit(str(error))
