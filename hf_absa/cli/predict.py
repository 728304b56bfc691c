"""`hf-absa predict`."""

import argparse
import json
import sys
from contextlib import suppress
from functools import partial

from hf_absa.cli.terminal import show_record, tell, with_progress
from hf_absa.data.output import OUTPUT_FORMATS, Destination, Job
from hf_absa.data.output.ranks import Ranks
from hf_absa.data.tables import INPUT_FORMATS, Reviews, read_reviews
from hf_absa.data.tables.formats import STANDARD_STREAM, SYNONYMS, is_stream
from hf_absa.errors import InputError
from hf_absa.inference.loading import load_pipeline
from hf_absa.inference.runtimes.choice import RUNTIMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    reading = parser.add_argument_group("input")
    reading.add_argument(
        "input",
        nargs="?",
        default=STANDARD_STREAM,
        help="CSV, TSV, Excel, Parquet, JSON, JSON Lines, or text with a review on each line (default: standard input)",
    )
    reading.add_argument("--text-column", metavar="NAME", help="the column of reviews, if it is not clear")
    reading.add_argument("--encoding", help="the encoding of a file that is not UTF-8, such as cp1252 or utf-16")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first with a table)")
    reading.add_argument("--no-header", action="store_true", help="the first row is already a review")
    reading.add_argument(
        "--input-format", choices=[*INPUT_FORMATS, "jsonl", "tsv"], help="default: by extension, or by the first lines"
    )

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        default=STANDARD_STREAM,
        help="an interrupted run to a file resumes (default: highlights on a terminal, JSON Lines to a pipe)",
    )
    writing.add_argument("--format", choices=OUTPUT_FORMATS, help="default: by the output's extension")
    writing.add_argument("-q", "--quiet", action="store_true", help="show no progress")

    model = parser.add_argument_group("model")
    model.add_argument("--model", help="a folder or a Hub name (default: the bundled model)")
    model.add_argument("--aspects", type=_aspects, metavar="A,B", help="judge only these aspects")
    model.add_argument("--threshold", type=_fraction, help="the lowest score to keep, from 0 to 1")
    model.add_argument("--device", help="cpu, cuda, cuda:1 and so on (default: CUDA when present)")
    model.add_argument("--runtime", choices=RUNTIMES, default="auto", help="default: auto")
    model.add_argument("--batch-size", type=_positive, metavar="N", help="sentences in a batch")


def run(args: argparse.Namespace) -> None:
    """Check the input and the output, and only then load the model and predict."""
    ranks = Ranks(args.device)
    destination = Destination(args.output, args.format)
    destination.refuse_to_overwrite(args.input)
    on_terminal = destination.name == STANDARD_STREAM and sys.stdout.isatty()
    if on_terminal and args.format in ("csv", "xlsx", "parquet"):
        raise InputError(f"--format {args.format} is not for a terminal: name a file with -o, or use a pipe.")
    total = _check_input(args, ranks)
    reviews = _read(args)
    if ranks.is_main and not args.quiet:
        is_lines = reviews.table.format == "text"
        tell(f"Reading {'each line' if is_lines else f'the column {reviews.text_column!r}'} of {reviews.table.name}.")

    job = _load_job(args, ranks)
    if on_terminal and not args.format:
        for record in job.records(reviews):
            if ranks.is_main:
                show_record(record)
    else:
        job.write(reviews, destination, None if args.quiet or on_terminal else partial(with_progress, total=total))
    ranks.close()

    if ranks.is_main:
        for note in reviews.table.notes:  # Even when quiet, since they name the rows that gave no record.
            tell(note)
        if not (args.quiet or destination.is_stream):
            tell(f"Wrote {destination.name}.")


def _check_input(args: argparse.Namespace, ranks: Ranks) -> int | None:
    """Read a file to its end, so that a bad row stops the run now and not in an hour, and count its reviews."""
    if not is_stream(args.input):
        return sum(1 for _ in _read(args))
    if ranks.count > 1:
        raise InputError("Several processes cannot share a pipe: give the name of a file of reviews.")
    if args.input == STANDARD_STREAM and sys.stdin.isatty():
        tell("No file was named. Type a review on each line, and then press Ctrl-D.")
    return None


def _read(args: argparse.Namespace) -> Reviews:
    format = SYNONYMS.get(args.input_format, args.input_format)
    options = {"encoding": args.encoding, "sheet": args.sheet, "format": format, "header": not args.no_header}
    return read_reviews(args.input, args.text_column, **options)


def _load_job(args: argparse.Namespace, ranks: Ranks) -> Job:
    absa = load_pipeline(args.model, device=ranks.device, runtime=args.runtime, threshold=args.threshold)
    predict = partial(absa, aspects=args.aspects, batch_size=args.batch_size)
    return Job(predict, json.dumps([absa.fingerprint, args.threshold, args.aspects]), ranks)


def _aspects(value: str) -> list[str]:
    if aspects := list(dict.fromkeys(filter(None, map(str.strip, value.split(","))))):
        return aspects
    raise argparse.ArgumentTypeError("expected aspects separated by commas, such as screen,battery")


def _fraction(value: str) -> float:
    with suppress(ValueError):
        if 0 <= float(value) <= 1:
            return float(value)
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {value!r}")


def _positive(value: str) -> int:
    if value.isdecimal() and int(value) > 0:
        return int(value)
    raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {value!r}")
