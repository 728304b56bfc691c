import random

import pytest
from report_samples import by_name, complaint, page_data, praise, report_data, review

from hf_absa.errors import InputError
from hf_absa.reporting import write_report


def test_a_review_counts_once_on_each_side(tmp_path):
    repeats = review(
        "Great battery, superb battery life, but heavy batteries.",
        ("battery", "Great", "positive"),
        ("battery life", "superb", "positive"),
        ("batteries", "heavy", "negative"),
    )
    torn = review("The screen is so-so.", ("screen", None, "conflict"))
    data = report_data(tmp_path, [repeats, praise("Battery"), complaint(), complaint(), torn, review("")])
    assert by_name(data) == {"screen": [3, 1, 3, 1], "battery": [2, 2, 1, 1]}
    assert (data["reviews"], data["counts"]) == (6, [5, 3, 4, 2])
    assert data["rankings"] == {"praise": [1, 0], "criticism": [0, 1]}
    assert by_name(data, "spellings")["battery"] == [["battery", 2], ["batteries", 1], ["battery life", 1]]


@pytest.mark.parametrize(
    ("aspects", "groups"),
    [
        (["batteries", "batteries", "battery life"], {"batteries": 3}),
        (["Wi-Fi", "Wi-Fi", "wifi", "wi fi"], {"Wi-Fi": 4}),
        (["food", "the food", "food", "quality of the food", "food quality"], {"food": 5}),
        (["knife", "knives", "dish", "dishes", "cookie", "cookies"], {"knife": 2, "dish": 2, "cookie": 2}),
        (["battery", "battery cover", "cream", "ice cream"], None),
        (["glass", "glasses", "new", "news", "plan", "plane", "C++", "C#", "high quality", "???", "电池"], None),
    ],
)
def test_variants_are_grouped_and_other_things_are_not(tmp_path, aspects, groups):
    counts = by_name(report_data(tmp_path, map(praise, aspects)))
    assert {name: count[0] for name, count in counts.items()} == (groups or dict.fromkeys(aspects, 1))


@pytest.mark.parametrize(
    ("text", "opinion", "shown"),
    [
        ("The soup wasn't very good.", "good", "not very good"),
        ("The soup WASN’T good.", "good", "not good"),
        ("The soup was n't good .", "good", "not good"),
        ("The soup wasnt good.", "good", "not good"),
        ("The soup is not good.", "not good", "not good"),
        ("The soup is never fresh.", "fresh", "never fresh"),
        ("The soup is no longer hot.", "hot", "no longer hot"),
        ("The soup is not at all hot.", "hot", "not at all hot"),
        ("The soup is far from hot.", "hot", "far from hot"),
        ("The soup is hardly a bargain.", "bargain", "hardly a bargain"),
        ("The soup could have been better.", "better", "could have been better"),
        ("I did not like the soup.", "like", "did not like"),
        ("I don't think the soup was good.", "good", "don't … good"),
        ("None of the soup was hot.", "hot", "none … hot"),
        ("The soup was not hot or tasty.", "tasty", "not … tasty"),
        ("The soup was not only cold.", "cold", "cold"),
        ("The soup was not cheap but tasty.", "tasty", "tasty"),
        ("Believe it or not, tasty soup.", "tasty", "tasty"),
        ("Good soup, if not the best.", "best", "best"),
        ("Cheap it is not\ntasty soup", "tasty", "tasty"),
        ("A knot tasty as soup.", "tasty", "tasty"),
    ],
)
def test_opinion_words_keep_their_negation(tmp_path, text, opinion, shown):
    data = report_data(tmp_path, [review(text, ("soup", opinion, "negative"))])
    assert by_name(data, "voices")["soup"]["criticism"]["words"] == [[shown, 1]]


def test_a_quote_is_one_sentence_and_is_not_repeated(tmp_path):
    record = review("We came at six. The soup was never hot! We left.", ("soup", "hot", "negative"))
    quotes = by_name(report_data(tmp_path, [record] * 3), "voices")["soup"]["criticism"]["quotes"]
    assert [quote["pieces"] for quote in quotes] == [
        ["The ", ["soup", "aspect"], " was ", ["never hot", "criticism"], "!"]
    ]


def test_findings_with_missing_parts(tmp_path):
    unmentioned = review("It came on Monday.")
    unmentioned["findings"] = [
        {"aspect": {"text": "webcam", "start": None, "end": None}, "opinion": None, "sentiment": None}
    ]
    records = [review("Overpriced.", (None, "Overpriced", "negative")), review("A lid.", ("lid", None, "neutral"))]
    data = report_data(tmp_path, [*records, unmentioned])
    assert by_name(data) == {"(no aspect named)": [1, 0, 1, 0], "lid": [1, 0, 0, 0]}
    assert data["topicCount"] == 1
    assert "overpriced" in (tmp_path / "report.html").read_text("utf-8").split("<script")[0]


def test_pairs_without_sentiment_are_ranked_by_mentions(tmp_path):
    data = report_data(tmp_path, [review("A firm lid.", ("lid", "firm", None))])
    assert data["rankings"] == {"neutral": [0]}
    assert by_name(data, "voices")["lid"]["neutral"]["words"] == [["firm", 1]]


def test_reviews_without_findings_give_a_page_that_says_so(tmp_path):
    write_report([review("It came on Monday.", day="2024-01-05")], tmp_path / "report.html")
    assert "Nothing was found" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("records", "message"), [([], "no reviews"), ([review("A lid.", ("lid", None, "POS"))], "sentiment 'POS'")]
)
def test_a_failure_leaves_the_old_page(tmp_path, records, message):
    (path := tmp_path / "report.html").write_text("old")
    with pytest.raises(InputError, match=message):
        write_report(records, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_many_long_reviews_give_a_small_page_with_exact_counts(tmp_path):
    choose = random.Random(0).choices
    records = [
        review(
            f"{padding} <part{number}> {padding} screen",
            (f"part{number}", None, "negative"),
            ("screen", None, "positive"),
        )
        for number in range(14_000)
        for padding in ["".join(choose("<好é ", k=150))]
    ]
    write_report(records, path := tmp_path / "report.html")
    data = page_data(path)
    assert path.stat().st_size < 5_000_000
    assert (by_name(data)["screen"], data["topicCount"]) == ([14_000, 14_000, 0, 0], 14_001)
    assert f"random sample of {len(data['sample']):,} of the 14,000 reviews" in path.read_text("utf-8")


def test_one_enormous_review(tmp_path):
    data = report_data(tmp_path, [review(f"lid {'x' * 5_000_000} firm \ud83d", ("lid", "firm", "positive"))])
    assert by_name(data) == {"lid": [1, 1, 0, 0]}
    assert (tmp_path / "report.html").stat().st_size < 100_000
