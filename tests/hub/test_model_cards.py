import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
import tiny
from hub_helpers import CHECKPOINTS, REVIEW, train, triplets
from huggingface_hub import ModelCard
from stand_in_hub import TOKEN

from hf_absa import BUNDLED_MODEL, InputError
from hf_absa.hub import Result, TrainingData, publish, read_facts, render_card, write_model_card
from hf_absa.inference.loading import load_checkpoint
from hf_absa.inference.runtimes.pytorch import TorchRuntime

MODEL_CARDS = Path(__file__).parents[2] / "model_cards"


def as_corpus(records, name):
    return [record | {"id": f"{name}/{number}"} for number, record in enumerate(records)]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(CHECKPOINTS / "imktn", tmp_path / "my-model")


def test_a_run_leaves_a_checkpoint_and_a_card_of_what_it_did(hub, tmp_path):
    hub.add("org/start", CHECKPOINTS / "imktn")
    records = as_corpus(tiny.records()[:30], "asote/rest14/train") + tiny.records()[30:]
    dev = as_corpus(tiny.records()[::4], "asote/rest14/validation")
    # So high a rate spoils the model step by step, which tells the best checkpoint's scores from the last one's.
    trainer = train(
        *load_checkpoint("org/start"), tmp_path / "run", records, dev, num_train_epochs=3, learning_rate=0.05
    )
    kept = trainer.predict(dev).metrics["test_triplet_f1"]
    trainer.evaluate(tiny.records()[:2])
    hub.requests.clear()
    trainer.save_model(str(tmp_path / "final"), license="mit")

    assert hub.requests == []
    assert {file.name for file in (tmp_path / "final").iterdir()} == {
        *("model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json"),
        *("modeling_hf_absa.py", "model_facts.json", "README.md"),
    }
    assert not list((tmp_path / "run").rglob("training_args.bin"))
    card, facts = ModelCard.load(tmp_path / "final/README.md"), read_facts(tmp_path / "final")
    assert (card.data.pipeline_tag, card.data.library_name) == ("token-classification", "transformers")
    assert (card.data.base_model, card.data.license, card.data.datasets) == ("org/start", "mit", ["asote-rest14"])
    assert card.data.widget == [{"text": text} for text in facts.examples]
    [score] = [one for one in card.data.eval_results if one.metric_type == "triplet_f1"]
    assert (score.dataset_name, score.dataset_split, score.metric_value) == (
        "asote/rest14",
        "validation",
        round(kept, 4),
    )
    assert [(data.name, data.records, data.license) for data in facts.datasets] == [
        ("asote/rest14", 30, "mit"),
        ("Own data", 14, "unknown"),
    ]
    assert (facts.settings["steps"], facts.settings["learning_rate"]) == (6, 0.05)
    assert "Li et al. (2021)" in card.text and "Liang et al. (2021)" in card.text
    assert render_card(facts) == (tmp_path / "final/README.md").read_text(encoding="utf-8")


