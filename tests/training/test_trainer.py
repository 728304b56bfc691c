from itertools import groupby

import pytest
import torch
from tiny import TOKENIZER_KINDS, documents, record, records, tiny_imktn, tiny_mrc
from transformers import TrainerCallback, pipeline

from hf_absa import ABSATrainer, ABSATrainingArguments, InputError
from hf_absa.inference.alignment import Aligner
from hf_absa.training.encoding.imktn import encode_sentence
from hf_absa.training.encoding.segments import label_segments
from hf_absa.training.encoding.towe_mrc import encode_questions

QUIET = {"bf16": False, "disable_tqdm": True, "report_to": "none", "logging_strategy": "no"}


def make_trainer(model_and_tokenizer, folder, train=None, dev=None, rated=None, **settings):
    model, tokenizer = model_and_tokenizer
    defaults = {"per_device_train_batch_size": 8, "learning_rate": 5e-3, "save_strategy": "no"}
    args = ABSATrainingArguments(str(folder), **QUIET | defaults | settings)
    return ABSATrainer(
        model,
        args,
        processing_class=tokenizer,
        train_dataset=train or records(),
        eval_dataset=dev,
        document_dataset=rated,
    )


def findings_of(trainer, text):
    return pipeline("absa", model=trainer.model, tokenizer=trainer.processing_class, runtime="torch")(text)


@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
def test_imktn_learns_triplets(kind, tmp_path):
    trainer = make_trainer(tiny_imktn(kind), tmp_path, num_train_epochs=25)
    trainer.train()
    assert trainer.evaluate(records())["eval_triplet_f1"] > 0.9


@pytest.mark.parametrize("kind", ["wordpiece", "bpe"])
def test_mrc_learns_pairs_from_raw_text(kind, tmp_path):
    trainer = make_trainer(tiny_mrc(kind), tmp_path, train=records()[:20], num_train_epochs=30, mvt_steps=3)
    trainer.train()
    scores = trainer.evaluate(records()[:20])
    assert scores["eval_f1"] == scores["eval_towe_f1"] > 0.9 and scores["eval_pair_f1"] > 0.9
    assert [one["sentiment"] for one in findings_of(trainer, "The soup was dull.")] == [None]


def test_the_default_schedule_is_the_papers(tmp_path):
    trainer = make_trainer(
        tiny_imktn(), tmp_path, dev=records(), rated=documents(), num_train_epochs=5, per_device_train_batch_size=44
    )
    kinds = ["documents" if "domain_labels" in batch else "aspects" for batch in trainer.get_train_dataloader()]
    assert [len(list(run)) for _, run in groupby(kinds)] == [5, 2, 1, 2, 1, 1] and kinds[0] == "documents"
    trainer.train()
    assert [entry["step"] for entry in trainer.state.log_history if "eval_f1" in entry] == [6, 7, 9, 10, 12]


def test_the_best_checkpoint_is_the_one_kept(tmp_path):
    # The dev labels contradict the training labels on one point, so the score does not simply rise.
    dev = [record(one["text"], (one["findings"][0]["aspect"]["text"], None, "positive")) for one in records()[20:40]]
    dev = [one | {"annotated": ["aspects"]} for one in dev]
    trainer = make_trainer(tiny_imktn(), tmp_path, dev=dev, num_train_epochs=10, save_strategy="epoch")
    trainer.train()
    scores = [entry["eval_f1"] for entry in trainer.state.log_history if "eval_f1" in entry]
    assert trainer.state.best_global_step == 6 * (1 + scores.index(max(scores))) < 60
    assert trainer.evaluate()["eval_f1"] == max(scores)


class Crash(TrainerCallback):
    def on_step_begin(self, args, state, control, **_):
        if state.global_step == 5:
            raise KeyboardInterrupt


@pytest.mark.parametrize("make", [tiny_imktn, tiny_mrc])
@pytest.mark.parametrize("bf16", [False, True])
def test_resuming_inside_a_phase_is_exact(make, bf16, tmp_path):
    def trainer_in(folder):
        settings = {
            "save_strategy": "steps",
            "save_steps": 2,
            "gradient_accumulation_steps": 2,
            "head_learning_rate": 1e-3,
        }
        schedule = {"num_train_epochs": 2, "document_pretraining_epochs": 1, "mvt_steps": 6}
        return make_trainer(make(dropout=0.2), tmp_path / folder, rated=documents(), bf16=bf16, **settings, **schedule)

    whole = trainer_in("whole")
    whole.train()
    cut = trainer_in("cut")
    cut.add_callback(Crash)
    with pytest.raises(KeyboardInterrupt):
        cut.train()
    (tmp_path / "cut" / "checkpoint-6").mkdir()  # As if killed while saving.
    resumed = trainer_in("cut")
    resumed.train(resume_from_checkpoint=True)
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), atol=0, rtol=0)


