"""The real corpora, held to counts taken from the published files by other means."""

import ast
from collections import Counter
from functools import cache

import numpy as np
import pytest

from hf_absa.data.corpora import BUILDERS, load_corpus, racl_word_vector_files
from hf_absa.data.pooling import HeldOut, pool_corpora
from hf_absa.records import aspect_sentiments, offsets

ALL = ["aspects", "opinions", "links", "sentiment"]

# Rows, distinct aspects and distinct opinions of each split; None where the source gives no count.
COUNTS = {
    ("racl", "res14"): ([2436, 608, 800], [2985, 714, 1134], [2772, 712, 1008]),
    ("racl", "lap14"): ([2439, 609, 800], [1915, 458, 654], [2003, 501, 674]),
    ("racl", "res15"): ([1052, 263, 685], [965, 234, 542], [967, 243, 510]),
    ("aste", "14res"): ([1266, 310, 492], [2051, 500, 848], [2086, 503, 854]),
    ("aste", "14lap"): ([906, 219, 328], [1281, 296, 463], [1268, 304, 474]),
    ("aste", "15res"): ([605, 148, 322], [862, 213, 432], [941, 236, 461]),
    ("aste", "16res"): ([857, 210, 326], [1198, 296, 452], [1307, 319, 475]),
    ("asote", "rest14"): ([2429, 606, 800], None, None),
    ("asote", "lapt14"): ([2425, 608, 800], None, None),
    ("asote", "rest15"): ([1050, 263, 684], None, None),
    ("asote", "rest16"): ([1595, 400, 675], None, None),
    ("semeval", "14res"): ([3041, 800], [3693, 1134], [0, 0]),
    ("semeval", "14lap"): ([3045, 800], [2358, 654], [0, 0]),
    ("semeval", "15res"): ([1315, 685], [1199, 542], [0, 0]),
    ("semeval", "15lap"): ([1739, 761], [0, 0], [0, 0]),
    ("semeval", "16res"): ([2000, 676], [1743, 612], [0, 0]),
    ("semeval", "16lap"): ([2500, 808], [0, 0], [0, 0]),
    ("dmaste", "electronics"): ([1395, 200, 399], [2770, 363, 832], [5217, 699, 1514]),
    ("dmaste", "fashion"): ([851, 121, 245], [1625, 274, 483], [3174, 504, 933]),
    ("dmaste", "beauty"): ([535, 77, 154], [1089, 158, 280], [2184, 306, 628]),
    ("dmaste", "home"): ([1050, 152, 301], [1922, 254, 543], [3791, 514, 1071]),
    ("acos", "laptop"): ([2934, 326, 816], [2818, 308, 804], [2850, 318, 775]),
    ("oats", "coursera"): ([7188, 898, 899], None, None),
    ("mams", "restaurants"): ([4297, 500, 500], [11186, 1332, 1336], [0, 0, 0]),
    ("yelp", "restaurants"): ([6153], [0], [0]),
    ("yelp", "all"): ([10000], [0], [0]),
    ("amazon", "electronics"): ([10000], [0], [0]),
    ("amazon", "fashion"): ([10000], [0], [0]),
    ("amazon", "home"): ([10000], [0], [0]),
    ("mgan", "restaurants"): ([6844], [0], [0]),
}


@pytest.fixture(scope="module")
def corpus(mirror, tmp_path_factory):
    cache_dir = tmp_path_factory.mktemp("corpora")

    @cache
    def load(name, config=None):
        return {split: rows.to_list() for split, rows in load_corpus(name, config, cache_dir=cache_dir).items()}

    return load


def findings(records):
    return [finding for record in records for finding in record["findings"]]


def distinct(records, role, key=offsets):
    return sum(len({key(each[role]) for each in record["findings"] if each[role]}) for record in records)


def linked(records):
    return sum(bool(finding["aspect"] and finding["opinion"]) for finding in findings(records))


@pytest.mark.parametrize(("name", "config"), COUNTS)
def test_published_counts(corpus, name, config):
    rows, aspects, opinions = COUNTS[name, config]
    splits = corpus(name, config)
    assert list(splits) == {1: ["train"], 2: ["train", "test"], 3: ["train", "validation", "test"]}[len(rows)]
    assert [len(records) for records in splits.values()] == rows
    if aspects:
        assert [distinct(records, "aspect") for records in splits.values()] == aspects
        assert [distinct(records, "opinion") for records in splits.values()] == opinions


