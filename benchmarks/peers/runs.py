"""Times one system from outside: a library in processes of its own, or the `hf-absa predict` command."""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .inputs import subset
from .processes import ask, run
from .timing import Text, rates


class System(NamedTuple):
    """A library to time.

    Attributes:
        label: Its name in the tables.
        program: Its module in `systems`.
        settings: The arguments of that module's `load`.
        limits: The most texts of each workload, where it is too slow for all.
        starts: How many process starts to time, after a first that fills the caches.
        python: The command that starts its interpreter.
    """

    label: str
    program: str
    settings: dict[str, Any]
    limits: Mapping[str, int] = {}
    starts: int = 0
    python: Sequence[str | Path] = (sys.executable,)


class Plan(NamedTuple):
    """What every system is given.

    Attributes:
        first: The text of the first result.
        workloads: Texts by name.
        repeat_seconds: A warm timing is repeated until this much time is spent on it.
        most_starts: The most process starts to time for any system.
    """

    first: Text
    workloads: dict[str, list[Text]]
    repeat_seconds: float
    most_starts: int


def time_library(system: System, plan: Plan) -> dict[str, Any]:
    """Start a system several times, and time it warm in the last of those processes."""
    workloads = {name: subset(texts, system.limits.get(name)) for name, texts in plan.workloads.items()}
    job = {"settings": system.settings, "first": plan.first, "repeat_seconds": plan.repeat_seconds}
    starts = []
    for work in [*[{}] * min(system.starts, plan.most_starts), workloads]:
        answer = ask(system.python, f"systems.{system.program}", job | {"workloads": work})
        starts.append(answer.pop("first_result_at") - answer.pop("launched_at"))
    return {"label": system.label} | answer | _start(starts)


def time_command(model: str | None, plan: Plan) -> dict[str, Any]:
    """Time whole runs of `hf-absa predict`, file to file, so every figure includes the process's start and exit."""
    starts = [_predict_file([plan.first], model) for _ in range(1 + plan.most_starts)]
    files = {name: plan.workloads[name] for name in ("sentences", "reviews")}
    timings = {name: rates(texts, [_predict_file(texts, model)]) for name, texts in files.items()}
    return {"label": "`hf-absa predict`, start and exit included"} | timings | _start(starts)


def _predict_file(texts: Sequence[Text], model: str | None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.jsonl").write_text("".join(json.dumps({"text": text["text"]}) + "\n" for text in texts))
        options = ["--quiet", "--output", "out.jsonl", *(["--model", model] if model else [])]
        start = time.perf_counter()
        run([sys.executable, "-m", "hf_absa.cli", "predict", "in.jsonl", *options], folder)
        return time.perf_counter() - start


def _start(seconds: Sequence[float]) -> dict[str, Any]:
    """Describe the starts from the second onwards, if there were any."""
    first, *later = seconds
    return {"start": {"first_run": first, "later_runs": later, "seconds": statistics.median(later)}} if later else {}
