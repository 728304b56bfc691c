"""Trains the runs behind the two papers' tables. Run it again to resume.

python benchmarks/reproduce.py mrc-mvt
"""

import argparse

from papers.runner import RESULTS, finish
from papers.runs import TABLES


def main() -> None:
    """Finish the runs of the chosen tables."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    parser.add_argument("--full", action="store_true", help="The papers' sizes and five seeds, for a GPU.")
    parser.add_argument("--dataset", help="Only this set's runs, such as res15.")
    options = parser.parse_args()
    for table in options.tables:
        for run in TABLES[table](options.full):
            if options.dataset in (None, run.dataset):
                finish(run, RESULTS)


if __name__ == "__main__":
    main()