@pytest.mark.parametrize(
    ("name", "config"), [(name, config) for name, builder in BUILDERS.items() for config in builder.CONFIGS]
)
def test_records_are_well_formed_and_claim_exactly_the_layers_they_have(corpus, name, config):
    records = [record for records in corpus(name, config).values() for record in records]
    assert len({record["id"] for record in records}) == len(records)
    for record in records:
        assert "\r" not in record["text"]
        for finding in record["findings"]:
            spans = [span for span in (finding["aspect"], finding["opinion"]) if span]
            assert spans
            assert all(span["text"] == record["text"][span["start"] : span["end"]] != "" for span in spans)
            assert finding["sentiment"] in ("positive", "negative", "neutral", "conflict", None)
            assert record["findings"].count(finding) == 1
    labelled = any(finding["sentiment"] for finding in findings(records))
    present = [distinct(records, "aspect"), distinct(records, "opinion"), linked(records), labelled]
    expected = tuple(layer for layer, found in zip(ALL, present, strict=True) if found)
    assert {tuple(record["annotated"]) for record in records} == {expected}


@pytest.mark.parametrize(
    ("name", "config", "published", "repeats"),
    [
        ("aste", "14res", [2338, 577, 994], [1, 0, 0]),
        ("aste", "14lap", [1460, 346, 543], [0, 1, 2]),
        ("aste", "15res", [1013, 249, 485], [0, 0, 0]),
        ("aste", "16res", [1394, 339, 514], [0, 0, 0]),
        ("dmaste", "electronics", [5292, 706, 1545], [0, 1, 0]),
        ("dmaste", "fashion", [3241, 522, 948], [2, 1, 0]),
        ("dmaste", "beauty", [2221, 308, 637], [0, 0, 0]),
        ("dmaste", "home", [3852, 519, 1087], [0, 0, 0]),
        ("asote", "rest14", [2499, 561, 1030], [1, 0, 0]),
        ("asote", "lapt14", [1501, 347, 563], [6, 0, 1]),
        ("asote", "rest15", [1031, 246, 493], [0, 0, 0]),
        ("asote", "rest16", [1431, 333, 524], [0, 0, 0]),
    ],
)
def test_triplets_are_the_published_ones_less_repeats(corpus, name, config, published, repeats):
    triplets = [sum(bool(each["opinion"]) for each in findings(records)) for records in corpus(name, config).values()]
    assert triplets == list(np.subtract(published, repeats))


def test_asote_keeps_sentences_with_nothing_to_find(corpus):
    assert sum(not record["findings"] for record in corpus("asote", "rest14")["test"]) == 194


@pytest.mark.parametrize(
    ("config", "sentences"),
    [("14res", (1625, 500)), ("14lap", (1151, 343)), ("15res", (754, 325)), ("16res", (1079, 328))],
)
def test_towe_merges_rows_and_splits_by_sentence(corpus, mirror, config, sentences):
    train, validation, test = corpus("towe", config).values()
    assert (len(train + validation), len(test)) == sentences
    assert len(validation) == pytest.approx(sentences[0] / 5, abs=1)
    assert not {record["text"] for record in train} & {record["text"] for record in validation}
    for file, records in (("train", train + validation), ("test", test)):
        pairs = set()
        for row in (mirror / f"NJUNLP/TOWE/data/{config}/{file}.tsv").read_text().splitlines()[1:]:
            identifier, _, *columns = row.split("\t")
            (aspect,), opinions = (word_ranges(column) for column in columns)
            pairs |= {(identifier, aspect, opinion) for opinion in opinions}
        assert pairs == {
            (record["id"].split("/")[-1], *(word_range(record["text"], each[role]) for role in ("aspect", "opinion")))
            for record in records
            for each in record["findings"]
        }


def word_ranges(tagged_sentence):
    ranges = []
    for position, word in enumerate(tagged_sentence.split()):
        if word.endswith("\\B"):
            ranges.append((position, position + 1))
        elif word.endswith("\\I"):
            ranges[-1] = (ranges[-1][0], position + 1)
    return ranges


def word_range(text, span):
    return len(text[: span["start"]].split()), len(text[: span["end"]].split())


def test_towe_validation_split_never_changes(corpus):
    assert [record["id"].split("/")[-1] for record in corpus("towe", "14res")["validation"][:3]] == [
        "648",
        "3074",
        "3273",
    ]


@pytest.mark.parametrize(
    ("name", "config", "conflicts"),
    [
        ("racl", "res14", [73, 18, 14]),
        ("racl", "lap14", [37, 8, 16]),
        ("racl", "res15", [10, 1, 17]),
        ("semeval", "14res", [91, 14]),
        ("semeval", "14lap", [45, 16]),
    ],
)
def test_conflict_aspects_are_kept(corpus, name, config, conflicts):
    found = [Counter(each["sentiment"] for each in findings(records)) for records in corpus(name, config).values()]
    assert [sentiments["conflict"] for sentiments in found] == conflicts


