"""The child's side of `processes.ask`."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def serve(work: Callable[..., dict[str, Any]]) -> None:
    """Call `work` with the job named on the command line, and write its answer. Files, because the peers print."""
    job_file, answer_file = map(Path, sys.argv[1:])
    answer_file.write_text(json.dumps(work(**json.loads(job_file.read_text()))))