def test_layers_that_are_not_labelled_give_no_loss_and_no_findings(tmp_path):
    train = [one | {"annotated": ["aspects"]} for one in records()]
    trainer = make_trainer(tiny_imktn(rounds=0), tmp_path, train=train, num_train_epochs=6)
    before = {name: value.clone() for name, value in trainer.model.state_dict().items()}
    trainer.train()
    changed = {name for name, value in trainer.model.state_dict().items() if not torch.equal(value, before[name])}
    assert "classifiers.ae.weight" in changed
    assert not [name for name in changed if name.startswith(("classifiers.oe", "classifiers.sc", "link_head"))]
    [finding] = findings_of(trainer, "The soup was dull.")
    assert (finding["aspect"]["text"], finding["opinion"], finding["sentiment"]) == ("soup", None, None)


def test_labels_fall_on_whole_words():
    model, tokenizer = tiny_imktn()
    gold = record("dull keyboard, tasty soup", ("eyboa", "dull", "negative"), ("soup", "tasty", None))
    [segment] = label_segments([gold], Aligner(tokenizer, 64))
    example = encode_sentence(segment, model.config)
    assert tokenizer.convert_ids_to_tokens(example["input_ids"])[1:-1] == [
        "dull",
        "key",
        "##board",
        ",",
        "tasty",
        "soup",
    ]
    assert example["aspect_labels"] == [-100, 0, 1, 2, 0, 0, 1, -100]
    assert example["sentiment_labels"] == [-100, 1, 1, 1, -100, -100, -100, -100]
    assert dict(zip(map(tuple, example["pairs"]), example["link_labels"], strict=True)) == {
        (2, 3, 1, 1): 1,
        (2, 3, 5, 5): 3,
        (6, 6, 1, 1): 3,
        (6, 6, 5, 5): 4,
    }


def test_labels_that_cannot_be_learned_are_reported(caplog):
    gold = [
        record("The soup. So dull.", ("soup", "dull", "negative")),
        record("Soup. ???", ("Soup", "???", "negative")),
    ]
    segments = list(label_segments(gold, Aligner(tiny_imktn()[1], 64)))
    assert [(len(one.aspects), len(one.opinions)) for one in segments] == [(1, 0), (0, 1), (1, 0)]
    assert "1 links cross sentences" in caplog.text and "1 spans hold no word" in caplog.text


def test_the_views_ask_and_answer():
    model, tokenizer = tiny_mrc(
        questions={"towe": "{aspect}?", "oate": "{opinion}!", "prc": "{opinion} {aspect}?", "aspects": "the"}
    )
    aligner = Aligner(tokenizer, 64)
    segments = list(
        label_segments([record("dull screen tasty soup", ("screen", "dull", None), ("soup", "tasty", None))], aligner)
    )

    def view(name):
        for one in encode_questions(segments, name, aligner, model.config):
            tokens = tokenizer.convert_ids_to_tokens(one["input_ids"])
            question = tokens[1 : one["token_type_ids"].index(1) - 1]
            assert tokens == ["[CLS]", *question, "[SEP]", "dull", "screen", "tasty", "soup", "[SEP]"]
            answer = [token for token, label in zip(tokens, one["labels"], strict=True) if label > 0]
            yield " ".join(question), answer or one["relation_labels"]

    assert dict(view("towe")) == {"screen ?": ["dull"], "soup ?": ["tasty"]}
    assert dict(view("oate")) == {"dull !": ["screen"], "tasty !": ["soup"]}
    assert dict(view("prc")) == {"dull screen ?": 1, "tasty screen ?": 0, "dull soup ?": 0, "tasty soup ?": 1}
    assert dict(view("aspects")) == {"the": ["screen", "soup"]}


def test_a_schedule_with_nothing_to_learn_is_refused(tmp_path):
    with pytest.raises(InputError, match="no labels"):
        make_trainer(tiny_imktn(), tmp_path, train=documents()).train()
