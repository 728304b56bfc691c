"""Keeps traced graphs between runs, outside the installed package."""

import contextlib
import logging
import os
import uuid
import zipfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from huggingface_hub.constants import HF_HOME

logger = logging.getLogger(__name__)

_MAX_ENTRIES = 16


def cached_graphs(key: str, build: Callable[[], dict[str, bytes]]) -> dict[str, bytes]:
    """Return the graphs stored under a key, building them if they are missing or damaged."""
    path = Path(os.environ.get("HF_ABSA_CACHE") or Path(HF_HOME, "hf_absa")) / f"{key}.zip"
    graphs = _read(path)
    if graphs:
        return graphs
    logger.info("Building this model's fast graph, once. That takes some seconds.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Processes that start together wait for the first one's graphs.
        with FileLock(path.parent / "build.lock"):
            graphs = _read(path)
            if not graphs:
                graphs = build()
                _write(path, graphs)
    except OSError as error:
        logger.warning("The fast graph cannot be cached (%s): set HF_ABSA_CACHE to a writable folder.", error)
    return graphs or build()


def _read(path: Path) -> dict[str, bytes]:
    """Read an entry. The archive's checksums tell a damaged one."""
    try:
        with zipfile.ZipFile(path) as archive:
            graphs = {name: archive.read(name) for name in archive.namelist()}
    except (OSError, zipfile.BadZipFile):
        return {}
    with contextlib.suppress(OSError):
        os.utime(path)
    return graphs


def _write(path: Path, graphs: dict[str, bytes]) -> None:
    """Write an entry atomically, and drop those that were used longest ago."""
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for name, graph in graphs.items():
                archive.writestr(name, graph)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    for entry in sorted(path.parent.glob(f"{'[0-9a-f]' * len(path.stem)}.zip"), key=os.path.getmtime)[:-_MAX_ENTRIES]:
        entry.unlink()
