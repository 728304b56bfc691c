import json
import runpy
import shlex
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from papers import runner
from papers.runs import BERT_BASE, BERT_LARGE, SCRIPTS, TABLES
from papers.tables import table, with_current_tables
from transformers import HfArgumentParser

from hf_absa import ABSATrainingArguments, IMKTNConfig, TOWEMRCConfig

ROOT = Path(__file__).parents[1]
# Stands in for a training script: fails on its first attempt if asked to, and counts its attempts.
SCRIPT = """
import json, pathlib, sys
folder = pathlib.Path(sys.argv[-1])
with open("attempts", "a") as file:
    file.write("x")
(folder / "checkpoint-1").mkdir(exist_ok=True)
if pathlib.Path("fail").exists():
    sys.exit(1)
scores = {"test_towe_f1": 0.81234, "test_f1": 0.8, "test_runtime": 3, "eval_towe_f1": 0.9, "train_loss": 1}
(folder / "all_results.json").write_text(json.dumps(scores))
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/train_mvt.py").write_text(SCRIPT)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, "commit", "-q", "--allow-empty", "-m", "Start"], cwd=tmp_path, check=True)
    monkeypatch.setattr(runner, "ROOT", tmp_path)
    return tmp_path


def test_a_run_resumes_is_recorded_once_and_is_then_skipped(checkout):
    run, results = next(TABLES["mrc-mvt"](False)), checkout / "results.jsonl"
    (checkout / "fail").touch()
    with pytest.raises(SystemExit, match="failed"):
        runner.finish(run, results)
    assert not results.exists() and (checkout / run.folder / "checkpoint-1").exists()

    (checkout / "fail").unlink()
    runner.finish(run, results)
    runner.finish(run, results)
    assert (checkout / "attempts").read_text() == "xx"
    [row] = map(json.loads, results.read_text().splitlines())
    assert len(row.pop("commit")) == 40 and row.pop("duration_seconds") >= 0
    assert row == {
        "system": "mrc-mvt",
        "variant": "paper",
        "encoder": BERT_BASE,
        "dataset": "14res",
        "seed": 1,
        "metrics": {"towe_f1": 0.8123},
        "dev_metrics": {"towe_f1": 0.9},
        "command": run.command,
    }


def test_a_run_that_another_process_holds_is_left_alone(checkout):
    run = next(TABLES["mrc-mvt"](False))
    (checkout / run.folder).mkdir(parents=True)
    with FileLock(checkout / run.folder / "lock"):
        runner.finish(run, checkout / "results.jsonl")
    assert not (checkout / "attempts").exists()


@pytest.mark.parametrize("full", [False, True])
def test_runs_share_a_folder_only_if_they_are_the_same(full):
    runs = [run for make in TABLES.values() for run in make(full)]
    assert len({run.folder for run in runs}) == len({run.command for run in runs})


def test_full_settings_are_bert_large_with_five_seeds():
    runs = [(run.encoder, run.seed) for run in TABLES["imktn"](True) if run.dataset == "res14"]
    assert runs == [(BERT_LARGE, seed) for seed in (1, 2, 3, 4, 5)]


def test_an_ablation_table_gives_means_deviations_and_changes():
    scores = {"paper": [0.80, 0.82, 0.84], "no-views": [0.79, 0.80, 0.81]}
    results = {
        run.command: {
            "metrics": {"towe_f1": scores[run.variant][run.seed - 1]},
            "dev_metrics": {"towe_f1": 0.9},
            "duration_seconds": 60,
        }
        for run in TABLES["mrc-mvt-ablations"](False)
        if run.variant in scores
    }
    lines = table("mrc-mvt-ablations", results).splitlines()
    assert "| paper | 82.0 ± 2.0 | – | – | – |" in lines
    assert "| no-views | 80.0 ± 1.0 | -2.0 | +0.0 | -1.25 |" in lines
    assert "| multitask | – | – | – | -0.59 |" in lines
    assert lines[-1] == "Finished runs: 6 of 12, in 6 minutes."


def test_the_page_shows_the_recorded_results():
    page, results = (ROOT / "docs/reproduction.md").read_text(encoding="utf-8"), runner.read_results(runner.RESULTS)
    assert all(f"<!-- table: {name} -->" in page for name in TABLES)
    assert page == with_current_tables(page, results), "run `python benchmarks/reproduce.py imktn`"
    assert results.keys() <= {run.command for make in TABLES.values() for full in (False, True) for run in make(full)}


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("system, config_class", [("imktn", IMKTNConfig), ("mrc-mvt", TOWEMRCConfig)])
def test_every_command_is_one_that_its_script_takes(system, config_class, full):
    parser = HfArgumentParser((runpy.run_path(str(ROOT / SCRIPTS[system]))["Arguments"], ABSATrainingArguments))
    for run in (run for make in TABLES.values() for run in make(full) if run.system == system and run.seed == 1):
        experiment, args = parser.parse_args_into_dataclasses(shlex.split(run.command)[2:])
        config_class(**experiment.model_settings(config_class))
        assert (experiment.dataset_config_name, args.output_dir) == (run.dataset, run.folder)
