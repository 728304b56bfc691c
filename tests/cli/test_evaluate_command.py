import json
from pathlib import Path

import pytest

import hf_absa
from hf_absa.cli import main
from hf_absa.records import make_span

TEXTS = ["The lamb was tender but the rice was cold.", "We came by bus."]
GOLD = f"""text,aspect,opinion,sentiment
{TEXTS[0]},lamb,tender,positive
{TEXTS[0]},rice,cold,negative
{TEXTS[1]},,,
"""
LAMB = {"aspect": make_span(TEXTS[0], 4, 8), "opinion": make_span(TEXTS[0], 13, 19), "sentiment": "positive"}
RICE = {"aspect": make_span(TEXTS[0], 28, 32), "opinion": make_span(TEXTS[0], 37, 41), "sentiment": "neutral"}
PREDICTED = [
    {"text": TEXTS[0], "findings": [LAMB | {"score": 0.9}, RICE | {"score": 0.5}]},
    {"text": TEXTS[1], "findings": []},
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.csv").write_text(GOLD)
    save_predictions(PREDICTED)


@pytest.fixture
def evaluate(capsys):
    def run(*arguments, status=0):
        capsys.readouterr()
        assert main(["evaluate", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in arguments else printed.out

    return run


def save_predictions(records):
    Path("predicted.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def test_reference_scores_are_reproduced(evaluate, checks):
    folder = checks / "scorer"
    summary = evaluate(folder / "gold.jsonl", "--predictions", folder / "predicted.jsonl", "--json")
    expected = json.loads((folder / "expected.json").read_text())
    assert {name: round(value, 4) for name, value in summary.items() if name.endswith("_f1")} == expected
    for name, value in expected.items():
        low, high = summary["intervals"][name]
        assert value - 0.05 < low < value < high < value + 0.05


def test_json_has_scores_calibration_and_errors(evaluate):
    summary = evaluate("gold.csv", "--predictions", "predicted.jsonl", "--json")
    assert (summary["records"], summary["pair_f1"], summary["triplet_f1"]) == (2, 1, 0.5)
    assert summary["calibration_error"] == pytest.approx(0.3)
    assert summary["errors"]["sentiment"] == {
        "count": 1,
        "examples": [{"id": "2", "text": TEXTS[0], "gold": RICE | {"sentiment": "negative"}, "predicted": RICE}],
    }


def test_the_table_shows_scores_and_examples(evaluate):
    lines = [" ".join(line.split()) for line in evaluate("gold.csv", "--predictions", "predicted.jsonl").splitlines()]
    assert "triplet 50.00% 50.00% 50.00% 0.0% to 50.0%" in lines
    assert "Errors: 0 missed, 0 spurious, 0 boundary, 0 link, 1 sentiment" in lines
    assert lines[-2:] == [
        "gold aspect 'rice', opinion 'cold', negative",
        "predicted aspect 'rice', opinion 'cold', neutral",
    ]


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        (PREDICTED[:1], "The gold has 2 texts but the predictions have 1"),
        (PREDICTED[::-1], "but 'We came by bus.' in the predictions"),
        ([PREDICTED[0], PREDICTED[1] | {"findings": [LAMB]}], "text 2 (id 4) has the span"),
        ([PREDICTED[0] | {"findings": [LAMB | {"aspect": "lamb"}]}, PREDICTED[1]], "the span 'lamb'"),
        ([PREDICTED[0] | {"findings": [LAMB | {"sentiment": "good"}]}, PREDICTED[1]], "the sentiment 'good'"),
        ([PREDICTED[0] | {"findings": [LAMB | {"score": 90}]}, PREDICTED[1]], "the score 90"),
    ],
)
def test_predictions_that_do_not_fit_the_gold_are_refused(evaluate, predicted, cause):
    save_predictions(predicted)
    assert cause in evaluate("gold.csv", "--predictions", "predicted.jsonl", status=1)


@pytest.mark.parametrize("order", [(0, 0, 1), (0, 1, 0)])
def test_a_prediction_for_each_row_of_the_gold_table_counts_once(evaluate, order):
    arguments = "gold.csv", "--predictions", "predicted.jsonl", "--json"
    expected = evaluate(*arguments)
    save_predictions(PREDICTED[index] for index in order)
    assert evaluate(*arguments) == expected

    save_predictions([PREDICTED[0], PREDICTED[0] | {"findings": [LAMB]}, PREDICTED[1]])
    assert "the predictions have 3" in evaluate(*arguments, status=1)


def test_every_bad_gold_row_is_listed(evaluate):
    Path("gold.csv").write_text(GOLD.replace(",lamb,", ",beef,").replace("negative", "sad"))
    message = evaluate("gold.csv", status=1)
    assert "row 2: the aspect 'beef' is not in the text\n  row 3: the sentiment 'sad'" in message


def test_a_missing_file_is_named(evaluate):
    assert "other.csv: No such file" in evaluate("other.csv", status=1)


def test_a_corpus_is_scored_against_itself(evaluate, mirror, monkeypatch):
    monkeypatch.setenv("HF_ABSA_DATA", str(mirror))
    save_predictions(hf_absa.load_corpus("aste", "15res")["test"])
    summary = evaluate("--corpus", "aste/15res", "--predictions", "predicted.jsonl", "--json")
    assert (summary["records"], summary["triplet_f1"], summary["towe_f1"]) == (322, 1, 1)
    assert "no split 'all'" in evaluate("--corpus", "aste/15res", "--split", "all", status=1)


def test_the_bundled_model_scores_as_its_stored_predictions_do(evaluate):
    Path("reviews.txt").write_text("\n".join(TEXTS))
    assert main(["predict", "reviews.txt", "-o", "stored.jsonl", "--runtime", "torch"]) == 0
    stored = evaluate("gold.csv", "--predictions", "stored.jsonl", "--json")
    direct = evaluate("gold.csv", "--runtime", "torch", "--json")
    assert direct["aspect_f1"] == 1
    assert (direct["triplet_f1"], direct["errors"]) == (stored["triplet_f1"], stored["errors"])


@pytest.mark.parametrize(("name", "format"), [("own.csv", "csv"), ("own.json", "label-studio")])
def test_what_predict_writes_is_read_back_as_gold(evaluate, name, format):
    Path("reviews.txt").write_text(f"+ {TEXTS[0]}\n{TEXTS[1]}")
    assert main(["predict", "reviews.txt", "-o", name, "--format", format, "--runtime", "torch"]) == 0
    assert evaluate(name, "--runtime", "torch", "--json")["triplet_f1"] == 1
