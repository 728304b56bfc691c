"""Times `hf-absa predict` and `report` on many whole reviews, and on giant ones. Run it on an idle Unix machine.

python benchmarks/scale.py [--sizes 5000 200000]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

from recording import record

from hf_absa import load_corpus
from hf_absa.inference.loading import load_pipeline
from hf_absa.inference.segmentation import split_sentences

# Peak memory counts a child's time as a fork, so the command is started from a small process in between.
LAUNCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
KILOBYTE = 1 if sys.platform == "darwin" else 1024


def command(*arguments: str | os.PathLike) -> dict[str, float]:
    """Run `hf-absa`, and return its wall time and peak memory."""
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", LAUNCHER, sys.executable, "-m", "hf_absa.cli", *arguments])
    return {
        "seconds": round(time.perf_counter() - started, 1),
        "peak_mb": round(int(output.split()[-1]) * KILOBYTE / 1e6),
    }


def predict(folder: Path, name: str, texts: Iterable[str]) -> dict[str, float]:
    """Write the texts as a CSV file with the usual other columns, and predict it."""
    rng = random.Random(0)
    with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["id", "date", "stars", "review"])
        for number, text in enumerate(texts):
            table.writerow([number, f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}", rng.randint(1, 5), text])
    return command("predict", folder / f"{name}.csv", "-o", folder / f"{name}.jsonl", "-q")


def count_sentences(texts: Iterable[str]) -> int:
    """Count what the model reads."""
    return sum(1 for text in texts for _ in split_sentences(text))


def main() -> None:
    """Measure and record."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 200_000])
    sizes = sorted(parser.parse_args().sizes)

    # 40,000 distinct reviews, repeated as needed. Nothing is cached between texts.
    corpora = [("yelp", "all"), ("amazon", "electronics"), ("amazon", "fashion"), ("amazon", "home")]
    reviews = [text for name in corpora for text in load_corpus(*name)["train"]["text"]]
    random.Random(0).shuffle(reviews)
    absa = load_pipeline()
    absa(reviews[:200])
    started = time.perf_counter()
    absa(reviews[:5000])
    pipeline_speed = count_sentences(reviews[:5000]) / (time.perf_counter() - started)

    figures: dict = {"pipeline_sentences_per_second": round(pipeline_speed), "predict": {}}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size in sizes:
            texts = list(islice(cycle(reviews), size))
            run = figures["predict"][size] = predict(folder, str(size), texts) | {"sentences": count_sentences(texts)}
            run["share_of_pipeline_speed"] = round(run["sentences"] / run["seconds"] / pipeline_speed, 3)
            run["memory_against_smallest"] = round(run["peak_mb"] / figures["predict"][sizes[0]]["peak_mb"], 3)
        report = figures["report"] = command("report", folder / f"{sizes[-1]}.jsonl", "-o", folder / "report.html")
        report["share_of_prediction_time"] = round(report["seconds"] / run["seconds"], 3)
        report["page_mb"] = round((folder / "report.html").stat().st_size / 1e6, 2)

        prose = " ".join(reviews)
        giants = {
            "short": "Fine.",
            "review_500_kb": prose[:500_000],
            "review_1_mb": prose[:1_000_000],
            "review_2_mb": prose[:2_000_000],
            "one_word_5_mb": "a" * 5_000_000,
        }
        figures["one_cell"] = {
            name: predict(folder, name, ["Good tea.", text, "Bad tea."]) for name, text in giants.items()
        }
    record("scale", figures)


if __name__ == "__main__":
    main()
