"""Where corpus files come from: a local mirror, or a pinned upstream commit checked by SHA-256."""

import hashlib
import logging
import os
import tempfile
import urllib.request
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path

import datasets

from hf_absa.errors import InputError

logger = logging.getLogger(__name__)

MIRROR_VARIABLE = "HF_ABSA_DATA"
UPSTREAM = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 60

Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class Repository:
    """A GitHub repository at one commit, with its licence as a Hub identifier."""

    name: str
    commit: str
    license: str

    @property
    def homepage(self) -> str:
        return f"https://github.com/{self.name}/tree/{self.commit}"

    def fetch(self, path: str, mirror: Path | None, cache_dir: Folder | None) -> Path:
        """Return the local path of one of the repository's files: in the mirror if there is one, else downloaded."""
        checksum = _pinned_checksums()[f"{self.name}/{path}"]
        if mirror:
            file = mirror / self.name / path
            if file_checksum(file) != checksum:
                logger.warning("%s differs from the published file, so scores on it are not comparable.", file)
            return file
        downloads = Path(cache_dir or datasets.config.HF_DATASETS_CACHE).expanduser() / "downloads" / "hf_absa"
        file = downloads / self.name / self.commit / path
        if not file.is_file() or file_checksum(file) != checksum:
            _download(f"{UPSTREAM}/{self.name}/{self.commit}/{path}", checksum, file)
        return file


def find_mirror(data_dir: Folder | None) -> Path | None:
    """Return the folder to read in place of downloading: `data_dir`, or else the one that `HF_ABSA_DATA` names."""
    folder = data_dir or os.environ.get(MIRROR_VARIABLE)
    return Path(folder).expanduser().resolve() if folder else None


def file_checksum(file: Path) -> str:
    """Return the SHA-256 of a file."""
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read the corpus file {file}: {error.strerror}.") from error


@cache
def _pinned_checksums() -> dict[str, str]:
    lines = Path(__file__).with_name("checksums.txt").read_text(encoding="utf-8").splitlines()
    return {path: checksum for checksum, path in map(str.split, lines)}


def _download(url: str, checksum: str, file: Path) -> None:
    remedy = f"set {MIRROR_VARIABLE} to a local mirror of the corpora"
    if datasets.config.HF_HUB_OFFLINE:
        raise InputError(f"Cannot download {url} in offline mode; {remedy}.")
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise InputError(f"Cannot download {url} ({error}); try again, or {remedy}.") from error
    if (received := hashlib.sha256(content).hexdigest()) != checksum:
        raise InputError(f"The download of {url} has the SHA-256 checksum {received}, not the pinned {checksum}.")
    file.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, so that another rank never reads half a file.
    with tempfile.TemporaryDirectory(dir=file.parent) as staging:
        staged = Path(staging, file.name)
        staged.write_bytes(content)
        staged.replace(file)
