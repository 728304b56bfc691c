import json
import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from tiny import SMALL_IMKTN, record, records, tiny_imktn
from transformers import AutoConfig, AutoModel, BertConfig, pipeline

from hf_absa import BUNDLED_MODEL, IMKTNForABSA, InputError
from hf_absa.data.pooling import HeldOut
from hf_absa.training.augmentation import as_typed, detokenise, sentence_records
from hf_absa.training.calibration import calibrate, fit_logistic
from hf_absa.training.distillation import keep_lowest_layers, model_labelled, unseen_sentences, without_dropout


def terms(one):
    return [span["text"] for finding in one["findings"] for span in (finding["aspect"], finding["opinion"]) if span]


def test_detokenising_keeps_the_spans():
    typed = detokenise(
        record("The chef 's soup ( $ 5 ) is n't good , I don ' t lie .", ("chef 's soup", "is n't good", "negative"))
    )
    assert typed["text"] == "The chef's soup ($5) isn't good, I don't lie."
    assert terms(typed) == ["chef's soup", "isn't good"]


@given(st.integers(0, 10_000))
def test_noise_keeps_the_spans_on_their_words(seed):
    for clean, noisy in zip(records(), as_typed(records(), random.Random(seed)), strict=True):
        for before, after in zip(terms(clean), terms(noisy), strict=True):
            assert (after[0].lower(), after[-1].lower()) == (before[0], before[-1])
            assert abs(len(after) - len(before)) <= 1


def test_a_review_becomes_sentences():
    review = record("Good tea. The cake was  dry. Meh.", ("cake", "dry", "negative"), ("cake", "Meh", "negative"))
    assert [(one["text"], terms(one)) for one in sentence_records(review)] == [
        ("Good tea.", []),
        ("The cake was  dry.", ["cake", "dry", "cake"]),
        ("Meh.", ["Meh"]),
    ]


def test_held_out_text_never_reaches_the_teacher():
    reviews = [record("We sat outside. The waiter couldn't find our table!"), record("Good tea. Nice cake. Nice cake.")]
    held_out = HeldOut(["the waiter could n't find our table", "Good tea !"])
    assert [one["text"] for one in unseen_sentences(reviews, held_out)] == ["Nice cake."]


def test_the_teachers_labels_are_kept_for_a_second_run(tmp_path):
    model, tokenizer = tiny_imktn()
    teacher = pipeline("absa", model=model, tokenizer=tokenizer, runtime="torch")
    labelled = model_labelled(teacher, records(), tmp_path)
    assert [one["findings"] for one in labelled] == teacher([one["text"] for one in records()])
    teacher.analyzer = None
    assert model_labelled(teacher, records(), tmp_path) == labelled


def test_calibration_is_a_logistic_regression():
    rng = np.random.default_rng(0)
    evidence = np.log(rng.uniform(0.3, 1, (2000, 3)))
    right = rng.uniform(size=2000) < np.exp(evidence.sum(1)) ** 0.5
    reference = LogisticRegression(C=10, fit_intercept=False, tol=1e-8).fit(
        np.column_stack([evidence, np.ones(2000)]), right
    )
    assert fit_logistic(evidence, right) == pytest.approx(reference.coef_[0], abs=1e-3)


def test_the_script_distils_a_users_reviews(run_example, tmp_path):
    for part in tiny_imktn():
        part.save_pretrained(tmp_path / "student")
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records()))
    (tmp_path / "reviews.txt").write_text("Lovely staff. It rained.\nThe fan is noisy.\n")
    files = {
        "model_name_or_path": "student",
        "labelled": "labels.jsonl",
        "unlabelled": "reviews.txt",
        "output_dir": "out",
    }
    flags = [part for flag, name in files.items() for part in (f"--{flag}", tmp_path / name)]
    run_example("distill.py", *flags, "--teacher", BUNDLED_MODEL, "--num_train_epochs", 1)

    [shard] = (tmp_path / "out" / "model-labelled").iterdir()
    assert [len(findings) for findings in json.loads(shard.read_text())] == [1, 0, 1]
    assert AutoConfig.from_pretrained(tmp_path / "out").calibration is not None
    assert "model-labelled" in (tmp_path / "out" / "README.md").read_text()


def test_a_student_keeps_the_states_of_its_lowest_layers(tmp_path):
    config = BertConfig(vocab_size=9, hidden_size=8, num_hidden_layers=3, num_attention_heads=2, intermediate_size=8)
    model, input_ids = IMKTNForABSA.from_encoder(AutoModel.from_config(config), **SMALL_IMKTN), torch.tensor([[1, 5]])
    expected = model.eval().encoder(input_ids, output_hidden_states=True).hidden_states[2]
    with pytest.raises(InputError, match="at least as many"):
        keep_lowest_layers(model, 4)

    keep_lowest_layers(model.train(), 2)
    with without_dropout(model):
        torch.testing.assert_close(model.encode(input_ids, None), expected)
    assert model.encoder.embeddings.dropout.p == 0.1
    model.save_pretrained(tmp_path)
    saved = AutoModel.from_pretrained(tmp_path)
    torch.testing.assert_close(saved.encode(input_ids, None), expected)


def test_a_rare_kind_of_finding_is_calibrated_to_its_share_of_right_ones():
    absa, text = pipeline("absa", runtime="torch"), "Way too expensive."
    [found] = absa(text)
    right, wrong = ({**record(text), "findings": findings} for findings in ([found], []))
    calibrate(absa, records(), [right] * 6 + [wrong] * 18)
    assert absa(text, threshold=0)[0]["score"] == pytest.approx(6 / 24, abs=0.01)
