import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from hf_absa.errors import InputError
from hf_absa.metrics import metric_folder, score_records
from hf_absa.metrics.summary import summarise
from hf_absa.records import SENTIMENTS, make_span

TEXT = "The leek soup was hot but the bread was stale and the tea weak."


def finding(aspect, opinion, sentiment, **extra):
    aspect, opinion = (
        term and make_span(TEXT, TEXT.index(term), TEXT.index(term) + len(term)) for term in (aspect, opinion)
    )
    return {"aspect": aspect, "opinion": opinion, "sentiment": sentiment, **extra}


def record(*findings, **extra):
    return {"id": "1", "text": TEXT, "findings": list(findings), **extra}


SOUP = finding("leek soup", "hot", "positive")
BREAD = finding("bread", "stale", "negative")
TEA = finding("tea", "weak", "negative")

TERMS = (["leek soup", "soup", "bread"], ["hot", "stale", "weak"])
findings = st.lists(
    st.builds(finding, st.sampled_from(TERMS[0]), st.sampled_from([*TERMS[1], None]), st.sampled_from(SENTIMENTS)),
    max_size=4,
)
gold_and_predicted = st.lists(st.tuples(findings, findings), min_size=1, max_size=5)


def three_scores(scores, task):
    return [scores[f"{task}_{part}"] for part in ("precision", "recall", "f1")]


def test_reference_scores_are_reproduced(checks):
    gold, predicted = (
        [json.loads(line) for line in (checks / "scorer" / name).read_text().splitlines()]
        for name in ("gold.jsonl", "predicted.jsonl")
    )
    scores = score_records(gold, [row["findings"] for row in predicted])
    expected = json.loads((checks / "scorer" / "expected.json").read_text())
    assert {name: round(value, 4) for name, value in scores.items() if name.endswith("_f1")} == expected


@given(gold_and_predicted)
def test_triplet_scores_equal_scikit_learn(rows):
    candidates = [finding(a, o, s) for a in TERMS[0] for o in TERMS[1] for s in SENTIMENTS]
    truth, guess = ([candidate in row[side] for row in rows for candidate in candidates] for side in (0, 1))
    expected = precision_recall_fscore_support(truth, guess, average="binary", zero_division=0)[:3]
    scores = score_records([record(*gold) for gold, _ in rows], [predicted for _, predicted in rows])
    assert three_scores(scores, "triplet") == pytest.approx(expected)


@given(st.lists(st.tuples(st.sampled_from(SENTIMENTS), st.sampled_from(SENTIMENTS)), min_size=1))
def test_sentiment_is_the_harmonic_mean_of_scikit_learns_macro_averages(labels):
    precision, recall, *_ = precision_recall_fscore_support(
        *zip(*labels, strict=True), average="macro", zero_division=0
    )
    gold = [record(finding("tea", None, truth), BREAD) for truth, _ in labels]
    scores = score_records(gold, [[finding("tea", None, guess), SOUP] for _, guess in labels])
    f1 = 2 * precision * recall / (precision + recall or 1)
    assert three_scores(scores, "sentiment") == pytest.approx([precision, recall, f1])


@pytest.mark.parametrize(
    ("layers", "tasks"),
    [
        (["aspects"], {"aspect"}),
        (["aspects", "sentiment"], {"aspect", "sentiment", "absa"}),
        (["aspects", "opinions", "links"], {"aspect", "opinion", "towe", "pair"}),
        (None, {"aspect", "opinion", "sentiment", "absa", "towe", "pair", "triplet"}),
    ],
)
def test_only_labelled_layers_are_scored(layers, tasks):
    scores = score_records([record(SOUP, annotated=layers)], [[SOUP]])
    assert scores == {f"{task}_{part}": 1 for task in tasks for part in ("precision", "recall", "f1")}


def test_opinions_predicted_where_none_were_labelled_cost_nothing():
    gold = [record(SOUP), record(finding("tea", None, "negative"), annotated=["aspects", "sentiment"])]
    scores = score_records(gold, [[SOUP], [TEA]])
    assert scores["opinion_precision"] == scores["triplet_precision"] == 1


def test_conflict_counts_for_extraction_only():
    gold = [record(SOUP, finding("tea", "weak", "conflict"), finding("bread", "stale", "conflict"))]
    scores = score_records(gold, [[SOUP, TEA]])
    assert scores["aspect_recall"] == pytest.approx(2 / 3)
    assert scores["absa_f1"] == scores["sentiment_f1"] == scores["triplet_f1"] == 1


def test_towe_prefers_predictions_for_given_aspects():
    predicted = [[SOUP, TEA]]
    absent = {"aspect": {"text": "cake", "start": None, "end": None}, "opinion": None, "sentiment": None}
    gold = [record(SOUP, BREAD)]
    assert three_scores(score_records(gold, predicted), "towe") == pytest.approx([1, 1 / 2, 2 / 3])
    scores = score_records(gold, predicted, [[SOUP, BREAD, absent]])
    assert (scores["towe_f1"], scores["pair_f1"]) == (1, 0.5)


