import shutil

import pytest
import tiny
from hub_helpers import CHECKPOINTS, REVIEW, fresh_python, train, triplets
from huggingface_hub import ModelCard, snapshot_download
from stand_in_hub import TOKEN, Repo
from transformers import AutoModel, AutoTokenizer, pipeline

from hf_absa import IMKTNForABSA, InputError
from hf_absa.cli import main
from hf_absa.hub.handler import EndpointHandler

MODEL = str(CHECKPOINTS / "imktn")
FOUND = [("soup", "tasty", "positive"), ("keyboard", "not good", "negative")]
PUBLISHED = {
    *("model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json", "modeling_hf_absa.py"),
    *("README.md", "model_facts.json", "handler.py", "requirements.txt", "hf_absa"),
}
# How the Inference Endpoints toolkit starts a handler.
SERVE = """
import json, sys
sys.path.insert(0, sys.argv[1])
import handler, hf_absa
answer = handler.EndpointHandler(sys.argv[1], runtime="torch")({"inputs": sys.argv[2]})
print(json.dumps([hf_absa.__file__, answer]))
"""


def top_level(repo):
    return {name.split("/")[0] for name in repo.files}


def test_a_published_model_is_private_and_works_by_name_and_as_an_endpoint(hub, tmp_path, capsys):
    assert main(["publish", MODEL, "org/tiny", "--license", "mit", "--example", "The soup was dull."]) == 0
    assert f"Published to {hub.url}/org/tiny (private)." in capsys.readouterr().err
    repo = hub.repos["org/tiny"]
    assert (repo.private, len(repo.commits), top_level(repo)) == (True, 1, PUBLISHED)
    assert not any("pretrained" in name or "__pycache__" in name for name in repo.files)
    requirements = repo.files["requirements.txt"].decode()
    assert "transformers" in requirements and "absa" not in requirements and "gradio" not in requirements
    card = ModelCard(repo.files["README.md"].decode())
    assert (card.data.license, card.data.widget) == ("mit", [{"text": "The soup was dull."}])

    assert triplets(pipeline("absa", model="org/tiny", runtime="torch")(REVIEW)) == FOUND
    served = snapshot_download("org/tiny", local_dir=tmp_path / "repository")
    library, answer = fresh_python(SERVE, served, REVIEW, cwd=tmp_path)
    assert library.startswith(str(served)) and triplets(answer) == FOUND


def test_the_handler_takes_parameters_and_refuses_others():
    handler = EndpointHandler(MODEL, runtime="torch")
    answers = handler({"inputs": [REVIEW, "Hello."], "parameters": {"aspects": ["soup"]}})
    assert list(map(triplets, answers)) == [FOUND[:1], [("soup", None, None)]]
    for request in ({}, {"inputs": 3}, {"inputs": "x", "parameters": {"batch_size": 10**9}}):
        with pytest.raises(InputError):
            handler(request)


def test_a_dry_run_shows_all_and_touches_nothing(hub, tmp_path, capsys):
    folder = shutil.copytree(MODEL, tmp_path / "model")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert main(["publish", str(folder), "org/tiny", "--dry-run"]) == 0
    out, err = capsys.readouterr()
    assert 'pipeline("absa", model="org/tiny")' in out
    assert {line.split()[1].rstrip("/") for line in out.splitlines()[-len(PUBLISHED) :]} == PUBLISHED
    assert "nothing was uploaded. If org/tiny is new, it would be private." in err
    assert hub.requests == [] and before == {file: file.read_bytes() for file in folder.iterdir()}


def test_public_is_asked_for_and_an_existing_repository_is_reported_as_it_is(hub, capsys):
    hub.repos["org/old"] = Repo(private=False)
    assert main(["publish", MODEL, "org/new", "--public"]) == main(["publish", MODEL, "org/old"]) == 0
    assert not hub.repos["org/new"].private
    assert "org/old (public)." in capsys.readouterr().err


@pytest.mark.parametrize("kind", tiny.TOKENIZER_KINDS)
def test_the_trainer_uploads_no_training_text_path_or_token(hub, tmp_path, monkeypatch, kind):
    monkeypatch.setenv("HF_TOKEN", "not valid")
    home = tmp_path / "confidential"
    for part in tiny.tiny_encoder(kind):
        part.save_pretrained(home / "encoder")
    model = IMKTNForABSA.from_encoder(str(home / "encoder"), **tiny.SMALL_IMKTN)
    records = [tiny.record("Zanzibar's soup was dull.", ("soup", "dull", "negative"), id="confidential/7")]
    settings = {"push_to_hub": True, "hub_token": TOKEN, "num_train_epochs": 2}
    trainer = train(model, AutoTokenizer.from_pretrained(home / "encoder"), home / "run", records, records, **settings)
    (home / "run/predictions.json").write_text('["Zanzibar"]')
    trainer.save_model(command=["train", home / "labels.csv", "--hub_token", TOKEN])

    repo = hub.repos["org/run"]
    assert (repo.private, repo.commits, top_level(repo)) == (True, ["Model save"], PUBLISHED)
    for name, content in repo.files.items():
        assert not [secret for secret in ("Zanzibar", "confidential", TOKEN) if secret.encode() in content], name
    assert b"    train labels.csv --hub_token TOKEN\n" in repo.files["README.md"]


@pytest.mark.parametrize(("options", "private"), [({}, True), ({"private": False, "blocking": False}, False)])
def test_push_to_hub(hub, tmp_path, options, private):
    trainer = train(*tiny.tiny_mrc(), tmp_path / "run", num_train_epochs=1, hub_model_id="team/mrc")
    commit = trainer.push_to_hub("First", license="mit", **options)
    commit = commit if private else commit.result()
    assert (commit.oid, hub.repos["team/mrc"].private) == (hub.repos["team/mrc"].sha, private)
    assert ModelCard(hub.repos["team/mrc"].files["README.md"].decode()).data.license == "mit"
    assert AutoModel.from_pretrained("team/mrc").tagger.weight.equal(trainer.model.tagger.weight.cpu())


def test_pushing_whole_checkpoints_is_refused(hub, tmp_path):
    with pytest.raises(InputError, match="pickled optimizer state"):
        train(*tiny.tiny_mrc(), tmp_path, push_to_hub=True, hub_strategy="all_checkpoints")
    assert hub.requests == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([MODEL, "tiny"], "The repository 'tiny' is not of the form owner/name."),
        ([MODEL, "a/b c"], "The repository 'a/b c' is not of the form owner/name."),
        (["no/folder", "org/tiny"], "There is no model folder no/folder."),
        ([str(CHECKPOINTS), "org/tiny"], "is not a model folder: it has no config.json."),
        ([MODEL, "org/tiny"], "status 401: log in with `hf auth login` and a token that can write to it."),
    ],
)
def test_failures_take_one_sentence(hub, monkeypatch, capsys, arguments, message):
    monkeypatch.setenv("HF_TOKEN", "expired")
    assert main(["publish", *arguments]) == 1
    assert capsys.readouterr().err.endswith(f"{message}\n")
    assert hub.repos == {}


def test_an_unreachable_hub_takes_one_sentence(hub, capsys):
    hub.shutdown()
    hub.server_close()
    assert main(["publish", MODEL, "org/tiny"]) == 1
    assert capsys.readouterr().err.endswith("hf-absa: The Hub cannot be reached, so org/tiny was not published.\n")
