import json
from itertools import count, islice

import pytest
import torch
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from test_segmentation import TEXTS
from tiny import TOKENIZER_KINDS, records, tiny_imktn, tiny_mrc
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from hf_absa import InputError
from hf_absa.inference import analyzer

REVIEW = "The pasta was delicious, but our waiter was rude."
REVIEWS = [one["text"] for one in records()] + ["", REVIEW, "  ", REVIEW, f"{REVIEW} Nice garden! " * 9]


@pytest.fixture(scope="module")
def absa():
    return pipeline("absa")


def terms(findings):
    return [
        (*(span and span["text"] for span in (one["aspect"], one["opinion"])), one["sentiment"]) for one in findings
    ]


def assert_well_formed(text, findings):
    places = [[(span["start"], span["end"]) for span in (one["aspect"], one["opinion"]) if span] for one in findings]
    assert places == sorted(places) and all(places)
    assert len({repr((one["aspect"], one["opinion"])) for one in findings}) == len(findings)
    for one in findings:
        assert 0 <= one["score"] <= 1
        for span in filter(None, (one["aspect"], one["opinion"])):
            assert span["text"] == text[span["start"] : span["end"]] == span["text"].strip() != ""


def test_the_bundled_model_finds_triplets(absa):
    assert absa.runtime.name == ("torch" if torch.accelerator.is_available() else "int8")
    assert terms(absa(REVIEW)) == [("pasta", "delicious", "positive"), ("waiter", "rude", "negative")]


def test_each_kind_of_input_gives_one_result_for_each_text(absa):
    expected = absa(REVIEWS)
    table = Dataset.from_dict({"text": REVIEWS})
    assert len(expected) == len(REVIEWS)
    assert absa(tuple(REVIEWS)) == absa(table["text"]) == absa(KeyDataset(table, "text")) == expected
    assert list(absa(text for text in REVIEWS)) == expected
    assert absa([]) == absa("") == list(absa(iter([]))) == []


@pytest.mark.parametrize("workers", [1, 3])
def test_findings_do_not_depend_on_the_batch(workers, monkeypatch):
    absa = pipeline("absa", runtime="int8")
    alone = [absa(text) for text in REVIEWS]
    absa.runtime.workers = workers
    assert absa(REVIEWS) == absa(REVIEWS, batch_size=3) == absa(REVIEWS[::-1])[::-1] == alone
    monkeypatch.setattr(analyzer, "CHUNK_CHARACTERS", 100)
    assert absa(REVIEWS) == alone


@pytest.mark.parametrize("text", ["", "Fine."])
def test_a_generator_is_read_lazily(absa, text, monkeypatch):
    monkeypatch.setattr(analyzer, "CHUNK_CHARACTERS", 100)
    taken = count()
    assert len(list(islice(absa(text for _ in taken), 3))) == 3
    assert next(taken) < 50


@pytest.mark.parametrize("filler", ["They opened in May. ", "so we kept on walking and "])
def test_long_text_is_read_to_its_end(absa, filler):
    for repeats in (0, 19, 20, 21, 22, 400):
        text = filler * repeats + "the pasta was delicious"
        [finding] = [one for one in absa(text) if one["aspect"] and one["aspect"]["text"] == "pasta"]
        assert (finding["aspect"]["start"], finding["opinion"]["end"]) == (text.index("pasta"), len(text))


@pytest.mark.parametrize("make", [tiny_imktn, tiny_mrc])
@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
def test_offsets_are_exact_for_any_text(make, kind):
    model, tokenizer = make(kind, max_segment_tokens=24)
    absa = pipeline("absa", model=model, tokenizer=tokenizer, runtime="torch")
    assert any(absa(REVIEWS))

    @given(st.lists(TEXTS, max_size=2))
    def check(texts):
        for text, findings in zip(texts, absa(texts), strict=True):
            assert_well_formed(text, findings)

    check()


def test_reference_cases_keep_the_guarantees(absa, checks):
    texts = [json.loads(line)["text"] for line in (checks / "cases.jsonl").read_text().splitlines()]
    for text, findings in zip(texts, absa(texts), strict=True):
        assert_well_formed(text, findings)
        assert [one | {"score": pytest.approx(one["score"], abs=2e-4)} for one in absa(text)] == findings


def test_given_aspects(absa):
    findings = absa(REVIEW, aspects=["webcam", "WAITER", "past"], threshold=0)
    assert terms(findings) == [("waiter", "rude", "negative"), ("webcam", None, None), ("past", None, None)]
    assert findings[1]["aspect"] == {"text": "webcam", "start": None, "end": None}
    assert terms(absa(REVIEW, aspects="pasta", threshold=1)) == [("pasta", None, "positive")]
    assert absa(REVIEW, aspects=[]) == []


def test_given_aspects_by_text_and_by_span(absa):
    text = "The wine  list was superb. The wine list was awful."
    by_name, by_span = absa([text, text], aspects=[["wine list"], [{"text": "wine list", "start": 31, "end": 40}]])
    assert terms(by_name) == [("wine  list", "superb", "positive"), ("wine list", "awful", "negative")]
    assert by_span == by_name[1:]


def test_the_threshold_leaves_out_low_scores(absa):
    everything, sure = ([one for found in absa(REVIEWS, threshold=value) for one in found] for value in (0, 0.8))
    assert min(one["score"] for one in everything) < 0.8 <= min(one["score"] for one in sure)


@pytest.mark.parametrize(
    ("inputs", "options", "cause"),
    [
        (None, {}, "NoneType"),
        (b"soup", {}, "bytes"),
        ({"text": "soup"}, {}, "dict"),
        (Dataset.from_dict({"text": ["soup"]}), {}, "Dataset"),
        (["soup", float("nan")], {}, "Input 1 is not text but float"),
        (["a", "b"], {"aspects": [["a"]]}, "one for each text"),
        ("a", {"aspects": [["a"], ["b"]]}, "one for each text"),
        ("soup", {"aspects": [{"text": "soap", "start": 0, "end": 4}]}, "neither a name nor a span"),
        ("soup", {"threshold": 50}, "between 0 and 1"),
        ("soup", {"batch_size": 0}, "at least 1"),
    ],
)
def test_bad_input_is_refused(absa, inputs, options, cause):
    with pytest.raises(InputError, match=cause):
        absa(inputs, **options)


def test_a_saved_pipeline_loads_without_remote_code(tmp_path):
    model, tokenizer = tiny_imktn()
    absa = pipeline("absa", model=model, tokenizer=tokenizer, runtime="torch")
    absa.save_pretrained(tmp_path)
    assert pipeline("absa", model=tmp_path, runtime="torch")(REVIEW) == absa(REVIEW)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_is_used_and_agrees_with_the_cpu(absa):
    assert absa.device.type == "cuda"
    assert terms(absa(REVIEW)) == terms(pipeline("absa", device="cpu")(REVIEW))
