"""`hf-absa train`."""

import argparse
import sys

from hf_absa.data.labelled import read_labelled
from hf_absa.data.rated import read_rated
from hf_absa.errors import InputError
from hf_absa.metrics.scores import TASKS
from hf_absa.records import Record
from hf_absa.training.fine_tuning import FineTuningResult, FineTuningSettings, fine_tune


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("labels", metavar="LABELS", help="records, a table, SemEval, ASTE, Label Studio or doccano")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new folder for the model")
    parser.add_argument("--model", help="an hf_absa model or any encoder to start from (default: the bundled model)")
    parser.add_argument("--dev", metavar="FILE", help="labels to score on (default: a share of LABELS, by review)")
    parser.add_argument("--rated", metavar="FILE", help="star-rated reviews, added as the document task")
    reading = parser.add_argument_group("reading")
    reading.add_argument("--skip-bad-rows", action="store_true", help="train on the rest, after listing them")
    reading.add_argument("--encoding", help="the files' encoding, if not UTF-8")
    reading.add_argument("--sheet", help="the sheet of LABELS, if it is a workbook")
    reading.add_argument("--text-column", metavar="NAME", help="the column of texts in the labels")
    reading.add_argument("--rated-text-column", metavar="NAME", help="the column of texts in the rated reviews")
    reading.add_argument("--stars-column", metavar="NAME", help="the column of their stars")
    training, defaults = parser.add_argument_group("training"), FineTuningSettings()
    for name in ("epochs", "patience", "batch_size", "dev_fraction", "seed"):
        default = getattr(defaults, name)
        training.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), default=default, help=f"default: {default}"
        )
    training.add_argument("--learning-rate", type=float, help="default: 1e-4 for a small encoder, 4e-5 for a wide one")


def run(args: argparse.Namespace) -> None:
    """Check the labels, train, and print the scores."""
    names = ("epochs", "patience", "batch_size", "dev_fraction", "seed", "learning_rate")
    settings = FineTuningSettings(**{name: getattr(args, name) for name in names}, show_progress=True)
    records = _read(args.labels, args, args.sheet)
    dev = _read(args.dev, args, None) if args.dev else None
    rated = []
    if args.rated:
        rated = read_rated(args.rated, args.stars_column, text_column=args.rated_text_column, encoding=args.encoding)
    result = fine_tune(records, args.output, args.model, dev=dev, rated=rated, settings=settings, command=args.words)
    _print_scores(result)
    print(f"Saved the model in {args.output}.")


def _read(path: str, args: argparse.Namespace, sheet: str | None) -> list[Record]:
    labelled = read_labelled(path, encoding=args.encoding, sheet=sheet, text_column=args.text_column)
    try:
        labelled.raise_for_problems(
            path, "their texts are left out" if args.skip_bad_rows else "fix them, or pass --skip-bad-rows"
        )
    except InputError as problems:
        if not args.skip_bad_rows:
            raise
        print(problems, file=sys.stderr)
    return labelled.records


def _print_scores(result: FineTuningResult) -> None:
    print(
        f"Trained on {result.train_size:,} texts. F1 on the {result.dev_size:,} dev texts, which also chose the epoch:"
    )
    print(f"{'':<12}{'before':>8}{'after':>8}")
    for task in TASKS:
        if (name := f"{task}_f1") in result.after:
            before = "-" if result.before is None else f"{result.before[name]:.1%}"
            print(f"{task:<12}{before:>8}{result.after[name]:>8.1%}")
