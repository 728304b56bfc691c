"""Times hf_absa, a BERT-base reference pass, SetFit-ABSA and PyABSA on the CPU, one at a time, in one run.

    python benchmarks/speed.py [--mrc-model FOLDER] [--no-peers] [--quick]

The first run builds the peers' environments and models in benchmarks/environments/, which needs Linux and micromamba.
Each system uses all cores, unless OMP_NUM_THREADS says otherwise. A full run on the bundled model is recorded.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

from peers.inputs import SEED, short_sentences, subset, whole_reviews
from peers.runs import Plan, System, time_command, time_library
from peers.set_up import BERT_BASE, ENCODERS, Peer, download, set_up
from peers.tables import markdown
from peers.targets import compare
from recording import record

from hf_absa import InputError
from hf_absa.inference.loading import load_config


def main() -> None:
    """Set up, time every system, print the tables and write the results."""
    args = parse_arguments()
    plan = make_plan(args.quick)
    peers = {} if args.no_peers else {name: set_up(name) for name in ENCODERS}
    systems = choose_systems(args.model, args.mrc_model, peers)

    start = time.perf_counter()
    timings = {}
    for name, system in systems.items():
        print(f"Timing {system.label}.", file=sys.stderr)
        timings[name] = time_library(system, plan)
    print("Timing hf-absa predict.", file=sys.stderr)
    timings["command"] = time_command(args.model, plan)

    results = {
        "quick": args.quick,
        "inputs": describe_inputs(plan),
        "peer_models": {name: peer.made for name, peer in peers.items()},
        "systems": timings,
        "ratios": compare(timings),
        "total_seconds": round(time.perf_counter() - start),
    }
    print(markdown(results))
    if not (args.quick or args.model or args.no_peers):
        record("speed", results, show=False)


def parse_arguments() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", type=_checkpoint, metavar="FOLDER", help="time this in place of the bundled model")
    parser.add_argument("--mrc-model", type=_checkpoint, metavar="FOLDER", help="also time this BertForTOWEMRC")
    parser.add_argument("--no-peers", action="store_true", help="time only hf_absa and the reference pass")
    parser.add_argument("--quick", action="store_true", help="few inputs, to see that it works")
    return parser.parse_args()


def make_plan(quick: bool) -> Plan:
    """Choose the texts and the repeats."""
    sentences, reviews = short_sentences(), whole_reviews()
    # A typical sentence with an aspect, so that the first result runs every stage of every system.
    [first] = subset([sentence for sentence in sentences if sentence["aspects"]], 1)
    workloads = {
        "one_sentence": subset(sentences, 3 if quick else 15),
        "sentences": subset(sentences, 24 if quick else None),
        "reviews": subset(reviews, 1 if quick else None),
    }
    return Plan(first, workloads, repeat_seconds=0 if quick else 1.5, most_starts=1 if quick else 2)


def choose_systems(model: str | None, mrc_model: str | None, peers: dict[str, Peer]) -> dict[str, System]:
    """Return the libraries to time. The limits keep a run on two cores to about four minutes."""
    ours = {"model": model}
    systems = {
        "pipeline": System("hf_absa pipeline, default (int8)", "absa_pipeline", ours, starts=2),
        "given_aspects": System("hf_absa pipeline, given aspects", "absa_pipeline", ours | {"given_aspects": True}),
        "torch": System("hf_absa pipeline, PyTorch", "absa_pipeline", ours | {"runtime": "torch"}, {"reviews": 40}),
    }
    if mrc_model:
        limits = {"sentences": 100, "reviews": 10}
        systems["mrc"] = System("hf_absa pipeline, MRC model", "absa_pipeline", {"model": mrc_model}, limits)
    # Enough reviews for several batches: with fewer, padding would slow the rivals unfairly.
    systems["reference"] = System("Reference pass", "reference", {"model": download(BERT_BASE)}, {"reviews": 24})
    for name, label, limits, starts in (
        ("setfit_absa", "SetFit-ABSA", {"sentences": 400, "reviews": 24}, 2),
        ("pyabsa_atepc", "PyABSA", {"one_sentence": 3, "sentences": 48, "reviews": 3}, 1),
    ):
        if name in peers:
            systems[name] = System(label, name, peers[name].settings, limits, starts, peers[name].python)
    return systems


def describe_inputs(plan: Plan) -> dict[str, Any]:
    """Return the size of each workload."""
    inputs = {name: {"texts": len(texts)} for name, texts in plan.workloads.items()}
    sentences = plan.workloads["sentences"]
    gold_aspects = sum(len(sentence["aspects"]) for sentence in sentences)
    inputs["sentences"] |= {"gold_aspects_per_sentence": gold_aspects / len(sentences)}
    inputs["reviews"] |= {"seed": SEED}
    return inputs


def _checkpoint(folder: str) -> str:
    """Check a folder now, not minutes into the run, and make it absolute, since the programs run elsewhere."""
    path = str(Path(folder).resolve())
    try:
        load_config(path)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return path


if __name__ == "__main__":
    main()
