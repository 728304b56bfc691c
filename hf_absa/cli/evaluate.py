"""`hf-absa evaluate`: scores of a model, or of a file of predictions, against labels."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from hf_absa.data.labelled import read_labelled
from hf_absa.data.output import read_findings
from hf_absa.errors import InputError
from hf_absa.inference.evaluation import predict_for_scoring
from hf_absa.inference.loading import load_pipeline
from hf_absa.inference.runtimes.choice import RUNTIMES
from hf_absa.metrics.lining_up import line_up
from hf_absa.metrics.scores import TASKS
from hf_absa.metrics.summary import summarise
from hf_absa.records import Finding, Record, annotated_layers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    gold = parser.add_mutually_exclusive_group(required=True)
    gold.add_argument(
        "gold", nargs="?", metavar="GOLD", help="records, a table, SemEval, ASTE, Label Studio or doccano"
    )
    gold.add_argument("--corpus", metavar="NAME/CONFIG", help="a public corpus instead, such as aste/14res")
    parser.add_argument("--split", default="test", help="the split of the corpus (default: test)")
    scored = parser.add_mutually_exclusive_group()
    scored.add_argument("--model", help="a model's folder or Hub name (default: the bundled model)")
    scored.add_argument("--predictions", metavar="FILE", help="what `hf-absa predict` wrote for the same texts")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--examples", type=_count, default=3, metavar="N", help="errors to show per kind (default: 3)")
    parser.add_argument("--seed", type=_count, default=0, help="the seed of the bootstrap (default: 0)")
    reading = parser.add_argument_group("reading GOLD")
    reading.add_argument("--encoding", help="its encoding, if not UTF-8")
    reading.add_argument("--sheet", help="the sheet of a workbook")
    reading.add_argument("--text-column", metavar="NAME", help="the column of texts, if that is not clear")
    running = parser.add_argument_group("running the model")
    running.add_argument("--device", help="such as cpu or cuda (default: a GPU if there is one)")
    running.add_argument("--runtime", choices=RUNTIMES, default="auto", help="default: auto")
    running.add_argument("--threshold", type=float, help="the lowest score to keep (default: the model's)")


def run(args: argparse.Namespace) -> None:
    """Score and print."""
    gold = _corpus_split(args.corpus, args.split) if args.corpus else _labelled_file(args)
    if not any(map(annotated_layers, gold)):
        raise InputError(f"{args.corpus or args.gold} labels no aspects or opinions, so there is nothing to score.")
    if args.predictions:
        predicted, given = line_up(gold, list(read_findings(args.predictions))), None
    else:
        absa = load_pipeline(args.model, device=args.device, runtime=args.runtime, threshold=args.threshold)
        predicted, given = predict_for_scoring(absa, gold)
    summary = summarise(gold, predicted, given, examples=args.examples, seed=args.seed)
    print(json.dumps(summary, indent=2) if args.json else "\n".join([*_score_lines(summary), *_error_lines(summary)]))


def _count(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 0 or more")
    return int(value)


def _labelled_file(args: argparse.Namespace) -> list[Record]:
    labelled = read_labelled(args.gold, encoding=args.encoding, sheet=args.sheet, text_column=args.text_column)
    labelled.raise_for_problems(args.gold)
    return labelled.records


def _corpus_split(corpus: str, split: str) -> list[Record]:
    from hf_absa.data.corpora import load_corpus  # Only a corpus needs `datasets`, which is slow to import.

    name, _, config = corpus.partition("/")
    splits = load_corpus(name, config or None)
    if split not in splits:
        raise InputError(f"The corpus {corpus} has no split {split!r}; choose from {', '.join(splits)}.")
    return splits[split].to_list()


def _score_lines(summary: dict[str, Any]) -> Iterator[str]:
    def interval(name: str) -> str:
        return "{:.1%} to {:.1%}".format(*summary["intervals"][name])

    heading = f"{summary['records']:,} text{'s' * (summary['records'] > 1)}"
    yield f"{heading:<14}{'precision':>10}{'recall':>10}{'F1':>10}   95% interval of F1"
    for task in TASKS:
        if f"{task}_f1" in summary:
            scores = "".join(f"{summary[f'{task}_{part}']:>10.2%}" for part in ("precision", "recall", "f1"))
            yield f"{task:<14}{scores}   {interval(f'{task}_f1')}"
    yield ""
    if (name := "aspect_free_false_alarms") in summary:
        yield f"Texts with no aspect that were given one: {summary[name]:.1%} ({interval(name)})"
    if "calibration_error" in summary:
        yield f"Expected calibration error of the scores: {summary['calibration_error']:.3f}"


def _error_lines(summary: dict[str, Any]) -> Iterator[str]:
    yield "Errors: " + ", ".join(f"{error['count']:,} {kind}" for kind, error in summary["errors"].items())
    for kind, error in summary["errors"].items():
        if error["examples"]:
            yield f"\n{kind}"
        for mistake in error["examples"]:
            yield f"  {mistake['id']}: {_excerpt(mistake['text'], mistake['gold'] or mistake['predicted'])}"
            for side in ("gold", "predicted"):
                if mistake[side]:
                    yield f"    {side:<10}{_describe(mistake[side])}"


def _excerpt(text: str, finding: Finding, width: int = 160) -> str:
    """Return the part of a text around a finding, quoted so that its control characters cannot reach the terminal."""
    first = min(span["start"] for span in (finding["aspect"], finding["opinion"]) if span)
    start = max(min(first - width // 3, len(text) - width), 0)
    return repr("..." * (start > 0) + text[start : start + width] + "..." * (start + width < len(text)))


def _describe(finding: Finding) -> str:
    spans = {"aspect": finding["aspect"], "opinion": finding["opinion"]}
    parts = [f"{role} {span['text']!r}" for role, span in spans.items() if span]
    return ", ".join(filter(None, [*parts, finding["sentiment"]]))
