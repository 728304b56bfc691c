import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest
import torch
from tiny import SMALL_IMKTN, records, tiny_imktn, tiny_mrc
from transformers import AutoTokenizer, pipeline

import hf_absa
from hf_absa import IMKTNForABSA, InputError, load_corpus
from hf_absa.cli import main
from hf_absa.inference import export
from hf_absa.inference.runtimes.cache import cached_graphs
from hf_absa.inference.runtimes.fingerprint import model_fingerprint
from hf_absa.metrics import score_records
from hf_absa.models.imktn.word_vectors import build_word_cnn

TEXTS = [one["text"] for one in records()] + ["x"]


def tiny_cnn():
    torch.manual_seed(0)
    vectors = {word: torch.randn(6).numpy() for word in "the was soup tasty dull but".split()}
    encoder, tokenizer = build_word_cnn(vectors, filters=8)
    return IMKTNForABSA.from_encoder(encoder, **SMALL_IMKTN | {"link_head": False}), tokenizer


@pytest.mark.parametrize("make", [lambda: tiny_imktn("bpe"), tiny_mrc, tiny_cnn], ids=["imktn", "mrc", "cnn"])
def test_the_fp32_graph_finds_what_pytorch_does(make):
    model, tokenizer = make()
    expected, found = (
        pipeline("absa", model=model, tokenizer=tokenizer, runtime=name)(TEXTS) for name in ("torch", "onnx")
    )
    assert any(expected)
    assert found == [[one | {"score": pytest.approx(one["score"], abs=2e-4)} for one in text] for text in expected]


def test_int8_is_within_half_a_point_of_fp32(mirror):
    dev = [one for name in ("rest14", "lapt14") for one in load_corpus("asote", name)["validation"]]
    texts = [one["text"] for one in dev]
    int8, fp32 = (score_records(dev, pipeline("absa", runtime=name)(texts)) for name in ("int8", "torch"))
    for name in ("triplet_f1", "absa_f1"):
        assert int8[name] >= fp32[name] - 0.005


def test_a_model_with_no_graph_runs_on_pytorch():
    model, tokenizer = tiny_imktn(transfer="lstm")
    assert pipeline("absa", model=model, tokenizer=tokenizer).runtime.name == "torch"
    with pytest.raises(InputError, match="lstm"):
        pipeline("absa", model=model, tokenizer=tokenizer, runtime="int8")


def test_the_cache_key_follows_weights_and_settings():
    model = tiny_imktn()[0]
    key = model_fingerprint(model)
    assert key == model_fingerprint(tiny_imktn()[0]) != model_fingerprint(tiny_imktn(routing_iterations=2)[0])
    with torch.no_grad():
        model.link_head.classifier.bias[0] += 1e-6
    assert model_fingerprint(model) != key


class Builder:
    calls = 0

    def __call__(self):
        self.calls += 1
        return {"tag": b"graph bytes"}


@pytest.mark.parametrize(
    "damage", [lambda data: data[:20], lambda data: data.replace(b"graph", b"grape"), lambda _: b""]
)
def test_graphs_are_built_once_and_again_if_damaged(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ABSA_CACHE", str(tmp_path))
    build = Builder()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cached_graphs, ["ab"] * 4, [build] * 4)) == [{"tag": b"graph bytes"}] * 4
    assert build.calls == 1
    (tmp_path / "ab.zip").write_bytes(damage((tmp_path / "ab.zip").read_bytes()))
    assert cached_graphs("ab", build) == cached_graphs("ab", build) == {"tag": b"graph bytes"}
    assert build.calls == 2


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HF_ABSA_CACHE", str(tmp_path / "file" / "cache"))
    assert cached_graphs("ab", Builder()) == {"tag": b"graph bytes"}

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setenv("HF_ABSA_CACHE", str(tmp_path))
    monkeypatch.setattr(zipfile.ZipFile, "writestr", full_disk)
    assert cached_graphs("ab", Builder()) == {"tag": b"graph bytes"}
    assert not [*tmp_path.glob("*.zip"), *tmp_path.glob("*.partial")]


def test_the_exported_bundled_model_runs_without_this_library(tmp_path):
    assert main(["export", "-o", str(tmp_path / "out"), "--int8"]) == 0
    inputs = AutoTokenizer.from_pretrained(tmp_path / "out")(
        ["Rude staff", "We came here on foot."], padding=True, return_tensors="np"
    )
    tagger, linker = (onnxruntime.InferenceSession(tmp_path / "out" / name) for name in ("model.onnx", "link.onnx"))
    probabilities, states = tagger.run(None, {name: inputs[name] for name in ("input_ids", "attention_mask")})
    assert probabilities[0, :2, 1:3].argmax(-1).tolist() == [[0, 1], [1, 0]]
    assert linker.run(None, {"states": states, "pairs": np.array([[0, 2, 2, 1, 1]])})[0].argmax() == 1
    assert not any(hf_absa.__path__[0].encode() in file.read_bytes() for file in (tmp_path / "out").iterdir())


def test_export_writes_only_a_graph_that_agrees(tmp_path, monkeypatch):
    model, tokenizer = tiny_mrc("unigram")
    assert export.export_onnx(model, tokenizer, tmp_path / "good")["model.onnx"].largest < 1e-5
    with pytest.raises(InputError, match="already exists"):
        export.export_onnx(model, tokenizer, tmp_path / "good")

    monkeypatch.setattr(export, "trace", lambda *_, **__: {"tag": (tmp_path / "good" / "model.onnx").read_bytes()})
    model.tagger.bias.data[0] += 1
    with pytest.raises(InputError, match="differs from PyTorch"):
        export.export_onnx(model, tokenizer, tmp_path / "bad")
    assert [path.name for path in tmp_path.iterdir()] == ["good"]