def test_racl_and_the_xml_agree_on_test_sentiments(corpus):
    def sentiments(records):
        return Counter(each for record in records for each in aspect_sentiments(record["findings"]).values())

    assert sentiments(corpus("racl", "res14")["test"]) == sentiments(corpus("semeval", "14res")["test"])


@pytest.mark.parametrize(("config", "disagreeing"), [("15res", [11, 17]), ("16res", [29, 11])])
def test_semeval_spans_repeat_only_where_polarities_disagree(corpus, config, disagreeing):
    splits = corpus("semeval", config).values()
    assert [len(findings(records)) - distinct(records, "aspect") for records in splits] == disagreeing


@pytest.mark.parametrize(
    ("name", "config", "labels"),
    [
        ("semeval", "15res", [1654, 845]),
        ("semeval", "15lap", [1974, 949]),
        ("semeval", "16res", [2507, 859]),
        ("semeval", "16lap", [2909, 801]),
        ("acos", "laptop", [4172, 440, 1161]),
        ("oats", "coursera", [6710, 929, 236]),
    ],
)
def test_every_category_label_is_kept(corpus, name, config, labels):
    splits = corpus(name, config).values()
    assert [sum(len(record["meta"]["categories"]) for record in records) for records in splits] == labels


def test_oats_loses_only_the_five_phrases_that_are_not_in_their_sentence(corpus):
    splits = corpus("oats", "coursera").values()
    phrases = sum(distinct(each, role, lambda span: span["text"]) for each in splits for role in ("aspect", "opinion"))
    assert phrases == (3801 + 530 + 133) + (4986 + 854 + 203) - 5
    assert [sum(not record["meta"]["categories"] for record in records) for records in splits] == [1884, 215, 726]


@pytest.mark.parametrize(
    ("name", "config", "domain", "stars"),
    [
        ("yelp", None, "restaurant", [769, 545, 698, 1427, 2714]),
        ("amazon", "electronics", "electronics", [669, 436, 809, 1847, 6239]),
        ("amazon", "fashion", "fashion", [480, 431, 829, 1835, 6425]),
        ("amazon", "home", "home", [554, 422, 719, 1596, 6709]),
    ],
)
def test_stars_and_domain(corpus, name, config, domain, stars):
    found = Counter((record["meta"]["domain"], record["meta"]["stars"]) for record in corpus(name, config)["train"])
    assert found == {(domain, rating): count for rating, count in enumerate(stars, 1)}


@pytest.mark.parametrize(("config", "words"), [("res14", 5330), ("lap14", 4745), ("res15", 3462)])
def test_word_vector_tables_fit_their_vocabularies(mirror, config, words):
    files = racl_word_vector_files(config)
    assert ("general_vocabulary" in files) == (config != "res15")
    for table, vocabulary, shape in (
        (files["domain"], files["vocabulary"], (words, 100)),
        (files["general"], files.get("general_vocabulary", files["vocabulary"]), (3462, 300)),
    ):
        assert np.load(table).shape == shape
        assert max(ast.literal_eval(vocabulary.read_text()).values()) == shape[0] - 1


@pytest.mark.parametrize(("racl", "xml"), [("res14", "14res"), ("lap14", "14lap"), ("res15", "15res")])
def test_held_out_sees_through_racl_preprocessing(corpus, racl, xml):
    texts = [[record["text"] for record in corpus(*name)["test"]] for name in (("racl", racl), ("semeval", xml))]
    for held_out, copies in (texts, texts[::-1]):
        assert all(map(HeldOut(held_out).covers, copies))


def test_pooling_2016_removes_the_2015_test_set(corpus):
    corpora = [corpus("semeval", "16res"), corpus("semeval", "15res")]
    test = {record["text"] for record in corpora[1]["test"]}
    assert test <= {record["text"] for record in corpora[0]["train"]}
    pool = pool_corpora(corpora)
    assert not test & {record["text"] for record in pool.records}
    assert 685 <= pool.held_out_removed < 720
    assert 1280 < len(pool.records) == 2000 + 1315 - pool.held_out_removed - pool.duplicates_removed


def test_pinned_checksums_are_those_of_the_published_files(mirror, tmp_path, caplog):
    for builder in BUILDERS.values():
        for config in builder.CONFIGS:
            builder(config, cache_dir=tmp_path)
    assert "differs" not in caplog.text
