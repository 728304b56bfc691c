"""Starts the benchmark's programs: on the CPU, offline, and with their output kept out of the tables."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
# PyABSA calls out on import and has no switch for it. Without a route, its requests fail at once, with no time-out.
WITHOUT_NETWORK = ("unshare", "--map-root-user", "--net")
_OFFLINE_CPU = {
    "CUDA_VISIBLE_DEVICES": "",
    "HF_HUB_OFFLINE": "1",
    "PYTHONPATH": str(REPOSITORY),
    "PYTHONDONTWRITEBYTECODE": "",  # Or every start would compile its imports again.
}


def can_cut_network() -> bool:
    """Whether this user may start a process in an empty network namespace."""
    return bool(shutil.which("unshare")) and not subprocess.run([*WITHOUT_NETWORK, "true"]).returncode


def run(command: Sequence[str | Path], folder: str | Path | None = None, *, online: bool = False) -> None:
    """Run a command to its end; if it fails, stop with the end of its output."""
    environment = os.environ if online else os.environ | _OFFLINE_CPU
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, **output)
    if done.returncode:
        sys.exit(f"{done.stdout[-3000:]}\n`{' '.join(map(str, command))}` failed with status {done.returncode}.")


def ask(python: Sequence[str | Path], module: str, job: dict[str, Any]) -> dict[str, Any]:
    """Give a job to a program that answers with `exchange.serve`.

    Args:
        python: The command that starts the interpreter.
        module: The program, relative to this package.
        job: Its keyword arguments.

    Returns:
        Its answer, and under `launched_at` the time at which it was started.
    """
    # A scratch folder, since the peers leave logs and checkpoints wherever they run.
    with tempfile.TemporaryDirectory() as folder:
        job_file, answer_file = Path(folder, "job.json"), Path(folder, "answer.json")
        job_file.write_text(json.dumps(job))
        launched_at = time.time()
        run([*python, "-m", f"benchmarks.peers.{module}", job_file, answer_file], folder)
        return json.loads(answer_file.read_text()) | {"launched_at": launched_at}