def test_given_facts_last_and_earlier_training_data_keeps_its_terms(folder, tmp_path):
    write_model_card(folder, datasets=[TrainingData.from_corpus("racl", "res15", 900)])
    trainer = train(*load_checkpoint(folder), tmp_path / "run", num_train_epochs=1)
    result = Result("Hotels", "test", {"test_pair_f1": 0.61234, "test_runtime": 3.0, "intervals": {}})
    trainer.create_model_card(results=[result], limits="Blind to irony.")
    trainer.save_model()

    text = (tmp_path / "run/README.md").read_text(encoding="utf-8")
    assert "| Dataset | Split | Pair F1 |\n|---|---|--:|\n| Hotels | test | 61.23 |\n" in text
    assert "\n- Blind to irony.\n" in text
    assert re.search(r"\| \[racl/res15\]\(https://github.com/\S+\) \| 900 \| gpl-3.0 \| earlier training \|", text)
    assert read_facts(tmp_path / "run").base_model is None


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("name", ["imktn", "towe-mrc"])
def test_the_snippets_run_and_give_the_output_shown(hub, tmp_path, monkeypatch, capsys, name, published):
    monkeypatch.chdir(tmp_path)
    # Spares an ONNX export.
    monkeypatch.setattr("hf_absa.inference.pipeline.choose_runtime", lambda model, _: TorchRuntime(model))
    write_model_card(shutil.copytree(CHECKPOINTS / name, name), examples=[REVIEW])
    card = publish(name, "org/model").card if published else Path(name, "README.md").read_text(encoding="utf-8")

    session = {}
    exec("".join(re.findall(r"```python\n(.*?)```", card, re.DOTALL)), session)
    sentiment = "negative" if name == "imktn" else None
    assert triplets([session["finding"]]) == [("keyboard", "not good", sentiment)]
    assert f"|  | keyboard | not good | {sentiment or ''} | {session['finding']['score']:.2f} |" in card
    assert session["absa"].model.name_or_path == ("org/model" if published else f"./{name}")
    assert ("'entity_group': 'negative'" in capsys.readouterr().out) == (name == "imktn")
    assert ("It does not find the sentiment" in card) == (name == "towe-mrc")
    assert ("hf download" in card) == published


def test_text_stays_text(folder):
    example = 'The soup | was <b>"tasty"</b>\n---\n```\n[a](b) {{ 1 + 1 }} /not/redacted'
    write_model_card(folder, examples=[example], datasets=[TrainingData("<img src=x> | y")])
    card = ModelCard.load(folder / "README.md")
    assert card.data.widget == [{"text": example}]
    assert r'| The soup \| was \<b\>"tasty"\</b\> --- \`\`\` \[a\](b) {{ 1 + 1 }} /not/redacted |' in card.text
    assert r"| \<img src=x\> \| y |" in card.text
    assert f"absa({json.dumps(example)}):" in card.text


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("python examples/train.py --output_dir runs/a", "python examples/train.py --output_dir runs/a"),
        (f"HF_TOKEN={TOKEN} train /home/ann/x.csv -o=~/m/out", "HF_TOKEN=TOKEN train x.csv -o=out"),
        (r"train C:\Users\ann\x.csv ../up/y --hub_token abc", "train x.csv y --hub_token TOKEN"),
        ("get https://example.org/a/b", "get https://example.org/a/b"),
        (["/opt/my env/hf-absa", "client/x.csv", "--dev=client/x.csv", "org/m"], "hf-absa x.csv --dev=x.csv org/m"),
    ],
)
def test_a_command_loses_its_paths_and_tokens(folder, tmp_path, monkeypatch, command, shown):
    monkeypatch.chdir(tmp_path)
    Path("client").mkdir()
    Path("client/x.csv").touch()
    assert write_model_card(folder, command=command).command == shown
    assert f"\n    {shown}\n" in (folder / "README.md").read_text(encoding="utf-8")


def test_somebody_elses_readme_is_kept(folder, caplog):
    (folder / "README.md").write_text("My notes")
    write_model_card(folder)
    assert (folder / "README.md").read_text() == "My notes"
    assert "is kept in place of a model card" in caplog.text


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"licence": "mit"}, "no fact 'licence'"),
        ({"examples": []}, "at least one example"),
        ({"datasets": ["mine"]}, "needs a TrainingData in place of 'mine'"),
        ({"results": [{"dataset": "d", "split": "test", "metrics": {"pair_f1": 61.2}}]}, "between 0 and 1"),
    ],
)
def test_bad_facts_are_refused(folder, facts, message):
    with pytest.raises(InputError, match=message):
        write_model_card(folder, **facts)


def test_the_committed_cards_are_current():
    generated = runpy.run_path(str(MODEL_CARDS / "generate.py"))["cards"]()
    committed = {file.name: file.read_text(encoding="utf-8") for file in MODEL_CARDS.glob("*.md")}
    assert committed == generated, "run `python model_cards/generate.py`"
    for card in Path(BUNDLED_MODEL).glob("README.md"):
        assert card.read_text(encoding="utf-8") in generated.values(), "run `write_model_card(BUNDLED_MODEL)`"
