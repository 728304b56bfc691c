"""Our figures beside the published ones, as Markdown."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean, stdev

from markdown_table import ABSENT, markdown_table

from papers import published
from papers.runner import Row
from papers.runs import TABLES

_BLOCK = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_MAIN = {
    "imktn": (published.IMKTN_SCORES, published.IMKTN_BERT),
    "plain-tagger": (published.IMKTN_SCORES, published.IMKTN_BERT),
    "imktn-large": (published.IMKTN_SCORES, published.IMKTN_BERT),
    "imktn-best": (published.IMKTN_SCORES, published.IMKTN_BERT),
    "imktn-cnn": (published.IMKTN_SCORES, published.IMKTN_GLOVE),
    "mrc-mvt": (published.MVT_SCORES, published.MVT),
}
_ABLATIONS = {
    "imktn-ablations": (published.IMKTN_SCORES, "absa_f1", published.IMKTN_CHANGES),
    "mrc-mvt-ablations": ({"towe_f1": "TOWE"}, "towe_f1", published.MVT_CHANGES),
}


def table(name: str, results: Mapping[str, Row], full: bool = False) -> str:
    """Return a table of the finished runs, with their number and time."""
    runs, groups = list(TABLES[name](full)), defaultdict(list)
    for run in runs:
        groups[run.dataset if name in _MAIN else run.variant] += filter(None, [results.get(run.command)])
    finished = [row for rows in groups.values() for row in rows]
    minutes = sum(row["duration_seconds"] for row in finished) / 60
    cells = _comparison(groups, *_MAIN[name]) if name in _MAIN else _ablations(groups, *_ABLATIONS[name])
    return f"{cells}\n\nFinished runs: {len(finished)} of {len(runs)}, in {minutes:.0f} minutes."


def with_current_tables(page: str, results: Mapping[str, Row]) -> str:
    """Rewrite each table that a page marks."""
    return _BLOCK.sub(lambda block: f"{block[1]}{table(block[2], results)}\n{block[3]}", page)


def _comparison(groups: Mapping[str, list[Row]], scores: dict[str, str], theirs: Mapping[str, Sequence[float]]) -> str:
    def cell(datasets: Sequence[str], column: int, score: str) -> str:
        ours = [_percent(groups[dataset], score) for dataset in datasets]
        figure = f"{mean(map(mean, ours)):.2f}" if all(ours) else ABSENT
        return f"{figure} ({mean(theirs[dataset][column] for dataset in datasets):.2f})"

    lines = {dataset: [dataset] for dataset in groups} | ({"Mean": list(groups)} if len(groups) > 1 else {})
    return markdown_table(
        ["Test set", *scores.values()],
        ([label, *(cell(datasets, *score) for score in enumerate(scores))] for label, datasets in lines.items()),
    )


def _ablations(groups: Mapping[str, list[Row]], scores: dict[str, str], main: str, theirs: Mapping[str, float]) -> str:
    def spread(values: list[float]) -> str:
        return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "") if values else ABSENT

    def change(variant: str, split: str) -> str:
        ours, whole = (_percent(groups[name], main, split) for name in (variant, "paper"))
        return f"{mean(ours) - mean(whole):+z.1f}" if ours and whole and variant != "paper" else ABSENT

    return markdown_table(
        ["Variant", *scores.values(), "Change on test", "Change on dev", "Published change"],
        (
            [
                variant,
                *(spread(_percent(rows, score)) for score in scores),
                change(variant, "metrics"),
                change(variant, "dev_metrics"),
                f"{theirs[variant]:+.2f}" if variant in theirs else ABSENT,
            ]
            for variant, rows in groups.items()
        ),
    )


def _percent(rows: Sequence[Row], score: str, split: str = "metrics") -> list[float]:
    return [100 * row[split][score] for row in rows]
