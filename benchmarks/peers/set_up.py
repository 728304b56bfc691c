"""Builds each peer's environment and model on first use, and reuses them afterwards."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import snapshot_download

from .inputs import training_sentences
from .processes import REPOSITORY, WITHOUT_NETWORK, ask, can_cut_network, run

ENVIRONMENTS = REPOSITORY / "benchmarks" / "environments"
BERT_BASE = "google-bert/bert-base-uncased"
SPACY_PACKAGE = "spacy-model-en_core_web_sm=3.8.0"
ENCODERS = {"setfit_absa": "sentence-transformers/all-MiniLM-L6-v2", "pyabsa_atepc": BERT_BASE}


class Peer(NamedTuple):
    """A peer that is ready to be timed.

    Attributes:
        python: The command that starts its interpreter, with no network.
        settings: The arguments of its `load`.
        made: How its model was made.
    """

    python: list[str | Path]
    settings: dict[str, str]
    made: dict[str, Any]


def set_up(name: str) -> Peer:
    """Return the peer that a key of `ENCODERS` names, building whatever it lacks."""
    if not can_cut_network():
        sys.exit(f"The peers run under `{' '.join(WITHOUT_NETWORK)}`, which is not available here: use --no-peers.")
    settings = {"spacy_model": str(_spacy_model()), "model": str(ENVIRONMENTS / name / "trained")}
    python = [*WITHOUT_NETWORK, _interpreter(name)]
    record = Path(settings["model"], "made.json")  # Written last, so that interrupted training starts again.
    if not record.exists():
        print(f"Training a model for {name}, once.", file=sys.stderr)
        job = settings | {"encoder": download(ENCODERS[name]), "records": training_sentences()}
        made = ask(python, f"training.{name}", job)
        del made["launched_at"]
        source = {"encoder": ENCODERS[name], "spacy": SPACY_PACKAGE, "corpus": "SemEval-2014 restaurants, train"}
        record.write_text(json.dumps(source | made))
    return Peer(python, settings, json.loads(record.read_text()))


def download(encoder: str) -> str:
    """Return the folder of a Hub model, so that the offline programs can read it."""
    patterns = ["config*.json", "*_config.json", "*Pooling/*", "modules.json", "tokenizer.json", "vocab.txt"]
    return snapshot_download(encoder, allow_patterns=[*patterns, "model.safetensors"])


def _interpreter(name: str) -> Path:
    requirements = Path(__file__).parent / "requirements" / f"{name}.txt"
    folder = ENVIRONMENTS / name
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        print(f"Building the environment of {name}, once.", file=sys.stderr)
        run([sys.executable, "-m", "venv", "--clear", folder])
        run([python, "-m", "pip", "install", "--no-compile", "--requirement", requirements], online=True)
        shutil.copy(requirements, installed)
    return python


def _spacy_model() -> Path:
    folder = ENVIRONMENTS / "spacy_model"
    if not any(folder.glob("conda-meta/*.json")):
        if not shutil.which("micromamba"):
            sys.exit("spaCy's English model comes from conda-forge: install micromamba, or use --no-peers.")
        options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge", "--prefix", folder]
        run(["micromamba", "create", *options, SPACY_PACKAGE], online=True)
    return next(folder.rglob("config.cfg")).parent
