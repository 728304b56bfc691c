"""The scripts write folders that plain `datasets` opens."""

import runpy
import sys
from pathlib import Path

import datasets
import pytest
from huggingface_hub import DatasetCard

from hf_absa.data.corpora import BUILDERS, load_corpus

SCRIPTS = Path(__file__).parents[2] / "dataset_scripts"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, str(tmp_path / "out"), f"--cache-dir={tmp_path}/cache", *arguments])
        runpy.run_path(str(SCRIPTS / f"{name}.py"), run_name="__main__")
        return tmp_path / "out"

    return run


def test_every_corpus_has_a_script_that_exposes_its_builder():
    assert {script.stem for script in SCRIPTS.glob("*.py")} == set(BUILDERS)
    for name, builder in BUILDERS.items():
        assert runpy.run_path(str(SCRIPTS / f"{name}.py"))[builder.__name__] is builder


@pytest.mark.parametrize(("name", "config"), [("towe", "15res"), ("acos", None)])
def test_the_folder_holds_the_same_records(mirror, run, tmp_path, name, config):
    exported = datasets.load_dataset(str(run(name)), config, cache_dir=tmp_path / "cache")
    original = load_corpus(name, config, cache_dir=tmp_path / "cache")
    assert list(exported) == list(original)
    assert all(exported[split].to_list() == original[split].to_list() for split in original)


def test_the_card_gives_source_citation_and_licence(mirror, run):
    card = DatasetCard.load(run("racl", "--config", "res15") / "README.md")
    assert card.data.license == "gpl-3.0"
    assert [config["config_name"] for config in card.data.configs] == ["res15"]
    assert "github.com/NLPWM-WHU/RACL/tree/08bbda1c1798e948a6a66fed069bc2f58bdf01d2" in card.text
    assert "Chen and Qian (2020)" in card.text
    assert "| res15 | validation | 263 | aspects, opinions, sentiment |" in card.text


def test_local_documents_are_exported_but_never_over_other_files(run, tmp_path):
    reviews = tmp_path / "hotel"
    reviews.mkdir()
    (reviews / "text.txt").write_text("Soft beds\n")
    (reviews / "label.txt").write_text("4.0\n")
    folder = run("documents", f"--data-dir={reviews}")
    (row,) = datasets.load_dataset(str(folder), "hotel", split="train", cache_dir=tmp_path / "cache")
    assert (row["text"], row["meta"]) == ("Soft beds", {"stars": 4, "domain": "hotel"})
    with pytest.raises(SystemExit, match="is in use; name a new or empty folder"):
        run("documents", f"--data-dir={reviews}")
