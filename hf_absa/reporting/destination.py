"""Saving a page without harming another file or leaving half of one."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hf_absa.errors import InputError


def check_destination(path: Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a path that is an input, under any name, or that is not for a web page."""
    if path.exists() and any(Path(source).exists() and path.samefile(source) for source in filter(None, inputs)):
        raise InputError(f"{path} is an input: give the report another name.")
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"A report is a web page: name a file that ends in .html, not {path}.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written, because its folder does not exist.")


@contextmanager
def open_whole(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes its place only once it is complete."""
    # A folder, since a temporary file would be readable by its owner alone.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".report-") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
