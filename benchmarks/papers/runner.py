"""Trains a run unless it is finished, and keeps the results file."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from papers.runs import Run

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "benchmarks/results/papers.jsonl"
_NOT_SCORES = ("f1", "samples", "runtime")

Row = dict[str, Any]


def read_results(path: Path) -> dict[str, Row]:
    """Return each finished run's row, by its command."""
    rows = map(json.loads, path.read_bytes().splitlines()) if path.exists() else ()
    return {row["command"]: row for row in rows}


def finish(run: Run, results: Path) -> None:
    """Train or resume a run and append its row, unless it is finished or another process is at it."""
    folder = ROOT / run.folder
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "lock", blocking=False):
            if run.command not in read_results(results):
                print(run.command, flush=True)
                row = _train(run, folder)
                with results.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(row) + "\n")
                for checkpoint in folder.glob("checkpoint-*"):
                    shutil.rmtree(checkpoint)
                (folder / "seconds").unlink()
    except Timeout:
        print(f"Another process is training {run.folder}.", flush=True)


def _train(run: Run, folder: Path) -> Row:
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    started, log, seconds = time.monotonic(), folder / "log", folder / "seconds"
    try:
        with log.open("ab") as output:
            words = [sys.executable, *shlex.split(run.command)[1:]]
            failed = subprocess.run(words, cwd=ROOT, stdout=output, stderr=output, check=False).returncode
    finally:
        # A line for each attempt, so that an interrupted run's time counts too.
        with seconds.open("a") as file:
            file.write(f"{time.monotonic() - started}\n")
    if failed:
        sys.exit(f"The run failed: see {log}.")
    scores = json.loads((folder / "all_results.json").read_bytes())
    return {
        **{name: getattr(run, name) for name in ("system", "variant", "encoder", "dataset", "seed")},
        "metrics": _scores_of("test_", scores),
        "dev_metrics": _scores_of("eval_", scores),
        "command": run.command,
        "commit": commit,
        "duration_seconds": round(sum(map(float, seconds.read_text().split()))),
    }


def _scores_of(prefix: str, scores: dict[str, float]) -> dict[str, float]:
    named = {name.removeprefix(prefix): value for name, value in scores.items() if name.startswith(prefix)}
    return {name: round(value, 4) for name, value in named.items() if name not in _NOT_SCORES}
