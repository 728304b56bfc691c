"""Each format's conventions and faults, on small files."""

import json

import pytest

from hf_absa.data.corpora import load_corpus
from hf_absa.data.formats.acos import read_acos
from hf_absa.data.formats.asote import read_asote
from hf_absa.data.formats.aste import read_aste
from hf_absa.data.formats.oats import read_oats
from hf_absa.data.formats.racl import read_racl
from hf_absa.data.formats.semeval import read_semeval
from hf_absa.data.formats.towe import read_towe
from hf_absa.errors import InputError


@pytest.fixture
def write(tmp_path):
    def write(content, name="labels.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def triplets(record):
    return [
        (*(each[role] and each[role]["text"] for role in ("aspect", "opinion")), each["sentiment"])
        for each in record["findings"]
    ]


def test_aste_offsets_count_characters_of_the_untouched_text(write):
    path = write("\ufeffCrème  brûlée was divine ####[([0, 1], [3], 'POS'), ([0, 1], [3], 'POS')]\r\n\r\nOk####[]")
    first, second = read_aste(path)
    assert first["text"] == "Crème  brûlée was divine "
    assert first["findings"] == [
        {
            "aspect": {"text": "Crème  brûlée", "start": 0, "end": 13},
            "opinion": {"text": "divine", "start": 18, "end": 24},
            "sentiment": "positive",
        }
    ]
    assert (second["id"], second["findings"]) == ("3", [])


def test_dmaste_spans_are_inclusive_and_may_be_implicit(write):
    (record,) = read_aste(write("It tips over too easily####[([-1], [1, 4], 'NEG'), ([-1], [-1], 'NEU')]####Lamps"))
    assert triplets(record) == [(None, "tips over too easily", "negative")]
    assert record["meta"] == {"subdomain": "Lamps"}


def test_acos_polarity_codes(write):
    (record,) = read_acos(write("dim screen , fine keys\t1,2 A#B 0 0,1\t4,5 A#C 1 -1,-1\t-1,-1 A#D 2 3,4"))
    assert triplets(record) == [("screen", "dim", "negative"), ("keys", None, "neutral"), (None, "fine", "positive")]


def test_asote_takes_the_polarity_of_the_opinion_if_there_is_one(write):
    def row(word, polarity, opinion):
        aspect = {"start": word, "end": word + 1}
        return {"sentence": "tasty soup in mugs", "aspect_term": aspect, "polarity": polarity, "opinions": [opinion]}

    tasty = {"opinion_term": {"start": 0, "end": 1}, "polarity": "positive"}
    rows = [row(1, "conflict", tasty), {"sentence": "We left"}, row(3, "neutral", {})]
    soup, empty = read_asote(write("\n".join(map(json.dumps, rows))))
    assert triplets(soup) == [("soup", "tasty", "positive"), ("mugs", None, "neutral")]
    assert (empty["text"], empty["findings"]) == ("We left", [])


def test_racl_ignores_a_stray_polarity_and_lets_a_word_play_both_roles(write):
    columns = ["cold brew tea priced well", "1 2 1 1 0", "0 0 0 1 2", "2 2 4 1 3"]
    (record,) = read_racl(*(write(column, str(number)) for number, column in enumerate(columns)))
    assert triplets(record) == [
        ("cold brew", None, "negative"),
        ("tea", None, "conflict"),
        ("priced", None, "positive"),
        (None, "priced well", None),
    ]


def test_towe_trusts_the_sentence_over_its_tagged_copy(write):
    row = "7\tquiet keyboard\tquiet\\O key-oard\\B\tquiet\\B key-oard\\O\n"
    (record,) = read_towe(write("s_id\tsentence\ttarget_tags\topinion_words_tags\n" + row * 2))
    assert triplets(record) == [("keyboard", "quiet", None)]


def test_oats_takes_the_occurrence_that_the_xml_names(write):
    xml = """<Reviews><sentence><text>quiz one , quiz two hard</text><Opinion polarity="Negative"
        target="quiz" target_from="11" target_to="14"
        opinion_phrase="hard" opinion_phrase_from="20" opinion_phrase_to="23"/></sentence></Reviews>"""
    lines = (
        "quiz one , quiz two hard####[['quiz', 'c', 'negative', 'hard']]\nSo fun####[['lab', 'c', 'positive', 'fun']]"
    )
    placed, unplaced = read_oats(write(lines), write(xml, "all.xml"))
    assert placed["findings"][0]["aspect"] == {"text": "quiz", "start": 11, "end": 15}
    assert triplets(unplaced) == [(None, "fun", "positive")]


def test_semeval_merges_categories_of_a_span_and_drops_implicit_targets(write):
    labels = [("pie", "A", "positive"), ("pie", "B", "positive"), ("pie", "C", "negative"), ("NULL", "D", "neutral")]
    opinions = "".join(f'<Opinion target="{t}" category="{c}" polarity="{p}" from="6" to="9"/>' for t, c, p in labels)
    (record,) = read_semeval(write(f'<r><sentence id="a:1"><text>Tea &amp; pie</text>{opinions}</sentence></r>'))
    assert (record["id"], triplets(record)) == ("a:1", [("pie", None, "positive"), ("pie", None, "negative")])
    assert [each["category"] for each in record["meta"]["categories"]] == list("ABCD")


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_aste, "Fine####[]\nNo labels", "line 2: expected text####"),
        (read_aste, "Good tea####[([2], [0], 'POS')]", "words 2 to 2 are not among the text's 2"),
        (read_aste, "Good tea####[([1], [0], 'GOOD')]", "unknown 'GOOD'"),
        (read_aste, "Good tea####[([1], [0], 'POS']", "line 1"),
        (read_aste, b"caf\xe9####[]", "not UTF-8"),
        (read_asote, "{", "line 1"),
        (read_towe, "header\n1\tGood tea\ttea\\B\tGood\\B", "tags do not match the text's 2 words"),
        (read_semeval, "<sentences>", "not well-formed XML"),
        (read_semeval, "<sentences/>", "no <sentence>"),
        (read_semeval, "<sentence id='s'/>", "sentence s: .* 'text'"),
        (read_semeval, "<sentence><text>Hot tea</text><aspectTerm term='tea' from='0' to='3'/></sentence>", "'Hot'"),
    ],
)
def test_a_bad_file_is_named_with_the_place_and_cause(write, read, content, message):
    with pytest.raises(InputError, match=rf"labels\.txt.*{message}"):
        read(write(content))


