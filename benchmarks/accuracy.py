"""Scores a model through the pipeline, at default settings, on the test sets that the docs quote.

python benchmarks/accuracy.py [--model FOLDER --name NAME] [--cases cases.jsonl]
"""

import argparse
from collections.abc import Sequence
from statistics import mean

from recording import record

from hf_absa import ABSAPipeline, load_corpus
from hf_absa.data.output import read_findings
from hf_absa.inference.loading import load_pipeline
from hf_absa.metrics import score_records
from hf_absa.metrics.calibration import expected_calibration_error
from hf_absa.records import Finding

ASTE = ["aste/14res", "aste/14lap", "aste/15res", "aste/16res"]
ENTIRE_SPACE = ["asote/rest14", "asote/lapt14"]
ALL_ASOTE = ["rest14", "lapt14", "rest15", "rest16"]
UNSEEN_DOMAINS = ["dmaste/beauty", "oats/coursera"]


def score(absa: ABSAPipeline, corpus: str) -> dict[str, float]:
    """Return the F1 scores on a corpus's test split, with false alarms and calibration."""
    # Four fifths of OATS's test sentences have no label at all, so its dev split stands in.
    gold = load_corpus(*corpus.split("/"))["validation" if corpus.startswith("oats") else "test"].to_list()
    found = absa([one["text"] for one in gold])
    scores = {name: value for name, value in score_records(gold, found).items() if name.endswith(("f1", "alarms"))}
    del scores["towe_f1"]
    scores["calibration_error"] = expected_calibration_error(gold, found)
    # These corpora label no opinion without a target, and ASTE no aspect without an opinion, so such count as wrong.
    pairs = [[one for one in findings if one["aspect"] and one["opinion"]] for findings in found]
    scores["triplet_calibration_error"] = expected_calibration_error(gold, pairs)
    return {name: round(value, 4) for name, value in scores.items()}


def calibration_by_kind(absa: ABSAPipeline) -> dict[str, dict[str, float]]:
    """Return the calibration error of each kind of finding, on test sentences whose labels can confirm it."""
    asote = {one["text"]: one for name in ALL_ASOTE for one in load_corpus("asote", name)["test"]}.values()
    acos = [one for one in load_corpus("acos", "laptop")["test"] if not any(some["aspect"] for some in one["findings"])]
    on_asote, on_acos = ((gold, absa([one["text"] for one in gold])) for gold in ([*asote], acos))
    kinds = {
        "with_an_aspect": (on_asote, lambda one: one["aspect"]),
        "triplet": (on_asote, lambda one: one["aspect"] and one["opinion"]),
        "aspect_alone": (on_asote, lambda one: not one["opinion"]),
        "opinion_alone": (on_acos, lambda one: not one["aspect"]),
    }
    figures = {}
    for kind, ((gold, found), is_of_kind) in kinds.items():
        kept = [list(filter(is_of_kind, findings)) for findings in found]
        figures[kind] = {"findings": sum(map(len, kept)), "error": round(expected_calibration_error(gold, kept), 4)}
    return figures


def unscored(findings: Sequence[Finding]) -> list[tuple]:
    """Drop what an exact comparison ignores."""
    return sorted(((one["aspect"], one["opinion"], one["sentiment"]) for one in findings), key=repr)


def main() -> None:
    """Score and record."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="default: the bundled model")
    parser.add_argument("--name", default="accuracy", help="of the results file")
    parser.add_argument("--cases", help="records whose findings must match exactly")
    parser.add_argument("--skip-fp32", action="store_true")
    options = parser.parse_args()

    absa = load_pipeline(options.model)
    figures = {
        "runtime": absa.runtime.name,
        "scores": {name: score(absa, name) for name in ASTE + ENTIRE_SPACE + UNSEEN_DOMAINS},
    }
    figures["mean_aste_triplet_f1"] = round(mean(figures["scores"][name]["triplet_f1"] for name in ASTE), 4)
    figures["calibration"] = calibration_by_kind(absa)
    if not options.skip_fp32:
        fp32 = load_pipeline(options.model, runtime="torch")
        figures["fp32_triplet_f1"] = {name: score(fp32, name)["triplet_f1"] for name in ASTE}
    if options.cases:
        cases = list(read_findings(options.cases))
        wrong = [case["id"] for case in cases if unscored(absa(case["text"])) != unscored(case["findings"])]
        figures["cases"] = {"count": len(cases), "exactly_right": len(cases) - len(wrong), "wrong": wrong}
    record(options.name, figures)


if __name__ == "__main__":
    main()
