import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from ranks import launch_ranks

from hf_absa.cli import main
from hf_absa.data.output import read_findings
from hf_absa.data.tables import read_reviews
from hf_absa.inference.loading import load_pipeline

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "reviews.csv")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("predict") / "one.jsonl"
    assert main(["predict", EXAMPLE, "--device", "cpu", "-o", str(path)]) == 0
    return path


def test_the_command_writes_what_the_pipeline_returns(written):
    expected = load_pipeline(device="cpu")([review["text"] for review in read_reviews(EXAMPLE)])
    assert any(expected)
    assert [record["findings"] for record in read_findings(written)] == expected


def test_accelerate_launch_writes_the_bytes_of_one_process(written):
    output = written.with_name("two.jsonl")
    launch_ranks(["-m", "hf_absa.cli", "predict", EXAMPLE, "-o", output])
    assert output.read_bytes() == written.read_bytes()


def test_a_missing_model_is_one_sentence_and_leaves_no_file(tmp_path, capsys):
    assert main(["predict", EXAMPLE, "-q", "--model", str(tmp_path / "absent"), "-o", str(tmp_path / "out.csv")]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "absent" in message
    assert not list(tmp_path.iterdir())


def test_a_terminal_is_told_why_the_first_run_pauses(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ABSA_CACHE", str(tmp_path))
    command = [sys.executable, "-m", "hf_absa.cli", "predict", "--device", "cpu"]
    screen, terminal = pty.openpty()
    for _ in range(2):
        subprocess.run(command, input=b"Good tea.", stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert (shown.count("Reading each line"), shown.count("Building this model's fast graph")) == (2, 1)
