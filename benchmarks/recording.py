"""Where benchmarks keep their figures."""

import json
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).parent / "results"


def record(name: str, figures: dict[str, Any], show: bool = True) -> None:
    """Write figures to `results/<name>.json`, with the machine that gave them, and print them."""
    cpu_info = Path("/proc/cpuinfo")
    cpu = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    machine = {"cpu": cpu[1] if cpu else platform.processor(), "cores": os.cpu_count()}
    versions = {package: version(package) for package in ("torch", "transformers", "onnxruntime")}
    text = json.dumps(figures | {"machine": machine | versions}, indent=2)
    RESULTS.mkdir(exist_ok=True)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    if show:
        print(text)
