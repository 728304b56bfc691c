import json
from pathlib import Path

import pytest
import ranks_worker
import torch
from accelerate.commands.config.config_args import load_config_from_file
from ranks import launch_ranks
from safetensors.torch import load_file

WORKER = ranks_worker.__file__


def weights(folder):
    return load_file(folder / "model.safetensors")


@pytest.fixture(scope="module")
def two_ranks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two_ranks")
    launch_ranks([WORKER, folder, *(name for name in ranks_worker.RUNS if "dropout" not in name)])
    return folder


@pytest.mark.parametrize("name", ["imktn", "maml", "first_order", "multitask"])
def test_two_ranks_with_accumulation_equal_one_process(name, two_ranks, tmp_path):
    ranks_worker.train(name, tmp_path)
    torch.testing.assert_close(weights(two_ranks / name), weights(tmp_path / name), atol=1e-5, rtol=0)
    one, two = (json.loads((folder / name / "scores.json").read_text()) for folder in (tmp_path, two_ranks))
    assert two["eval_samples"] == 41
    assert two | {"eval_runtime": 0} == one | {"eval_runtime": 0}


def test_killed_ranks_resume_to_the_same_weights(tmp_path):
    launch_ranks([WORKER, tmp_path / "whole", "imktn_dropout", "maml_dropout"])
    for jobs in (["imktn_dropout:killed"], ["imktn_dropout:resumed", "maml_dropout:killed"]):
        assert launch_ranks([WORKER, tmp_path / "cut", *jobs], check=False).returncode != 0
    assert [path.name for path in (tmp_path / "cut" / "maml_dropout").iterdir()] == ["checkpoint-2"]
    launch_ranks([WORKER, tmp_path / "cut", "maml_dropout:resumed"])
    for name in ("imktn_dropout", "maml_dropout"):
        torch.testing.assert_close(weights(tmp_path / "cut" / name), weights(tmp_path / "whole" / name), atol=0, rtol=0)


@pytest.mark.parametrize(
    ("name", "machines", "processes"), [("single_gpu", 1, 1), ("multi_gpu", 1, 2), ("multi_node", 2, 8)]
)
def test_accelerate_reads_the_shipped_configs(name, machines, processes):
    config = load_config_from_file(str(Path(__file__).parents[2] / "examples" / "accelerate" / f"{name}.yaml"))
    assert (config.num_machines, config.num_processes, config.mixed_precision) == (machines, processes, "bf16")
