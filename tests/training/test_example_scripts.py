import json
from pathlib import Path

import pytest
import torch
from ranks import launch_ranks
from safetensors.torch import load_file
from tiny import SMALL_IMKTN, tiny_encoder
from transformers import AutoModel

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = "--max_train_samples 24 --max_eval_samples 9 --num_train_epochs 1 --bf16 false --adam_epsilon 1e-4".split()
SCRIPTS = {
    "train_mvt.py": ["--mvt_steps", "2", "--warmup_steps", "0", "--config_overrides", '{"dropout": 0}'],
    "train_imktn.py": [
        "--dataset_config_name",
        "res15",
        "--config_overrides",
        json.dumps(SMALL_IMKTN | {"dropout": 0}),
    ],
}


@pytest.fixture
def encoder(tmp_path):
    for part in tiny_encoder():
        part.save_pretrained(tmp_path / "encoder")
    return tmp_path / "encoder"


@pytest.mark.parametrize("script", SCRIPTS)
def test_python_and_accelerate_launch_agree(script, run_example, encoder, mirror, tmp_path):
    flags = ["--model_name_or_path", encoder, *SMALL, *SCRIPTS[script]]
    run_example(script, *flags, "--output_dir", tmp_path / "one", "--per_device_train_batch_size", 8)
    launch_ranks([EXAMPLES / script, *flags, "--output_dir", tmp_path / "two", "--per_device_train_batch_size", 4])

    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("one", "two")))
    results = json.loads((tmp_path / "two" / "all_results.json").read_text())
    assert results["eval_samples"] == results["test_samples"] == 9


def test_the_cnn_trains_on_racl_vectors_and_a_rerun_resumes(run_example, mirror, tmp_path):
    flags = [
        "--model_name_or_path",
        "cnn",
        "--output_dir",
        tmp_path,
        "--max_document_samples",
        0,
        *SMALL,
        *SCRIPTS["train_imktn.py"],
    ]
    run_example("train_imktn.py", *flags)
    model = AutoModel.from_pretrained(tmp_path)
    assert (model.get_input_embeddings().embedding_dim, model.config.rounds) == (400, 4)

    run_example("train_imktn.py", *flags)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path).state_dict(), model.state_dict(), atol=0, rtol=0)
    with pytest.raises(SystemExit, match="holds a run with another learning_rate"):
        run_example("train_imktn.py", *flags, "--learning_rate", 1e-3)
