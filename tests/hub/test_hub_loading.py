import json
import shutil
import sys

import pytest
import tiny
import torch
from hub_helpers import CHECKPOINTS, REVIEW, STORED, fresh_python, triplets
from transformers import AutoModel, AutoTokenizer, pipeline
from transformers.dynamic_module_utils import get_imports

from hf_absa import BertForTOWEMRC, IMKTNForABSA, InputError

CLASSES = {"imktn": IMKTNForABSA, "imktn-cnn": IMKTNForABSA, "towe-mrc": BertForTOWEMRC}
FILES = {"config.json", "model.safetensors", "modeling_hf_absa.py", "tokenizer.json", "tokenizer_config.json"}

# Each load runs in a fork, and so starts without hf_absa, while transformers is imported only once.
WITHOUT_IMPORT = """
import json, multiprocessing, sys
from transformers import AutoModel, AutoModelForTokenClassification, AutoTokenizer, BertModel, pipeline

text, *jobs = sys.argv[1:]

def load(job):
    assert "hf_absa" not in sys.modules
    how, name = job.split(":")
    if how == "model":
        model = AutoModel.from_pretrained(name, trust_remote_code=True)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
        for part in (model, tokenizer):
            part.save_pretrained("again/" + name.split("/")[-1])
        return [type(model).__module__, model(**tokenizer(text, return_tensors="pt")).logits[0].tolist()]
    if how == "absa":
        return pipeline("absa", model=name, trust_remote_code=True, runtime="torch")(text)
    tagger = pipeline(how, model=name, trust_remote_code=True, aggregation_strategy="simple")
    return [[text[one["start"] : one["end"]], one["entity_group"]] for one in tagger(text)]

with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
    print(json.dumps(pool.map(load, jobs, chunksize=1)))
"""


def expected(name):
    return json.loads((CHECKPOINTS / f"{name}.json").read_text())


def assert_stored_logits(logits, name):
    torch.testing.assert_close(torch.as_tensor(logits), torch.tensor(expected(name)["logits"]), atol=2e-3, rtol=1e-4)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_checkpoint_loads_by_name_and_saves_again(hub, tmp_path, name):
    hub.add(f"org/{name}", CHECKPOINTS / name)
    model, tokenizer = AutoModel.from_pretrained(f"org/{name}"), AutoTokenizer.from_pretrained(f"org/{name}")
    assert type(model) is CLASSES[name]
    assert_stored_logits(model(**tokenizer(REVIEW, return_tensors="pt")).logits[0], name)

    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "again")
    assert {file.name for file in (tmp_path / "again").iterdir()} == FILES
    shutil.rmtree(tmp_path / "hf-home")
    hub.requests.clear()
    findings = pipeline("absa", model=str(tmp_path / "again"), runtime="torch")(REVIEW)
    assert findings == [one | {"score": pytest.approx(one["score"], abs=1e-3)} for one in expected(name)["findings"]]
    assert hub.requests == []


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_checkpoints_load_without_importing_hf_absa_and_so_do_their_copies(hub, tmp_path):
    for name in STORED:
        hub.add(f"org/{name}", CHECKPOINTS / name)
    jobs = [f"model:{owner}/{name}" for owner in ("org", "again") for name in STORED]
    jobs += ["absa:org/towe-mrc", "token-classification:org/imktn-cnn"]
    *models, findings, tagged = fresh_python(WITHOUT_IMPORT, REVIEW, *jobs, cwd=tmp_path)

    for name, (module, logits) in zip(STORED * 2, models, strict=True):
        assert module == CLASSES[name].__module__
        assert_stored_logits(logits, name)
        assert {file.name for file in (tmp_path / "again" / name).iterdir()} == FILES
    assert triplets(findings) == [("soup", "tasty", None), ("keyboard", "not good", None)]
    assert tagged == [["soup", "positive"], ["keyboard", "negative"]]


def test_without_the_library_nobody_is_told_to_install_it_by_name(tmp_path, monkeypatch):
    tiny.tiny_mrc()[0].save_pretrained(tmp_path)
    shim = tmp_path / "modeling_hf_absa.py"
    assert get_imports(shim) == []
    monkeypatch.setitem(sys.modules, "hf_absa", None)
    with pytest.raises(ImportError, match="needs the hf_absa library, which is not on PyPI"):
        exec(shim.read_text(), {})


@pytest.mark.parametrize("encoder", ["{tmp}/secret/encoder", "secret/encoder", "org/encoder"])
def test_the_config_names_its_encoder_only_if_that_came_from_the_hub(hub, tmp_path, monkeypatch, encoder):
    monkeypatch.chdir(tmp_path)
    tiny.tiny_encoder()[0].save_pretrained("secret/encoder")
    hub.add("org/encoder", tmp_path / "secret/encoder")
    BertForTOWEMRC.from_encoder(encoder.format(tmp=tmp_path)).save_pretrained("model")
    text = (tmp_path / "model/config.json").read_text()
    assert "secret" not in text
    assert ("org/encoder" in text) == (encoder == "org/encoder")


def test_a_newer_format_is_refused(tmp_path):
    folder = shutil.copytree(CHECKPOINTS / "imktn", tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    assert config["format_version"] == 1
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99"):
        AutoModel.from_pretrained(folder)
