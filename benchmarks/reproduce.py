"""Trains the runs behind the two papers' tables, and prints our figures beside the published ones.

    python benchmarks/reproduce.py mrc-mvt

Finished runs are skipped and interrupted ones resume. Several of these commands can share the work.
"""

import argparse
from pathlib import Path

from papers.cards import keep_facts
from papers.runner import RESULTS, ROOT, finish, read_results
from papers.runs import TABLES
from papers.tables import table, with_current_tables

PAGE = ROOT / "docs/reproduction.md"


def main() -> None:
    """Finish the chosen tables' runs, and bring the page and the cards' facts up to date."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    parser.add_argument("--full", action="store_true", help="the papers' sizes and five seeds, for a GPU")
    parser.add_argument("--dataset", help="train only this set's runs, such as res15")
    parser.add_argument("--results", type=Path, default=RESULTS, help="name a new file to repeat the recorded runs")
    options = parser.parse_args()

    runs = [run for name in options.tables for run in TABLES[name](options.full)]
    datasets = list(dict.fromkeys(run.dataset for run in runs))
    if options.dataset not in (None, *datasets):
        parser.error(f"these tables have no set {options.dataset}: choose from {', '.join(datasets)}")
    is_the_record = options.results.resolve() == RESULTS
    for run in runs:
        if options.dataset in (None, run.dataset):
            finish(run, options.results)
            if is_the_record:
                keep_facts(run)
    results = read_results(options.results)
    if is_the_record:
        PAGE.write_text(with_current_tables(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")
    for name in options.tables:
        print(f"\n{name}\n\n{table(name, results, options.full)}")


if __name__ == "__main__":
    main()
