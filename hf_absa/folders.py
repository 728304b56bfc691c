"""Writes a folder whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hf_absa.errors import InputError


@contextmanager
def new_folder(folder: str | Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `folder` if all goes well. Nothing that exists is overwritten."""
    target = Path(folder).resolve()
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{folder} already exists: name a new or empty folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", suffix=".partial", dir=target.parent) as scratch:
        staged = Path(scratch, target.name)
        staged.mkdir()
        yield staged
        staged.replace(target)
