import csv
import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import record, records, tiny_encoder
from transformers import pipeline

from hf_absa.cli import main
from hf_absa.data.rated import read_rated
from hf_absa.errors import InputError
from hf_absa.training.dev_split import split_by_review

# The bundled model takes none of these words for an aspect.
THINGS = ["Tuesday", "Friday", "April", "October", "Sunday", "June"]
FRAMES = {
    "We came in {} and it was wonderful.": "positive",
    "I loved every minute of {}.": "positive",
    "Last {} turned out horrible for us.": "negative",
    "What a dreadful {} we had there.": "negative",
    "My brother called about {} again.": "neutral",
}


def write_table(path, rows, header=("Text", "Aspect", "Sentiment")):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return str(path)


def test_aspects_alone_teach_the_bundled_model_and_its_opinions_stay(tmp_path, capsys):
    rows = [(frame.format(thing), thing, FRAMES[frame].upper()) for frame, thing in itertools.product(FRAMES, THINGS)]
    labels = write_table(tmp_path / "labels.csv", rows)
    dev = write_table(
        tmp_path / "dev.csv",
        [("A splendid June, truly.", "June", "positive"), ("They asked on Friday.", "Friday", "neutral")],
    )
    assert (
        main(["train", labels, "--dev", dev, "-o", str(tmp_path / "model"), "--epochs", "6", "--batch-size", "8"]) == 0
    )

    before, after = map(float, re.search(r"aspect +([\d.]+)% +([\d.]+)%", capsys.readouterr().out).groups())
    assert after > before
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    assert not [path.name for path in moved.iterdir() if str(tmp_path).encode() in path.read_bytes()]
    [finding] = pipeline("absa", model=moved, runtime="torch")("The waiter was rude.")
    assert (finding["aspect"]["text"], finding["opinion"]["text"], finding["sentiment"]) == (
        "waiter",
        "rude",
        "negative",
    )


def test_any_encoder_with_rated_reviews(tmp_path, capsys):
    for part in tiny_encoder("unigram"):
        part.save_pretrained(tmp_path / "encoder")
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records()))
    rated = write_table(
        tmp_path / "rated.csv", [("All was superb here", "5"), ("Dull, dull", "1,0")], ("Review", "Rating")
    )
    flags = ["--model", str(tmp_path / "encoder"), "--rated", rated, "--epochs", "2", "-o", str(tmp_path / "model")]
    assert main(["train", str(tmp_path / "labels.jsonl"), *flags]) == 0
    assert re.search(r"triplet +- +[\d.]+%", capsys.readouterr().out)
    config = json.loads((tmp_path / "model" / "config.json").read_text())
    assert "dsc" in config["transfer_from"] and config["link_head"]


def test_every_bad_row_is_named_before_training(tmp_path, capsys):
    rows = [("Good tea", "tea", "positive"), ("Good tea, bad tea", "tea", "negative"), ("Fine cake", "cake", "meh")]
    assert main(["train", write_table(tmp_path / "labels.csv", rows), "-o", str(tmp_path / "model")]) == 1
    assert re.findall(r"row (\d)", capsys.readouterr().err) == ["3", "4"]
    assert not (tmp_path / "model").exists()


def test_an_existing_folder_is_never_overwritten(tmp_path, capsys):
    labels = write_table(tmp_path / "labels.csv", [("Good tea", "tea", "positive"), ("Bad cake", "cake", "negative")])
    assert main(["train", labels, "-o", str(tmp_path)]) == 1
    assert "already exists" in capsys.readouterr().err


@given(st.lists(st.integers(0, 9), min_size=2).filter(lambda ids: len(set(ids)) > 1), st.integers(0, 5))
def test_a_review_stays_on_one_side_of_the_split(review_ids, seed):
    sentences = [record(str(number), meta={"review_id": review}) for number, review in enumerate(review_ids)]
    train, dev = split_by_review(sentences, 0.2, seed)
    assert train and dev and len(train + dev) == len(sentences)
    assert not {one["meta"]["review_id"] for one in train} & {one["meta"]["review_id"] for one in dev}


def test_stars_as_people_write_them(tmp_path):
    spellings = {"4": 4, "4.0": 4, "3,5": 3.5, "2/5": 2, "1 Star": 1, "5.0 out of 5 stars": 5, "★★★☆☆": 3}
    rows = [("Fine thing", stars) for stars in [*spellings, ""]]
    rated = read_rated(write_table(tmp_path / "rated.csv", rows, ("review", "STARS")))
    assert [one["meta"]["stars"] for one in rated] == list(spellings.values())
    with pytest.raises(InputError, match="'8', which is not 1 to 5"):
        read_rated(write_table(tmp_path / "rated.csv", [("Fine thing", "8")], ("review", "score")))