def test_false_alarms_are_a_share_of_the_records_without_an_aspect():
    targetless = finding(None, "weak", "negative")
    gold = [record(), record(targetless), record(), record(), record(SOUP)]
    assert score_records(gold, [[SOUP, TEA], [], [targetless], [], [SOUP]])["aspect_free_false_alarms"] == 0.25


def test_a_wrong_number_of_predictions_is_refused():
    with pytest.raises(InputError, match="2 gold records but predictions for 1"):
        score_records([record(), record()], [[]])


def test_intervals_agree_with_literal_resampling():
    gold = [record(SOUP, BREAD)] * 40
    predicted = [[SOUP, BREAD]] * 20 + [[SOUP]] * 10 + [[TEA]] * 10
    # Per record: correct and predicted triplets.
    table = np.array([(2, 2)] * 20 + [(1, 1)] * 10 + [(0, 1)] * 10)
    correct, found = table[np.random.default_rng(1).integers(40, size=(20_000, 40))].sum(axis=1).T
    interval = summarise(gold, predicted)["intervals"]["triplet_f1"]
    assert interval == pytest.approx(np.quantile(2 * correct / (found + 80), [0.025, 0.975]), abs=0.015)
    assert summarise(gold, predicted)["intervals"]["triplet_f1"] == interval
    assert summarise(gold, predicted, seed=1)["intervals"]["triplet_f1"] != interval


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ([SOUP, BREAD], {}),
        ([SOUP], {"missed": 1}),
        ([SOUP, BREAD, TEA], {"spurious": 1}),
        ([finding("soup", "hot", "positive"), BREAD], {"boundary": 1}),
        ([finding("leek soup", "hot", "negative"), BREAD], {"sentiment": 1}),
        ([finding("leek soup", "stale", "negative"), finding("bread", "hot", "positive")], {"link": 2}),
        ([SOUP, BREAD, finding("bread", "hot", "positive")], {"link": 1}),
        ([SOUP, finding("bread", None, "negative")], {"link": 1}),
    ],
)
def test_each_mistake_has_one_kind(predicted, expected):
    errors = summarise([record(SOUP, BREAD)], [predicted])["errors"]
    assert {kind: error["count"] for kind, error in errors.items() if error["count"]} == expected


def test_mistakes_are_shown_in_the_layers_of_the_gold():
    gold = record(finding("leek soup", None, "positive"), annotated=["aspects", "sentiment"])
    errors = summarise([gold], [[finding("soup", "hot", "positive"), finding(None, "weak", "negative")]])["errors"]
    assert sum(error["count"] for error in errors.values()) == 1
    assert errors["boundary"]["examples"] == [
        {"id": "1", "text": TEXT, "gold": gold["findings"][0], "predicted": finding("soup", None, "positive")}
    ]


@given(gold_and_predicted)
def test_mistakes_account_for_every_difference_once(rows):
    errors = summarise([record(*gold) for gold, _ in rows], [found for _, found in rows], examples=99)["errors"]
    for side, name in enumerate(("gold", "predicted")):
        reported = [str(mistake[name]) for error in errors.values() for mistake in error["examples"] if mistake[name]]
        differing = [one for row in rows for one in set(map(str, row[side])) - set(map(str, row[1 - side]))]
        assert sorted(reported) == sorted(differing)


def test_calibration_error_weights_the_gap_of_each_bin():
    predicted = [[SOUP | {"score": 1.0}, BREAD | {"score": 0.9}, TEA | {"score": 0.2}], [SOUP]]
    # Top bin: mean score 0.95, half right. Third bin: score 0.2, right.
    expected = 2 / 3 * 0.45 + 1 / 3 * 0.8
    assert summarise([record(SOUP, TEA), record()], predicted)["calibration_error"] == pytest.approx(expected)
    assert "calibration_error" not in summarise([record(SOUP)], [[SOUP]])


def test_evaluate_loads_each_metric_from_its_folder(tmp_path, monkeypatch):
    import evaluate

    monkeypatch.setattr(evaluate.config, "HF_MODULES_CACHE", tmp_path / "modules")
    gold = [record(SOUP, BREAD, meta={"stars": 2}), record(annotated=["aspects"]), record(finding(None, "hot", None))]
    predicted = [[SOUP | {"score": 0.9}, finding("bread", "stale", "neutral")], [finding("tea", None, "neutral")], []]
    scores = {}
    for name in ("imktn", "towe", "triplet"):
        metric = evaluate.load(metric_folder(name), cache_dir=str(tmp_path))
        metric.add(prediction=predicted[0], reference=gold[0])
        scores |= metric.compute(predictions=predicted[1:], references=gold[1:])
    assert scores == score_records(gold, predicted)
    assert (scores["aspect_f1"], scores["towe_f1"], scores["triplet_f1"]) == (0.8, 1, 0.5)
