"""Fills a folder that is to leave this machine. Only what is written here can get into it."""

import shutil
from collections.abc import Collection
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from hf_absa.errors import InputError
from hf_absa.hub.facts import read_facts
from hf_absa.inference.loading import BUNDLED_MODEL, load_checkpoint

_PACKAGE = Path(__file__).parents[1]
_SOURCE_SUFFIXES = {".py", ".typed", ".json", ".jinja", ".html", ".css", ".js", ".txt"}


def copy_checkpoint(model: str | Path | None, folder: Path) -> None:
    """Save a local model, its tokenizer and its facts anew, which leaves behind whatever else lies beside them."""
    source = Path(model or BUNDLED_MODEL)
    if not source.is_dir():
        raise InputError(f"There is no model folder {source}.")
    for part in load_checkpoint(source):
        part.save_pretrained(folder)
    facts = read_facts(source)
    facts.updated(model_name=facts.model_name or source.resolve().name, bundled=False).save(folder)


def copy_library(folder: Path, extras: Collection[str] = ()) -> None:
    """Copy this library without its bundled model, and list what it needs. A server cannot install it by name."""
    for file in _PACKAGE.rglob("*"):
        if file.suffix in _SOURCE_SUFFIXES and not file.is_relative_to(BUNDLED_MODEL):
            copy = folder / file.relative_to(_PACKAGE.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    needed = [
        f"{one.name}{one.specifier}\n"
        for one in map(Requirement, requires("hf_absa") or [])
        if not one.marker or any(one.marker.evaluate({"extra": extra}) for extra in ("", *extras))
    ]
    (folder / "requirements.txt").write_text("".join(needed), encoding="utf-8")