def test_an_edited_local_file_gives_fresh_rows(write, tmp_path):
    write("Soft beds\u2028and quiet\nNoisy lift\n", "text.txt")
    for stars in (2, 1):
        write(f"5.0\n{stars}.0\n", "label.txt")
        rows = load_corpus("documents", "hotel", data_dir=tmp_path, cache_dir=tmp_path / "cache")["train"]
        assert rows[1] == {
            "id": "documents/hotel/train/2",
            "text": "Noisy lift",
            "findings": [],
            "annotated": [],
            "meta": {"stars": stars, "domain": "hotel"},
        }


@pytest.mark.parametrize(
    ("labels", "message"), [("5\n", r"has 2 lines, but .*label\.txt has 1"), ("5\n0\n", "line 2: .*0 is not 1, 2")]
)
def test_bad_document_labels(write, tmp_path, labels, message):
    write("Soft beds\nNoisy lift\n", "text.txt")
    write(labels, "label.txt")
    with pytest.raises(InputError, match=message):
        load_corpus("documents", data_dir=tmp_path, cache_dir=tmp_path / "cache")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["asté"], "no corpus 'asté'; choose from acos, amazon, .*yelp"),
        (["aste", "res14"], "no config 'res14'; choose from 14res, 14lap, 15res, 16res"),
        (["racl"], "needs a config; choose from res14, lap14, res15"),
        (["documents"], "needs data_dir"),
    ],
)
def test_a_wrong_name_lists_the_choices(arguments, message):
    with pytest.raises(InputError, match=message):
        load_corpus(*arguments)
